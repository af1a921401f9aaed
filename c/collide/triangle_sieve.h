// Passes over the triangles that shape B cannot reach in the step, four at a time, going by the box around its core.
#pragma once

#include "collide/toi.h"
#include "shapes/triangle_shape.h"

typedef struct Sieve {
    WideMat3 axes;
    Wide3 centroid, center, half;
    Wide3 travel;
    F4 margin, reach;
    Mask double_sided;
} Sieve;

INLINE void sieve_begin(Sieve* sieve, const Approach* approach) {
    const CollideInput* input = &approach->input;
    sieve->axes = wide_mat3(&input->b_in_a.rotation);
    sieve->centroid = wide3(input->b_in_a.origin);
    sieve->center = wide3(transform_point(&input->b_in_a, input->b->box_center));
    sieve->half = wide3(input->b->half_extents);
    sieve->travel = wide3(vec3_sub(approach->travel_b, approach->travel_a));
    sieve->margin = f4(input->margin + input->slop);
    sieve->reach = f4(input->b->radius + input->margin);
    sieve->double_sided = i4(-(int32_t)surface_is_double_sided(input->a));
}

// The box seen from the planes of four triangles.
typedef struct Stance {
    Wide3 normal;
    F4 spare; // What is left of the reach sideways, at the least height that the box has in the step.
    // Its foot is the box around the part of it that comes within reach of the plane. Both are in its own axes.
    Wide3 foot_center, foot_half;
} Stance;

// From the lowest corner, an axis of this slope leads out of reach once it has risen by `room`.
INLINE void find_foot(F4 half, F4 slope, F4 room, F4* foot_center, F4* foot_half) {
    *foot_half = f4_min(half, 0.5F * room / f4_abs(slope));
    *foot_center = f4_flip_sign(*foot_half - half, slope);
}

// What the sieve learns of four triangles.
typedef struct Sifted {
    Wide3 normals; // Of their fronts.
    I4 sides;      // Bit i is set if B comes up to the line from vertex i to the next, or beyond it.
} Sifted;

// Whether the foot stays out of reach beyond a side. Notes the side unless the foot stays a margin within it.
INLINE Mask clears_side(const Sieve* sieve, const Stance* stance, Wide3 tail, Wide3 head, int32_t side,
                        Sifted* sifted) {
    Wide3 outward = wide3_cross(wide3_sub(head, tail), stance->normal);
    Wide3 own = wide_mat3_transpose_mul(&sieve->axes, outward);
    F4 middle = wide3_dot(outward, wide3_sub(sieve->center, tail)) + wide3_dot(own, stance->foot_center);
    F4 extent = wide3_dot(wide3_abs(own), stance->foot_half);
    F4 travel = wide3_dot(outward, sieve->travel);
    F4 length = wide3_length(outward);
    sifted->sides |= (middle + extent + f4_max(travel, f4(0)) + sieve->margin * length >= f4(0)) & 1 << side;
    return middle - extent + f4_min(travel, f4(0)) > stance->spare * length;
}

// A bit for each triangle that B may reach.
INLINE uint32_t sieve_test(const Sieve* sieve, const TriangleGroup* group, Sifted* sifted) {
    Stance stance;
    sifted->normals = stance.normal = triangle_normals(group->a, group->b, group->c);
    F4 side = wide3_dot(stance.normal, wide3_sub(sieve->centroid, group->a));
    Wide3 up = wide3_scale(stance.normal, f4_select(sieve->double_sided & (side < f4(0)), f4(-1), f4(1)));
    F4 height = wide3_dot(up, wide3_sub(sieve->center, group->a));
    Wide3 slopes = wide_mat3_transpose_mul(&sieve->axes, up);
    F4 above = height - wide3_dot(wide3_abs(slopes), sieve->half) + f4_min(wide3_dot(up, sieve->travel), f4(0));
    F4 room = sieve->reach - above;
    uint32_t near = group->lanes & mask_bits(room >= f4(0));
    if (near == 0) return 0;
    stance.spare = f4_sqrt(sieve->reach * sieve->reach - f4_max(above, f4(0)) * above);
    sifted->sides = i4(0);
    find_foot(sieve->half.x, slopes.x, room, &stance.foot_center.x, &stance.foot_half.x);
    find_foot(sieve->half.y, slopes.y, room, &stance.foot_center.y, &stance.foot_half.y);
    find_foot(sieve->half.z, slopes.z, room, &stance.foot_center.z, &stance.foot_half.z);
    return near & ~mask_bits(clears_side(sieve, &stance, group->a, group->b, 0, sifted) |
                             clears_side(sieve, &stance, group->b, group->c, 1, sifted) |
                             clears_side(sieve, &stance, group->c, group->a, 2, sifted));
}
