#include "shapes/kinds.h"

static Hull* make_hull(Vec3 half) {
    static const Vec3 normals[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    static const uint16_t face_start[] = {0, 4, 8, 12, 16, 20, 24};
    static const uint16_t face_vertices[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    Vec3 vertices[8];
    for (int32_t i = 0; i < 8; i++) {
        vertices[i] = vec3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    return hull_create(&(HullFaces){8, 6, vertices, normals, face_start, face_vertices});
}

cn_Result cn_shape_box(float hx, float hy, float hz, float round, cn_Shape** shape) {
    if (round != 0) return CN_INVALID_ARGUMENT;
    if (!size_is_valid(hx) || !size_is_valid(hy) || !size_is_valid(hz)) return CN_INVALID_ARGUMENT;
    Vec3d h = vec3d(hx, hy, hz);
    Shape draft = {
        .kind = SHAPE_BOX,
        .inner_radius = min_f(hx, min_f(hy, hz)),
        .core_radius = (float)vec3d_length(h),
        .half_extents = vec3(hx, hy, hz),
        .hull = make_hull(vec3(hx, hy, hz)),
        .unit_inertia = inertia_from_spread(vec3d(h.x * h.x / 3, h.y * h.y / 3, h.z * h.z / 3)),
        .inertia_rotation = QUAT_IDENTITY,
        .volume = 8 * h.x * h.y * h.z,
    };
    return draft.hull != NULL ? shape_publish(&draft, shape) : CN_OUT_OF_MEMORY;
}
