// What a mechanism does differently for a transmission, whose J is given as rows: see joints/transmitting.h.
#pragma once

#include "solver/mechanisms/mechanism.h"

// Suits its rigidity to its main axis. `moment` is that of the whole mechanism.
void transmitted_prepare(const Mechanism* mechanism, double moment, MechanismJoint* joint);

// Sets what the bodies that it cannot move give to u, and the u of the last solve.
void transmitted_read_speeds(const SolverBodies* bodies, const Mechanism* mechanism, MechanismJoint* joint);

// Corrects the bend that was found as for a joint between two frames.
Six transmitted_bend(const MechanismJoint* joint, Vec3d turn_a, Vec3d turn_b, double h, Six bend);

// u += J x, where each node's motion is `stride` bytes after the last.
void transmitted_add_speed(const MechanismJoint* joint, const Six* motions, size_t stride, Six* u);

// What an impulse gives to the body of one side: Jᵀ impulse.
Six transmitted_impulse(const MechanismJoint* joint, int32_t side, const Six* impulse);

// What the step's impulses gave to A, about its frame.
Six transmitted_total(const MechanismJoint* joint);

// b += Jᵀ impulse
void transmitted_add_impulse(const MechanismJoint* joint, const Six* impulse, Six* b);

// H += Jᵀ S J
void transmitted_add_blocks(const Cholesky* matrix, const MechanismJoint* joint);
