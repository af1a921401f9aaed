// A curved shape under a linear map M, which answers through its source.
#include "shapes/convex.h"
#include "shapes/kinds.h"

// The second moments C become |det M| M C Mᵀ. Along a principal axis, C is half the other two moments of inertia less
// its own.
static Moments mapped_moments(const Shape* source, const Mat3* map) {
    Moments moments = {.volume = source->volume * fabs(mat3_volume(map))};
    Mat3 axes = mat3_from_quat(source->inertia_rotation);
    Vec3 columns[] = {axes.x, axes.y, axes.z};
    double inertia[] = {source->unit_inertia.x, source->unit_inertia.y, source->unit_inertia.z};
    for (int32_t i = 0; i < 3; i++) {
        double spread = (inertia[(i + 1) % 3] + inertia[(i + 2) % 3] - inertia[i]) / 2;
        // Rounding can take all of a very thin shape's spread. None has less than the ball inside it.
        spread = max_d(spread, (double)source->inner_radius * source->inner_radius / 5);
        Vec3d axis = mat3_mul_wide(map, vec3_widen(columns[i]));
        moments_add_product(&moments, axis, axis, spread * moments.volume);
    }
    return moments;
}

cn_Result shape_stretched(Shape* source, const Mat3* map, Shape** result) {
    Shape draft = {.kind = SHAPE_STRETCHED, .centroid = mat3_mul(map, source->centroid), .source = source, .map = *map};
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    Vec3 low;
    Vec3 high;
    convex_extent(&draft, &identity, &low, &high);
    Vec3 half = vec3_scale(vec3_sub(high, low), 0.5F);
    if (!size_is_valid("shape", half.x) || !size_is_valid("shape", half.y) || !size_is_valid("shape", half.z) ||
        !vec3_within(draft.centroid, CN_MAX_SIZE)) {
        return refuse_shape();
    }
    double least;
    double greatest;
    map_stretches(map, &least, &greatest);
    if (!(least > 0)) return refuse_shape();
    draft.half_extents = half;
    draft.box_center = vec3_scale(vec3_add(high, low), 0.5F);
    draft.inner_radius = (float)(least * source->inner_radius);
    draft.core_radius = min_f((float)(greatest * (source->core_radius + source->radius)),
                              (float)vec3d_length(vec3_widen(vec3_max(vec3_neg(low), high))));
    shape_weigh(&draft, mapped_moments(source, map));
    cn_Result published = shape_publish(&draft, result);
    if (published == CN_OK) cn_shape_retain(source);
    return published;
}

static uint64_t stretched_hash(const Shape* shape, uint64_t hash) {
    hash = hash_word(hash, shape->source->content_hash);
    return hash_vector(hash_vector(hash_vector(hash, shape->map.x), shape->map.y), shape->map.z);
}

static void stretched_destroy(Shape* shape) {
    cn_shape_release(shape->source);
}

// The support of M S along d is M times that of S along Mᵀ d.
static Vec3d stretched_support(const Shape* shape, Vec3d direction) {
    Vec3d d = vec3d_normalize(mat3_transpose_mul_wide(&shape->map, direction));
    return mat3_mul_wide(&shape->map,
                         vec3d_add_scaled(convex_support_wide(shape->source, d), d, shape->source->radius));
}

static Vec3d stretched_support_change(const Shape* shape, Vec3d direction, Vec3d change) {
    const Mat3* map = &shape->map;
    return mat3_mul_wide(map, convex_support_change_wide(shape->source, mat3_transpose_mul_wide(map, direction),
                                                         mat3_transpose_mul_wide(map, change)));
}

static void stretched_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    cn_shape_triangle_counts(shape->source, vertex_count, triangle_count);
}

const ShapeClass STRETCHED_CLASS = {
    .stored_number = 5,
    .maker = CN_SHAPE_SCALED,
    .traits = TRAIT_CONVEX | TRAIT_ROCKS,
    .hash = stretched_hash,
    .destroy = stretched_destroy,
    .mapped = convex_mapped,
    .extent = convex_extent,
    .nearest = convex_nearest,
    .support = stretched_support,
    .support_change = stretched_support_change,
    .silhouette = stretched_silhouette,
    .immersion = stretched_immersion,
    .triangle_counts = stretched_triangle_counts,
    .triangles = stretched_triangles,
    .draw = stretched_draw,
};
