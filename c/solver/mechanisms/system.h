// The linear system of a mechanism, once its joints have summed their rows.
#pragma once

#include "solver/mechanisms/transmitted.h"

// Finds the whole change of velocities, and each joint's speeds after it. It factors the matrix unless that is done.
void system_solve(Mechanism* mechanism, bool with_bias);

// Finds the part of that change which the bias gave.
void system_solve_bias(Mechanism* mechanism);

// Redundant rows can push against each other without moving anything, and rounding makes them do so. This gives the
// joints the least impulses that do the same to the bodies. It overwrites `bias_change`.
void system_cancel_self_stress(const Mechanism* mechanism);

// Sets `sum` to u + J x, where each node's motion is `stride` bytes after the last.
INLINE void joint_add_speed(const MechanismJoint* joint, Six u, const Six* motions, size_t stride, Six* sum) {
    if (joint->transmission != NULL) {
        *sum = u;
        transmitted_add_speed(joint, motions, stride, sum);
        return;
    }
    UNROLLED
    for (int32_t side = 0; side < 2; side++) {
        if (joint->nodes[side] != NONE)
            add_side_motion(&u, joint, side, (const Six*)((const char*)motions + joint->nodes[side] * stride));
    }
    *sum = u;
}

// J x, for a change of the bodies' velocities.
INLINE Six joint_speed_change(const MechanismJoint* joint, const Six* changes) {
    Six u;
    joint_add_speed(joint, SIX_ZERO, changes, sizeof *changes, &u);
    return u;
}

// S u
INLINE Six joint_resistance(const MechanismJoint* joint, const Six* u) {
    return (Six){.parts = {mat3d_mul(&joint->slopes[LINEAR], u->parts[LINEAR]),
                           mat3d_mul(&joint->slopes[ANGULAR], u->parts[ANGULAR])}};
}

// p - S u, with the whole bias.
INLINE Six joint_impulse_at(const MechanismJoint* joint, const Six* u) {
    Six impulse = joint_resistance(joint, u);
    for (int32_t i = 0; i < PAIRS; i++)
        impulse.pairs[i] = joint->push.pairs[i] + joint->bias.pairs[i] - impulse.pairs[i];
    return impulse;
}
