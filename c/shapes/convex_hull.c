#include "geometry/support.h"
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
        shape->inner_radius = min_f(shape->inner_radius, hull_offset(hull, i));
    }
}

cn_Result cn_shape_hull(const float* points, uint32_t count, float round, cn_Shape** shape) {
    if (round != 0) return CN_INVALID_ARGUMENT;
    if (count > CN_MAX_RESERVE) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < 3 * count; i++) {
        if (!in_range(points[i], -CN_MAX_SIZE, CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
    }
    Shape draft = {.kind = SHAPE_HULL};
    cn_Result result = hull_build(points, (int32_t)count, &draft.hull, &draft.centroid);
    if (result != CN_OK) return result;
    measure(&draft);
    shape_weigh_hull(&draft);
    return shape_publish(&draft, shape);
}
