// The joints of one batch, four to a bundle, in colours of their own.
#pragma once

#include <stdatomic.h>

#include "solver/body_lanes.h"

// The joints of a bundle, and where its elements lie.
typedef struct JointSeats {
    int32_t members[LANES]; // NONE in an empty lane.
    JointPlan plan;         // All that any of them needs.
    CacheLine* elements;    // A bundle of GROUP_POINT has none.
    int32_t strained;
} JointSeats;

typedef struct JointSolver {
    const SolverBodies* bodies;
    JointSeats* seats;
    struct JointBundle* bundles;
    int32_t bundle_count;
    BundleRange overflow;
    BundleRange colors[OVERFLOW_COLOR];   // Those in use, in order.
    BundleRange strained[OVERFLOW_COLOR]; // The part of each that gets more pushes.
    int32_t color_count;
    Softness softness[2]; // By strain.
    float inverse_h, closing_speed, straining_speed;
    uint32_t stored_flags; // Which storing gives each joint.
    int32_t first;         // A task's range counts from this bundle.
    _Atomic bool overloaded;
} JointSolver;

// Finds room for a batch's joints, and changes nothing in the world.
void joints_lay_out(JointSolver* solver, const SolverBodies* bodies, Selection joints, Room* room);

// After the bodies are prepared.
void joints_prepare(JointSolver* solver);

// Runs one of the passes below, a colour at a time.
void joints_run(JointSolver* solver, Task* pass);

void joints_push_strained(JointSolver* solver);

void joints_warm_start(void* context, int32_t begin, int32_t end);
void joints_push(void* context, int32_t begin, int32_t end);
void joints_relax(void* context, int32_t begin, int32_t end); // After poses have changed.

// Moves impulses back to the joints, and marks those that are to break.
void joints_store(JointSolver* solver);

// Last of all in the collision step. False when memory has run out.
bool joints_break_overloaded(World* world);
