#include "shapes/convex.h"
#include "shapes/kinds.h"

cn_Result cn_shape_capsule(float half, float radius, cn_Shape** shape) {
    if (!arg_in_range("half", half, 0, CN_MAX_SIZE) || !size_is_valid("radius", radius)) return CN_INVALID_ARGUMENT;
    half = fabsf(half); // Minus zero would hash differently.
    double h = half;
    double r = radius;
    double cylinder = 2 * PI * r * r * h;
    double caps = 4 * PI / 3 * r * r * r;
    double volume = cylinder + caps;

    // Mean x² is r²/4 in the cylinder and r²/5 in the caps. Mean y² is h²/3 in the cylinder; in a cap, whose centroid
    // is 3r/8 from its base, it is h² + 2h (3r/8) + r²/5.
    double across = (cylinder * r * r / 4 + caps * r * r / 5) / volume;
    double along = (cylinder * h * h / 3 + caps * (h * h + 3 * h * r / 4 + r * r / 5)) / volume;
    Shape draft = {
        .kind = SHAPE_CAPSULE,
        .radius = radius,
        .inner_radius = radius,
        .core_radius = half,
        .half_extents = vec3(0, half, 0),
        .unit_inertia = inertia_from_spread(vec3d(across, along, across)),
        .inertia_rotation = QUAT_IDENTITY,
        .volume = volume,
        .sizes = {half, radius},
    };
    return shape_publish(&draft, shape);
}

static cn_Result capsule_from_sizes(const float sizes[4], Shape** shape) {
    return cn_shape_capsule(sizes[0], sizes[1], shape);
}

const ShapeClass CAPSULE_CLASS = {
    .stored_number = 1,
    .maker = CN_SHAPE_CAPSULE,
    .traits = TRAIT_CONVEX | TRAIT_REVOLVED,
    .from_sizes = capsule_from_sizes,
    .mapped = convex_mapped,
    .extent = convex_extent,
    .nearest = convex_nearest,
    .silhouette = revolved_silhouette,
    .immersion = revolved_immersion,
    .triangle_counts = revolved_triangle_counts,
    .triangles = revolved_triangles,
    .draw = revolved_draw,
};
