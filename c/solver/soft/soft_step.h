// The Soft Step solver (Erin Catto, Box2D and Box3D): collide once, then take several cheap sub-steps. Each sub-step
// integrates velocities, *pushes* overlap out with damped springs, integrates positions, and *relaxes* rigidly, with
// friction, to take back the speed that the springs gave.
//
// As in Box3D, constraints are coloured so that no two of one colour share a dynamic body, which lets a colour fill
// SIMD lanes and threads. bundling.c sorts contacts into bundles (bundle.h), prepare.c fills those, passes.c solves
// them, and store.c moves the impulses back. Joints join the sub-steps through constraint_set.h.
#pragma once

#include "solver/mechanisms/mechanisms.h"
#include "solver/soft/bundle.h"

#define CONTACT_MAY_STRAIN (CONTACT_LOPSIDED | CONTACT_STRUCK | CONTACT_WAS_STRUCK)

// The batch's deformables: see deformables/cluster.h.
typedef struct Clusters {
    struct Cluster* list;
    int32_t* island_starts; // Where each island's clusters start, and then the total.
    int32_t island_count;
} Clusters;

// One batch's work in one collision step.
typedef struct SoftStep {
    SolverBodies bodies;
    SoftContacts contacts;
    JointSolver joints;
    Mechanisms mechanisms;
    Clusters clusters;
    struct Prop* props; // Null if there are none.
    struct Node* nodes; // Each solver body's place in its mechanism.
    int32_t bundle_count;
    BundleRange overflow;
    BundleRange colors[OVERFLOW_COLOR];   // Those in use, in order.
    BundleRange strained[OVERFLOW_COLOR]; // The part of each that gets more passes.
    int32_t color_count;
    uint32_t contact_flags; // Of all contacts.
    Selection marked;       // The batch's contacts, or none if none is muted or strained.
} SoftStep;

// Sorts the batch's contacts and joints into bundles, and prepares them and the bodies. False if the arena is too
// small; it can then be called again with a larger one.
bool soft_step_prepare(World* world, const Batch* batch, bool shared, Arena* arena, SoftStep* step);

// Runs the sub-steps, and stores the impulses.
void soft_step_solve(SoftStep* step);

// Moves the bodies.
void soft_step_finalize(SoftStep* step);
