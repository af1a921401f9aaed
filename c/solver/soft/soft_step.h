// The Soft Step solver (Erin Catto, Box2D and Box3D): collide once, then take several cheap sub-steps.
#pragma once

#include "solver/mechanisms/mechanisms.h"
#include "solver/soft/bundle.h"

#define CONTACT_MAY_STRAIN (CONTACT_LOPSIDED | CONTACT_STRUCK | CONTACT_WAS_STRUCK)

// One batch's work in one collision step.
typedef struct SoftStep {
    SolverBodies bodies;
    SoftContacts contacts;
    JointSolver joints;
    Mechanisms mechanisms;
    struct Prop* props;             // Null if there are none.
    struct MechanismBody** propped; // By solver body.
    int32_t bundle_count;
    BundleRange overflow;
    BundleRange colors[OVERFLOW_COLOR];   // Those in use, in order.
    BundleRange strained[OVERFLOW_COLOR]; // The part of each that gets more passes.
    int32_t color_count;
    uint32_t contact_flags; // Of all contacts.
} SoftStep;

// Sorts the batch's contacts and joints into bundles, and prepares them and the bodies. False if the room does not
// suffice; then it can be called again with more.
bool soft_step_prepare(World* world, const Batch* batch, bool shared, Arena* arena, SoftStep* step);

// Runs the sub-steps, and stores the impulses.
void soft_step_solve(SoftStep* step);

// Moves the bodies.
void soft_step_finalize(SoftStep* step);
