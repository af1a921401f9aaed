// Joints that only hold a point: the short form, since nets and ropes have thousands of them.
#pragma once

#include "solver/joints/joint_bundle.h"

INLINE WideSym3 point_response(const JointBundle* bundle) {
    WideSym3 k = {0};
    side_add_response(&bundle->a, &k);
    side_add_response(&bundle->b, &k);
    return k;
}

INLINE void point_measure(const SolverBodies* bodies, JointBundle* bundle, bool started) {
    Wide3 arm_a = side_turned_arm(&bundle->a, side_rotation(bodies, &bundle->a));
    Wide3 arm_b = side_turned_arm(&bundle->b, side_rotation(bodies, &bundle->b));
    joint_move_arms(bodies, bundle, arm_a, arm_b, started);
    bundle->gap = wide3_add(center_offset(bodies, bundle), wide3_sub(bundle->a.arm, bundle->b.arm));
}

INLINE void point_follow_bodies(const SolverBodies* bodies, JointBundle* bundle, bool started) {
    point_measure(bodies, bundle, started);
    WideSym3 k = point_response(bundle);
    bundle->mass = wide_sym3_invert(&k, LEAST_PIVOT_SHARE * wide_sym3_trace(&k));
}

// Corrects `change` in lanes whose frames are far apart, so that they close at a bounded speed.
__attribute__((noinline, unused)) static void point_slow_closing(const JointSolver* solver, const JointBundle* bundle,
                                                                 Mask far, const Wide3* u, Wide3* change) {
    WideSym3 k = point_response(bundle);
    Wide3 free = wide3_sub(*u, wide_sym3_mul(&k, bundle->impulse));
    Wide3 gap = bundle->gap;
    Wide3 speed = sprung_velocity(bundle, free);
    F4 factor =
        f4_limit_factor(wide3_dot(speed, speed), fastest_closing(f4_sqrt(wide3_dot(gap, gap)), solver->closing_speed));
    *change = wide3_add(*change, wide3_keep(far, wide_sym3_mul(&bundle->mass, wide3_scale(speed, factor - 1))));
}

// Reaching the sprung speed takes Δλ = -a K⁻¹ (u + β C) - (1 - a) λ.
INLINE void point_push(const JointSolver* solver, SolverBody* bodies, JointBundle* bundle) {
    Wide3 u = joint_motion(bodies, bundle).linear;
    Wide3 bias = wide3_scale(bundle->gap, f4(bundle->softness.push_rate));
    Wide3 change = wide3_add_scaled(wide3_scale(bundle->impulse, f4(bundle->softness.scale - 1)),
                                    wide_sym3_mul(&bundle->mass, wide3_add(u, bias)), f4(-bundle->softness.scale));
    Mask far = wide3_dot(bias, bias) > f4(solver->closing_speed * solver->closing_speed);
    if (mask_bits(far) != 0) point_slow_closing(solver, bundle, far, &u, &change);
    bundle->impulse = wide3_add(bundle->impulse, change);
    joint_apply(bodies, bundle, change, NULL);
}

// Δλ = -K⁻¹ u
INLINE void point_relax(const JointSolver* solver, SolverBody* bodies, JointBundle* bundle) {
    point_follow_bodies(solver->bodies, bundle, true);
    Wide3 change = wide3_sub(WIDE3_ZERO, wide_sym3_mul(&bundle->mass, joint_motion(bodies, bundle).linear));
    bundle->impulse = wide3_add(bundle->impulse, change);
    joint_apply(bodies, bundle, change, NULL);
}
