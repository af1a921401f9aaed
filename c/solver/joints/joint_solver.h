// The joints of one batch, four to a bundle. For mechanisms and for the coupled solver, bundles only measure the
// joints. The others have colours of their own, and are solved here by passes.
#pragma once

#include <stdatomic.h>

#include "solver/body_lanes.h"

// Of locks and hard limits, where they are springs.
#define JOINT_DAMPING_RATIO 5.0F

// The joints of a bundle, and where its elements lie.
typedef struct JointSeats {
    int32_t members[LANES]; // NONE in an empty lane.
    JointPlan plan;         // All that any of them needs.
    CacheLine* elements;    // A bundle of GROUP_POINT has none.
    int32_t method;
} JointSeats;

typedef struct JointSolver {
    const SolverBodies* bodies;
    JointSeats* seats;
    struct JointBundle* bundles;
    int32_t* mechanism_seats; // By place in the batch, for a joint of a mechanism: LANES x bundle + lane.
    int32_t bundle_count;
    BundleRange colors[OVERFLOW_COLOR];  // Those in use, in order.
    BundleRange of_nets[OVERFLOW_COLOR]; // The part of each that gets more pushes.
    BundleRange overflow, of_mechanisms;
    int32_t color_count;
    bool has_color_zero;
    Softness softness[JOINTS_DIRECTLY]; // By method.
    float inverse_h, closing_speed;
    uint32_t stored_flags; // Which storing gives each joint.
    int32_t first;         // A task's range counts from this bundle.
    _Atomic bool overloaded;
} JointSolver;

// Finds room for a batch's joints, once its bodies have their methods. It changes nothing in the world.
void joints_lay_out(JointSolver* solver, const SolverBodies* bodies, Selection joints, Arena* arena);

// After the bodies are prepared.
void joints_prepare(JointSolver* solver);

void joints_warm_start(JointSolver* solver);
void joints_push(JointSolver* solver);

// After poses have changed. This also measures the joints of mechanisms anew.
void joints_relax(JointSolver* solver);

// Moves impulses back to the joints, and marks those that are to break.
void joints_store(JointSolver* solver);

// Last of all in the collision step. False when memory has run out.
bool joints_break_overloaded(World* world);
