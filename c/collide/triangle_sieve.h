// Passes over the triangles that shape B cannot reach in the step, four at a time, going by the box around its core.
#pragma once

#include "collide/toi.h"
#include "math/staging.h"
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
typedef struct BoxProjection {
    Wide3 normal;
    F4 spare; // The sideways reach that remains at the box's least height in the step.
    // The foot bounds the part of the box that comes within reach of the plane. Both vectors are in the box's own axes.
    Wide3 foot_center, foot_half;
} BoxProjection;

// Finds the foot along one axis of the box. From the lowest corner, an axis of this slope leads out of reach once it
// has risen by `max_rise`.
INLINE void find_foot(F4 half, F4 slope, F4 max_rise, F4* foot_center, F4* foot_half) {
    *foot_half = f4_min(half, 0.5F * max_rise / f4_abs(slope));
    *foot_center = f4_flip_sign(*foot_half - half, slope);
}

// What the sieve learns of four triangles.
typedef struct SieveResult {
    Wide3 normals; // Of their fronts.
    I4 sides;      // Bit i is set if B comes up to the line from vertex i to the next, or beyond it.
} SieveResult;

// Whether the foot stays out of reach beyond one side of each triangle. It also sets that side's bit in `result`,
// unless the foot stays at least a margin inside the side.
INLINE Mask clears_side(const Sieve* sieve, const BoxProjection* projection, Wide3 tail, Wide3 head, int32_t side,
                        SieveResult* result) {
    Wide3 outward = wide3_cross(wide3_sub(head, tail), projection->normal);
    F4 length = f4_staged(wide3_length(outward));
    F4 center = f4_staged(wide3_dot(outward, wide3_sub(sieve->center, tail)));
    F4 travel = f4_staged(wide3_dot(outward, sieve->travel));
    Wide3 own = wide_mat3_transpose_mul(&sieve->axes, outward);
    F4 middle = f4_staged(center + wide3_dot(own, projection->foot_center));
    F4 extent = wide3_dot(wide3_abs(own), projection->foot_half);
    result->sides |= (middle + extent + f4_max(travel, f4(0)) + sieve->margin * length >= f4(0)) & 1 << side;
    return middle - extent + f4_min(travel, f4(0)) > projection->spare * length;
}

// A bit for each triangle that B may reach.
INLINE uint32_t sieve_test(const Sieve* sieve, const TriangleGroup* group, SieveResult* result) {
    BoxProjection projection;
    result->normals = projection.normal = triangle_normals(group->a, group->b, group->c);
    F4 side = wide3_dot(projection.normal, wide3_sub(sieve->centroid, group->a));
    Wide3 up = wide3_scale(projection.normal, f4_select(sieve->double_sided & (side < f4(0)), f4(-1), f4(1)));
    F4 height = f4_staged(wide3_dot(up, wide3_sub(sieve->center, group->a)));
    Wide3 slopes = wide3_staged(wide_mat3_transpose_mul(&sieve->axes, up));
    F4 above = height - wide3_dot(wide3_abs(slopes), sieve->half) + f4_min(wide3_dot(up, sieve->travel), f4(0));
    F4 max_rise = sieve->reach - above;
    uint32_t near = group->lanes & mask_bits(max_rise >= f4(0));
    if (near == 0) return 0;
    projection.spare = f4_sqrt(sieve->reach * sieve->reach - f4_max(above, f4(0)) * above);
    result->sides = i4(0);
    find_foot(sieve->half.x, slopes.x, max_rise, &projection.foot_center.x, &projection.foot_half.x);
    find_foot(sieve->half.y, slopes.y, max_rise, &projection.foot_center.y, &projection.foot_half.y);
    find_foot(sieve->half.z, slopes.z, max_rise, &projection.foot_center.z, &projection.foot_half.z);
    // Unrolled, V8 would work on all three sides at once, and spill most of it.
    const Wide3* const corners[] = {&group->a, &group->b, &group->c, &group->a};
    _Pragma("GCC unroll 1") for (int32_t i = 0; i < 3; i++) near &=
        ~mask_bits(clears_side(sieve, &projection, *corners[i], *corners[i + 1], i, result));
    return near;
}
