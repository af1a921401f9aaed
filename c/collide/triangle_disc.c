// The part of a disc that lies over a triangle is bounded by pieces of the triangle's sides, and by arcs of the rim.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/triangle_disc.h"

#include "collide/outline_clip.h"
#include "collide/triangle_corners.h"

// Lifts the sides onto the disc's plane, and cuts them to the disc.
INLINE void add_sides(Corners* corners, const CollideInput* input, Vec3 center, float radius) {
    Vec3 axis = input->b_in_a.rotation.y;
    Vec3 normal = hull_normal(input->a->hull, 0);
    Wide3 lift = wide3(vec3_scale(normal, -1 / vec3_dot(axis, normal)));
    WideSegment sides = triangle_sides(input->a->hull);
    Wide3 start = wide3_sub(sides.start, wide3(center));
    start = wide3_add_scaled(start, lift, wide3_dot(start, wide3(axis)));
    Wide3 span = wide3_add_scaled(sides.span, lift, wide3_dot(sides.span, wide3(axis)));

    // Measured from the nearest approach, which keeps its precision on a long side.
    F4 inverse = f4_invert_positive(wide3_dot(span, span));
    F4 middle = -wide3_dot(start, span) * inverse;
    Wide3 nearest = wide3_add_scaled(start, span, middle);
    F4 half_chord_squared = radius * radius - wide3_dot(nearest, nearest);
    F4 half = f4_sqrt(f4_max(f4(0), half_chord_squared) * inverse);
    F4 enter = f4_max(f4(0), middle - half);
    F4 leave = f4_min(f4(1), middle + half);
    Mask over = (half_chord_squared > f4(0)) & (enter < leave) & (Mask){-1, -1, -1, 0};
    if (mask_bits(over) == 0) return;
    start = wide3_add(start, wide3(center));
    corners_add(corners, input, wide3_add_scaled(start, span, enter), over, (I4){0, 1, 2, 3});
    corners_add(corners, input, wide3_add_scaled(start, span, leave), over & (leave < f4(1)), (I4){4, 5, 6, 7});
}

INLINE void add_rim(Corners* corners, const CollideInput* input, Vec3 center, float radius) {
    Vec3 normal = hull_normal(input->a->hull, 0);
    Vec3 u = vec3_scale(input->b_in_a.rotation.x, radius);
    Vec3 v = vec3_scale(input->b_in_a.rotation.z, radius);
    RimPoints rim = rim_points(-vec3_dot(normal, u), -vec3_dot(normal, v), radius, input->slop);
    Wide3 points = wide3_add_scaled(wide3_add_scaled(wide3(center), wide3(u), rim.u), wide3(v), rim.v);
    WideSegment sides = triangle_sides(input->a->hull);
    Wide3 outward = wide3_cross(sides.span, wide3(normal));
    F4 offsets = wide3_dot(outward, sides.start) + WIDENING_SLOPS * input->slop * wide3_length(outward);
    Mask over = i4(-1);
    UNROLLED
    for (int32_t side = 0; side < 3; side++)
        over &= wide3_dot(wide3(wide3_lane(&outward, side)), points) <= f4(offsets[side]);
    if (mask_bits(over) != 0) corners_add(corners, input, points, over, rim.features);
}

void clip_disc_to_triangle(const CollideInput* input, Vec3 center, float radius, Manifold* manifold) {
    Corners corners;
    corners.count = 0;
    add_rim(&corners, input, center, radius);
    add_sides(&corners, input, center, radius);
    corners_reduce(&corners, input, manifold);
    // The points of a rim move as soon as the shape does.
    manifold->headroom = 0;
}
