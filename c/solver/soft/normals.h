// Solves the normal rows of a bundle: finds impulses λ >= 0 that leave every point a residual r >= 0, and r = 0 where
// λ > 0. With a point's normal velocity v, separation s and compliance R:
//
//     apart, either pass:   r = v + s / h                        close the gap, and no more
//     overlapping, push:    r = v + max(β s + R λ, -push-out)    a damped spring
//     overlapping, relax:   r = v                                take back the speed that the spring gave
//
// Taking the points one after another favours the first, so a box that lands flat skids and a tall stack leans. They
// are therefore solved together, Δλ = -(G K Gᵀ + R)⁻¹ r, and only a contact for which that would pull goes point by
// point.
#pragma once

#include "solver/soft/rows.h"

// Each point's velocity bias in a pass, and whether the point acts as a spring.
typedef struct PointBiases {
    F4 bias[MANIFOLD_MAX_POINTS];
    Mask soft[MANIFOLD_MAX_POINTS];
} PointBiases;

// One Gauss-Seidel step, λ' = max(0, a (λ - m (v + bias))), where a = 1 / (1 + m R) or, if it is rigid, 1.
INLINE F4 point_impulse(const Bundle* bundle, int32_t p, const PointBiases* biases, F4 velocity, bool pushing) {
    F4 impulse = bundle->points[p].impulse - bundle->masses[p] * (velocity + biases->bias[p]);
    if (pushing) impulse *= f4_select(biases->soft[p], bundle->softness, f4(1));
    return f4_max(f4(0), impulse);
}

INLINE void block_multiply(const Bundle* bundle, const F4* residuals, F4* step, int32_t points) {
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        step[p] = bundle->block[block_index(p, 0)] * residuals[0];
        UNROLLED
        for (int32_t q = 1; q < points; q++) step[p] += bundle->block[block_index(p, q)] * residuals[q];
    }
}

// Returns how much of a clamped step d to take. The impulses minimise a quadratic, whose minimum along d is at -d · r /
// dᵀ M d.
INLINE F4 step_length(const Bundle* bundle, const F4* step, const F4* residuals, int32_t points, bool pushing) {
    Wide3 sum = wide3(vec3(0, 0, 0));
    F4 slope = f4(0);
    F4 curvature = f4(0);
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        sum = add_point_impulse(sum, &bundle->points[p], step[p], true);
        slope -= step[p] * residuals[p];
        if (pushing) curvature += step[p] * bundle->points[p].compliance * step[p];
    }
    curvature += wide3_dot(sum, wide_sym3_mul(&bundle->k, sum));
    return f4_min(f4(1), f4_max(f4(0), slope / curvature));
}

// Returns the change in Σ g λ. `points` is 1, 2 or 4, and like `pushing` a constant at every call.
INLINE Wide3 solve_normals(Bundle* bundle, Wide3 u, const PointBiases* biases, int32_t points, bool pushing) {
    NormalRows rows = {.motion = u};
    if (points == 1) {
        F4 impulse = point_impulse(bundle, 0, biases, u.x, pushing);
        rows.impulse.x = impulse - bundle->points[0].impulse;
        bundle->points[0].impulse = impulse;
        return rows.impulse;
    }

    F4 residuals[MANIFOLD_MAX_POINTS];
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        const BundlePoint* point = &bundle->points[p];
        residuals[p] = at_point(point, u, true) + biases->bias[p];
        if (pushing) residuals[p] += f4_keep(biases->soft[p], point->compliance * point->impulse);
    }
    F4 step[MANIFOLD_MAX_POINTS];
    block_multiply(bundle, residuals, step, points);
    if (!pushing) {
        // Relaxing is rigid, but the block has R in it. It falls short by R Δλ, so a second solve asks for that too.
        F4 raised[MANIFOLD_MAX_POINTS];
        UNROLLED
        for (int32_t p = 0; p < points; p++) raised[p] = residuals[p] - bundle->points[p].compliance * step[p];
        block_multiply(bundle, raised, step, points);
    }
    Mask pulls = i4(0);
    Mask busy = i4(0);
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        F4 release = f4(0) - bundle->points[p].impulse;
        pulls |= step[p] < release;
        busy |= f4_min(release, residuals[p]) < f4(0);
        step[p] = f4_max(release, step[p]);
    }

    Mask unfinished = busy & (pulls | bundle->partly_blocked);
    bool go_on = mask_bits(unfinished) != 0;
    F4 length = f4_keep(busy, f4(1));
    if (go_on) length = f4_select(busy & pulls, step_length(bundle, step, residuals, points, pushing), length);
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        F4 change = step[p] * length;
        bundle->points[p].impulse += change;
        rows.impulse = add_point_impulse(rows.impulse, &bundle->points[p], change, true);
    }
    if (!go_on) return rows.impulse;

    rows.motion = wide3_add(u, wide_sym3_mul(&bundle->k, rows.impulse));
    UNROLLED
    for (int32_t p = 0; p < points; p++) {
        BundlePoint* point = &bundle->points[p];
        F4 impulse = point_impulse(bundle, p, biases, at_point(point, rows.motion, true), pushing);
        impulse = f4_select(unfinished, impulse, point->impulse);
        rows_push(&rows, bundle, point, impulse - point->impulse);
        point->impulse = impulse;
    }
    return rows.impulse;
}
