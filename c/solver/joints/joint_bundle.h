// Four joints of one colour, a lane each.
//
// A joint acts on six numbers u: the velocity of A's frame against B, and their relative spin. An impulse W, a force
// and a torque at the frame, adds K W to u. A gets W, and B its opposite. Arms and K follow the bodies as they turn:
// relaxing renews them, and the next push uses them again.
#pragma once

#include "math/staging.h"
#include "solver/joints/joint_solver.h"

// A share of a block's trace. A smaller inverse mass is rounding error, and the bodies cannot move that way. Inverting
// it would give huge impulses to a joint whose bodies have locked axes.
// Test: physics/joint-settings "moves bodies that are locked to a plane".
#define LEAST_PIVOT_SHARE 2e-6F

// In radians a second. An angular error closes no faster, so that a joint which starts far off does not fling its
// bodies. The solver's `closing_speed` does the same for lengths.
// Test: physics/joint-settings "pulls together anchors".
#define CLOSING_SPIN 12.0F
// Per second. An error may always close at this rate times its size, or a great one would take too long.
// Test: physics/joint-settings "pulls together anchors".
#define LEAST_CLOSING_RATE 4.0F

// Guards against rounding. The first is a measure's error, as a share of the lengths that went into it: 2.5 ε, for
// turning and adding them in floats. Within the second times that, a measure counts as met, and is not closed.
#define MEASURE_ROUNDING 3e-7
#define MET_ROUNDINGS 4

typedef struct JointSide {
    int32_t bodies[LANES];
    Wide3 inverse_mass;
    WideSym3 inverse_inertia;
    Wide3 arm; // From the centre of mass to where the impulse acts.
    Wide3 local_arm;
} JointSide;

typedef struct JointBundle {
    uint32_t dynamic[2]; // A bit for each lane.
    Softness softness;
    struct JointElements* elements; // Null if its joints only hold a point.
    JointSide a, b;
    Wide3 gap;     // From B's frame to A's.
    WideSym3 mass; // K⁻¹ at the point, in lanes that hold one.
    Wide3 impulse;
    Wide3 total_impulse;
    Wide3 start_offset; // From B's centre of mass to A's.
} JointBundle;

INLINE WideQuat side_rotation(const SolverBodies* bodies, const JointSide* side) {
    const F4* rows = bodies->rotations;
    return wide_quat_from(
        f4_transpose(rows[side->bodies[0]], rows[side->bodies[1]], rows[side->bodies[2]], rows[side->bodies[3]]));
}

// The vector from B's centre of mass to A's.
INLINE Wide3 center_offset(const SolverBodies* bodies, const JointBundle* bundle) {
    F4 rows[LANES];
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++)
        rows[lane] = bodies->states[bundle->a.bodies[lane]].shift - bodies->states[bundle->b.bodies[lane]].shift;
    return wide3_add(bundle->start_offset, wide3_from(f4_transpose(rows[0], rows[1], rows[2], rows[3])));
}

// The next warm start will repeat what the impulse did at the old arm. This corrects it for the new arm.
INLINE void side_move_arm(Forcing* forcings, JointSide* side, uint32_t dynamic, Wide3 arm, Wide3 impulse) {
    if (dynamic != 0) {
        Wide3 moment = wide3_cross(wide3_sub(arm, side->arm), impulse);
        F4x4 lag = wide3_rows(wide3_staged(wide_sym3_mul(&side->inverse_inertia, moment)));
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            if (dynamic >> lane & 1) forcings[side->bodies[lane]].free_spin -= lag.row[lane];
        }
    }
    side->arm = arm;
}

INLINE Wide3 side_turned_arm(const JointSide* side, WideQuat rotation) {
    return wide3_staged(wide_quat_rotate(rotation, side->local_arm));
}

// Before the first sub-step there is no last arm, and no body is written.
INLINE void joint_move_arms(const SolverBodies* bodies, JointBundle* bundle, Wide3 arm_a, Wide3 arm_b, bool started) {
    side_move_arm(bodies->forcings, &bundle->a, started ? bundle->dynamic[0] : 0, arm_a, bundle->impulse);
    side_move_arm(bodies->forcings, &bundle->b, started ? bundle->dynamic[1] : 0, arm_b,
                  wide3_sub(WIDE3_ZERO, bundle->impulse));
}

// Adds a side's share of K: to the velocity of its frame, and to its spin, for a unit impulse along each world axis.
INLINE WideMat3 side_add_response(const JointSide* side, WideSym3* linear) {
    const WideSym3* i = &side->inverse_inertia;
    Wide3 r = side->arm;
    Wide3 x = {i->xy * r.z - i->xz * r.y, i->yy * r.z - i->yz * r.y, i->yz * r.z - i->zz * r.y};
    linear->xx = f4_staged(linear->xx + (side->inverse_mass.x + (x.y * r.z - x.z * r.y)));
    linear->xy = f4_staged(linear->xy + (x.z * r.x - x.x * r.z));
    linear->xz = f4_staged(linear->xz + (x.x * r.y - x.y * r.x));
    Wide3 y = {i->xz * r.x - i->xx * r.z, i->yz * r.x - i->xy * r.z, i->zz * r.x - i->xz * r.z};
    linear->yy = f4_staged(linear->yy + (side->inverse_mass.y + (y.z * r.x - y.x * r.z)));
    linear->yz = f4_staged(linear->yz + (y.x * r.y - y.y * r.x));
    Wide3 z = {i->xx * r.y - i->xy * r.x, i->xy * r.y - i->yy * r.x, i->xz * r.y - i->yz * r.x};
    linear->zz = f4_staged(linear->zz + (side->inverse_mass.z + (z.x * r.y - z.y * r.x)));
    return (WideMat3){x, y, z};
}

// The velocity and spin of a side's frame.
INLINE SpatialVector side_motion(const SolverBody* bodies, const JointSide* side) {
    SpatialVector motion = gather_velocities(bodies, side->bodies);
    motion.linear = wide3_staged(wide3_add(motion.linear, wide3_cross(motion.angular, side->arm)));
    return motion;
}

// Returns u.
INLINE SpatialVector joint_motion(const SolverBody* bodies, const JointBundle* bundle) {
    SpatialVector a = side_motion(bodies, &bundle->a);
    SpatialVector b = side_motion(bodies, &bundle->b);
    return (SpatialVector){wide3_sub(a.linear, b.linear), wide3_sub(a.angular, b.angular)};
}

INLINE SpatialVector side_change(const JointSide* side, Wide3 impulse, const Wide3* torque) {
    Wide3 moment = wide3_cross(side->arm, impulse);
    Wide3 spin =
        wide3_staged(wide_sym3_mul(&side->inverse_inertia, torque != NULL ? wide3_add(moment, *torque) : moment));
    return (SpatialVector){wide3_mul(side->inverse_mass, impulse), spin};
}

INLINE void side_apply(SolverBody* bodies, const JointSide* side, uint32_t dynamic, Wide3 impulse, const Wide3* torque,
                       bool subtract) {
    if (dynamic != 0) scatter_change(bodies, side->bodies, dynamic, side_change(side, impulse, torque), subtract);
}

// Applies an impulse and, unless it is null, a torque.
INLINE void joint_apply(SolverBody* bodies, const JointBundle* bundle, Wide3 impulse, const Wide3* torque) {
    side_apply(bodies, &bundle->a, bundle->dynamic[0], impulse, torque, false);
    side_apply(bodies, &bundle->b, bundle->dynamic[1], impulse, torque, true);
}

// The speed at which a damped spring leaves an error C, where u₀ would be its speed with no impulse at all:
//     (1 - a) u₀ - a β C
INLINE F4 sprung_speed(const JointBundle* bundle, F4 free_speed, F4 error) {
    return (1 - bundle->softness.scale) * free_speed - bundle->softness.scale * bundle->softness.push_rate * error;
}

INLINE Wide3 sprung_velocity(const JointBundle* bundle, Wide3 free) {
    return (Wide3){sprung_speed(bundle, free.x, bundle->gap.x), sprung_speed(bundle, free.y, bundle->gap.y),
                   sprung_speed(bundle, free.z, bundle->gap.z)};
}

INLINE F4 fastest_closing(F4 error, float usual) {
    return f4_max(f4(usual), LEAST_CLOSING_RATE * f4_abs(error));
}

// Returns +0 for what is all but zero or no longer finite, since the sign of a zero can depend on the other lanes.
INLINE F4 f4_stored(F4 x) {
    return f4_keep((f4_abs(x) > f4(1e-30F)) & (f4_abs(x) < f4(FLT_MAX)), x);
}

INLINE float stored_number(float x) {
    return f4_stored(f4(x))[0];
}
