#include "shapes/convex.h"
#include "shapes/kinds.h"

cn_Result cn_shape_sphere(float radius, cn_Shape** shape) {
    if (!size_is_valid("radius", radius)) return CN_INVALID_ARGUMENT;
    double r = radius;
    Shape draft = {
        .kind = SHAPE_SPHERE,
        .radius = radius,
        .inner_radius = radius,
        .unit_inertia = inertia_from_spread(vec3d(r * r / 5, r * r / 5, r * r / 5)),
        .inertia_rotation = QUAT_IDENTITY,
        .volume = 4 * PI / 3 * r * r * r,
        .sizes = {radius},
    };
    return shape_publish(&draft, shape);
}

static cn_Result sphere_from_sizes(const float sizes[4], Shape** shape) {
    return cn_shape_sphere(sizes[0], shape);
}

const ShapeClass SPHERE_CLASS = {
    .stored_number = 0,
    .maker = CN_SHAPE_SPHERE,
    .traits = TRAIT_CONVEX | TRAIT_REVOLVED,
    .from_sizes = sphere_from_sizes,
    .mapped = convex_mapped,
    .extent = convex_extent,
    .nearest = convex_nearest,
    .silhouette = revolved_silhouette,
    .immersion = sphere_immersion,
    .triangle_counts = revolved_triangle_counts,
    .triangles = revolved_triangles,
    .draw = revolved_draw,
};
