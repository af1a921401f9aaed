#include "shapes/kinds.h"

cn_Result cn_shape_sphere(float radius, cn_Shape** shape) {
    if (!size_is_valid(radius)) return CN_INVALID_ARGUMENT;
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
