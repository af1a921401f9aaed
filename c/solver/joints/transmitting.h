// A transmission in the sub-steps. Its six numbers u are not a motion between two frames, but any linear map of its
// bodies' motions, so only a mechanism can solve it.
//
//     Gear      the speed of its value
//     Pulley    those of the lengths of its two parts, the two speeds across the first, and the two across the second
//     Path      those of a slider, less the spin with which its frame follows the curve
#pragma once

#include "solver/joints/elements.h"
#include "solver/sparse/blocks.h"
#include "world/joints/transmissions.h"

// The first of a pulley's numbers that are across its rope.
#define PULLEY_ACROSS 2

typedef struct Transmission {
    int32_t joint; // NONE in a lane that has another kind.
    uint32_t kind;
    int32_t count;
    int32_t slots[MOST_TRANSMITTED];
    int32_t bodies[MOST_TRANSMITTED]; // Solver bodies.
    Six rows[MOST_TRANSMITTED][FREEDOMS];
    Vec3d turns[MOST_TRANSMITTED]; // How far each body had turned in this step, when it was last measured.
    TransmittedAxis axis;          // Its main one.
    double lengths[2];             // Of a pulley's parts.
    double inverse_mass;           // Of its main axis, if no other joint held the bodies.

    // Only for a path. The vectors are in the world.
    double travel;
    Vec3d origin; // Local to B: from where B's arm is measured.
    Vec3d tangent, curvature, turning;
} Transmission;

void transmissions_prepare(const SolverBodies* bodies, const JointLayout* layout);

// These come before and after a bundle follows its bodies. The first moves the frames of paths along their curves, and
// the second puts the rows and values of transmissions in the place of what the frames gave.
void transmissions_move_frames(const SolverBodies* bodies, JointBundle* bundle);
void transmissions_measure(const SolverBodies* bodies, JointBundle* bundle, Following following);

void transmission_store(World* world, const Transmission* transmission);
