// In the plane through the axis and the sphere's centre, a cone is a trapezium. There x is outward and z is unused.
#define CN_OPTIMIZE_FOR_SIZE

#include "collide/pairings.h"

NOT_INLINED void collide_cone_sphere(const CollideInput* input, Manifold* manifold) {
    const Shape* cone = input->a;
    Vec3 center = input->b_in_a.origin;
    Vec3 outward = vec3_normalize_or(vec3(center.x, 0, center.z), vec3(1, 0, 0));
    Vec3 p = {vec3_dot(center, outward), center.y - cone->box_center.y, 0};
    float half = cone->half_extents.y;
    Segment side = {{cone->cap_radii[0], -half, 0}, {cone->cap_radii[1], half, 0}};
    Vec3 side_normal = vec3_normalize_or(vec3(2 * half, side.start.x - side.end.x, 0), vec3(1, 0, 0));
    float side_height = vec3_dot(side_normal, vec3_sub(p, side.start));
    float cap_height = fabsf(p.y) - half;
    Vec3 cap_normal = {0, p.y < 0 ? -1.0F : 1.0F, 0};

    bool inside = side_height <= 0 && cap_height <= 0;
    bool on_cap = inside ? cap_height >= side_height : cap_height > 0 && p.x <= cone->cap_radii[p.y >= 0];
    Vec3 normal = on_cap ? cap_normal : side_normal;
    float gap = on_cap ? cap_height : side_height;
    float fraction = segment_fraction_near(side, p);
    if (!inside && !on_cap && (fraction == 0 || fraction == 1)) {
        Vec3 from_rim = vec3_sub(p, fraction == 0 ? side.start : side.end);
        normal = vec3_normalize_or(from_rim, side_normal);
        gap = vec3_length(from_rim);
    }
    manifold_begin(manifold, vec3_add_scaled(vec3(0, normal.y, 0), outward, normal.x));
    manifold_offer_cores(manifold, input, center, gap, 0);
}
