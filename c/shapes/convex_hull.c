#include "geometry/hull_inset.h"
#include "geometry/support.h"
#include "shapes/convex.h"
#include "shapes/kinds.h"

void hull_extent(const Hull* hull, const Mat3* rotation, Vec3* low, Vec3* high) {
    Mat3 rows = mat3_transpose(rotation);
    Wide3 least = wide3(vec3(FLT_MAX, FLT_MAX, FLT_MAX));
    Wide3 most = wide3(vec3(-FLT_MAX, -FLT_MAX, -FLT_MAX));
    for (int32_t g = 0; g * LANES < hull->vertex_count; g++) {
        Wide3 v = vertex_group(&hull->vertices[g]);
        Wide3 p = {wide3_dot(wide3(rows.x), v), wide3_dot(wide3(rows.y), v), wide3_dot(wide3(rows.z), v)};
        least = (Wide3){f4_min(least.x, p.x), f4_min(least.y, p.y), f4_min(least.z, p.z)};
        most = (Wide3){f4_max(most.x, p.x), f4_max(most.y, p.y), f4_max(most.z, p.z)};
    }
    // Transposed, the three axes are reduced together.
    F4x4 lows = wide3_rows(least);
    F4x4 highs = wide3_rows(most);
    *low = vec3_from_row(f4_min(f4_min(lows.row[0], lows.row[1]), f4_min(lows.row[2], lows.row[3])));
    *high = vec3_from_row(f4_max(f4_max(highs.row[0], highs.row[1]), f4_max(highs.row[2], highs.row[3])));
}

static void measure(Shape* shape) {
    const Hull* hull = shape->hull;
    Vec3 low = hull_vertex(hull, 0);
    Vec3 high = low;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        Vec3 vertex = hull_vertex(hull, i);
        low = vec3_min(low, vertex);
        high = vec3_max(high, vertex);
        shape->core_radius = max_f(shape->core_radius, (float)vec3d_length(vec3_widen(vertex)));
    }
    shape->half_extents = vec3_scale(vec3_sub(high, low), 0.5F);
    shape->box_center = vec3_scale(vec3_add(high, low), 0.5F);
    shape->inner_radius = FLT_MAX;
    for (int32_t i = 0; i < hull->face_count; i++) {
        shape->inner_radius = min_f(shape->inner_radius, hull_offset(hull, i) + shape->radius);
    }
}

cn_Result shape_from_centered_core(Hull* core, Vec3 centroid, float radius, Shape** shape) {
    Shape draft = {.kind = SHAPE_HULL, .radius = radius, .hull = core, .centroid = centroid};
    measure(&draft);
    shape_weigh(&draft, hull_moments(core, radius));
    return shape_publish(&draft, shape);
}

cn_Result shape_from_core(Hull* core, Vec3 center, float radius, Shape** shape) {
    if (radius > 0) {
        // Swelling moves the centroid, though never out of the core.
        Moments moments = hull_moments(core, radius);
        Vec3 shift = vec3d_round(vec3d_scale(moments.first, 1 / moments.volume));
        hull_move(core, vec3_neg(shift));
        center = vec3_add(center, shift);
    }
    return shape_from_centered_core(core, center, radius, shape);
}

// The most rounding that leaves a core which is neither too small nor too flat to be a hull.
static float max_rounding(Hull* hull) {
    Shape sharp = {.hull = hull};
    measure(&sharp);
    float kept = max_f(max_f(0.01F * sharp.inner_radius, 2e-4F * sharp.core_radius), CN_MIN_SIZE);
    return max_f(sharp.inner_radius - kept, 0);
}

cn_Result cn_shape_hull(const float* points, uint32_t count, float round, cn_Shape** shape) {
    if (!arg_in_range("round", round, 0, CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
    if (!arg_in_range("count", count, 0, CN_MAX_RESERVE)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < 3 * count; i++) {
        if (!coordinate_is_valid("points", i, points[i])) return CN_INVALID_ARGUMENT;
    }
    Hull* hull;
    Vec3 center;
    cn_Result result = hull_build(points, (int32_t)count, &hull, &center);
    if (result != CN_OK) return result;
    float radius = round > 0 ? min_f(round, max_rounding(hull)) : 0;
    if (radius == 0) return shape_from_core(hull, center, 0, shape);

    Hull* core;
    Vec3 core_center;
    result = hull_inset(hull, radius, &core, &core_center);
    memory_free(hull);
    return result == CN_OK ? shape_from_core(core, vec3_add(center, core_center), radius, shape) : result;
}

static uint64_t hull_hash(const Shape* shape, uint64_t hash) {
    const Hull* hull = shape->hull;
    for (int32_t i = 0; i < hull->vertex_count; i++) hash = hash_vector(hash, hull_vertex(hull, i));
    for (int32_t i = 0; i < hull->face_count; i++) hash = hash_vector(hash, hull_normal(hull, i));
    return hash_number(hash_vector(hash, shape->centroid), shape->radius);
}

void polyhedron_destroy(Shape* shape) {
    memory_free(shape->hull);
}

const ShapeClass HULL_CLASS = {
    .stored_number = 3,
    .maker = CN_SHAPE_CONVEX_HULL,
    .traits = TRAIT_CONVEX,
    .hash = hull_hash,
    .bytes = polyhedron_bytes,
    .destroy = polyhedron_destroy,
    .mapped = convex_mapped,
    .extent = convex_extent,
    .nearest = convex_nearest,
    .ray = polyhedron_ray,
    .silhouette = polyhedron_silhouette,
    .immersion = polyhedron_immersion,
    .triangle_counts = polyhedron_triangle_counts,
    .triangles = polyhedron_triangles,
    .draw = polyhedron_draw,
};
