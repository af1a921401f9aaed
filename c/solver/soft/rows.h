// What the passes over a bundle share. `spread` says whether any lane has more than one point; it is a constant at
// every call, so each pass compiles to a short form and a long one.
#pragma once

#include "solver/soft/bundle.h"

// Adds or subtracts the effect of an impulse and its moment about the centre of mass.
INLINE void push_side(SolverBody* bodies, const int32_t indices[LANES], uint32_t dynamic, const BundleSide* side,
                      Wide3 impulse, Wide3 moment, bool subtract) {
    if (dynamic == 0) return;
    Wide3 spin = wide3_staged(wide_sym3_mul(&side->inverse_inertia, moment));
    SpatialVector change = {wide3_mul(side->inverse_mass, impulse), spin};
    scatter_change(bodies, indices, dynamic, change, subtract);
}

// B gets the impulse and A its opposite.
INLINE void push_bodies(SolverBody* bodies, const Bundle* bundle, Wide3 impulse, Wide3 moment_a, Wide3 moment_b) {
    push_side(bodies, bundle->bodies_a, bundle->dynamic_a, &bundle->a, impulse, moment_a, true);
    push_side(bodies, bundle->bodies_b, bundle->dynamic_b, &bundle->b, impulse, moment_b, false);
}

// Returns u of bundle.h, for the displacements or else the velocities of the two sides.
INLINE Wide3 normal_motion(const SolverBody* bodies, const Bundle* bundle, bool displaced, bool spread) {
    SpatialVector a =
        displaced ? gather_displacements(bodies, bundle->bodies_a) : gather_velocities(bodies, bundle->bodies_a);
    F4 from_a = f4_staged(wide3_dot(bundle->normal, a.linear) + wide3_dot(bundle->a.arm, a.angular));
    SpatialVector b =
        displaced ? gather_displacements(bodies, bundle->bodies_b) : gather_velocities(bodies, bundle->bodies_b);
    F4 along = f4_staged((wide3_dot(bundle->normal, b.linear) + wide3_dot(bundle->b.arm, b.angular)) - from_a);
    if (!spread) return (Wide3){along, f4(0), f4(0)};
    Wide3 turning = wide3_sub(b.angular, a.angular);
    return (Wide3){along, f4_staged(wide3_dot(turning, bundle->tangent1)),
                   f4_staged(wide3_dot(turning, bundle->tangent2))};
}

// g · u
INLINE F4 at_point(const BundlePoint* point, Wide3 u, bool spread) {
    return spread ? u.x + (point->lever1 * u.y + point->lever2 * u.z) : u.x;
}

// K g
INLINE Wide3 point_response(const Bundle* bundle, const BundlePoint* point) {
    const WideSym3* k = &bundle->k;
    return (Wide3){k->xx + (k->xy * point->lever1 + k->xz * point->lever2),
                   k->xy + (k->yy * point->lever1 + k->yz * point->lever2),
                   k->xz + (k->yz * point->lever1 + k->zz * point->lever2)};
}

// sum + g λ
INLINE Wide3 add_point_impulse(Wide3 sum, const BundlePoint* point, F4 impulse, bool spread) {
    if (!spread) return (Wide3){sum.x + impulse, sum.y, sum.z};
    return (Wide3){sum.x + impulse, sum.y + point->lever1 * impulse, sum.z + point->lever2 * impulse};
}

// The normal rows while their points are iterated.
typedef struct NormalRows {
    Wide3 motion;  // u
    Wide3 impulse; // Σ g λ so far
} NormalRows;

INLINE void rows_push(NormalRows* rows, const Bundle* bundle, const BundlePoint* point, F4 impulse) {
    rows->motion = wide3_add_scaled(rows->motion, point_response(bundle, point), impulse);
    rows->impulse = add_point_impulse(rows->impulse, point, impulse, true);
}

// The torque that Σ g λ stands for.
INLINE Wide3 tilting_torque(const Bundle* bundle, Wide3 sum) {
    return wide3_add_scaled(wide3_scale(bundle->tangent1, sum.y), bundle->tangent2, sum.z);
}

// Applies Σ g λ.
INLINE void apply_normal_impulse(SolverBody* bodies, const Bundle* bundle, Wide3 sum, bool spread) {
    Wide3 moment_a = wide3_scale(bundle->a.arm, sum.x);
    Wide3 moment_b = wide3_scale(bundle->b.arm, sum.x);
    if (spread) {
        Wide3 torque = tilting_torque(bundle, sum);
        moment_a = wide3_add(moment_a, torque);
        moment_b = wide3_add(moment_b, torque);
    }
    push_bodies(bodies, bundle, wide3_staged(wide3_scale(bundle->normal, sum.x)), moment_a, moment_b);
}

// Applies Σ g λ together with impulses of friction and twist.
INLINE void apply_whole_impulse(SolverBody* bodies, const Bundle* bundle, Wide3 sum, F4 slip1, F4 slip2, F4 twist,
                                bool spread) {
    Wide3 impulse = wide3_add_scaled(wide3_scale(bundle->normal, sum.x), bundle->tangent1, slip1);
    impulse = wide3_staged(wide3_add_scaled(impulse, bundle->tangent2, slip2));
    Wide3 moment_a = wide3_cross(bundle->anchor_a, impulse);
    Wide3 moment_b = wide3_cross(bundle->anchor_b, impulse);
    if (spread) {
        Wide3 torque = wide3_add_scaled(tilting_torque(bundle, sum), bundle->normal, twist);
        moment_a = wide3_add(moment_a, torque);
        moment_b = wide3_add(moment_b, torque);
    }
    push_bodies(bodies, bundle, impulse, moment_a, moment_b);
}

// The velocity of a side's surface at the friction centre, and its spin.
INLINE SpatialVector surface_motion(const SolverBody* bodies, const int32_t indices[LANES], const Wide3* anchor) {
    SpatialVector motion = gather_velocities(bodies, indices);
    motion.linear = wide3_staged(wide3_add(motion.linear, wide3_cross(motion.angular, *anchor)));
    return motion;
}
