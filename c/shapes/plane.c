#include "shapes/kinds.h"

cn_Result cn_shape_plane(cn_Shape** shape) {
    Shape draft = {.kind = SHAPE_PLANE, .inner_radius = FLT_MAX, .inertia_rotation = QUAT_IDENTITY};
    return shape_publish(&draft, shape);
}

// A half-space is bounded only along its normal, when that is exactly an axis.
void plane_extent(const Mat3* rotation, Vec3* low, Vec3* high) {
    Vec3 n = rotation->y;
    bool x = n.y == 0 && n.z == 0;
    bool y = n.z == 0 && n.x == 0;
    bool z = n.x == 0 && n.y == 0;
    *low = vec3(x && n.x < 0 ? 0 : -PLANE_EXTENT, y && n.y < 0 ? 0 : -PLANE_EXTENT, z && n.z < 0 ? 0 : -PLANE_EXTENT);
    *high = vec3(x && n.x > 0 ? 0 : PLANE_EXTENT, y && n.y > 0 ? 0 : PLANE_EXTENT, z && n.z > 0 ? 0 : PLANE_EXTENT);
}
