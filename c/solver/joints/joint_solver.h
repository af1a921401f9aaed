// The joints of one batch, four to a bundle. For mechanisms and for the coupled solver, bundles only measure the
// joints. Other joints have colours of their own, and are solved here by passes.
//
// bundling.c sorts joints into bundles (joint_bundle.h), and transfer.c fills those and stores their impulses. A joint
// that only holds a point takes the short form in point.h, and any other is composed of elements (elements.h). After a
// step, slack.h judges whether passes are accurate enough for each joint.
#pragma once

#include <stdatomic.h>

#include "solver/body_lanes.h"

// The damping ratio ζ of locks and hard limits, where they are springs. It is over critical, so that they do not ring.
// Test: physics/joint-give "without overshooting".
#define JOINT_DAMPING_RATIO 5.0F

// The joints of a bundle, and where its elements lie.
typedef struct JointLayout {
    int32_t members[LANES]; // NONE in an empty lane.
    JointPlan plan;         // The union of the joints' plans.
    CacheLine* elements;    // A bundle of GROUP_POINT has none.
    int32_t method;
    struct Transmission* transmissions; // One for each lane, or null unless it `transmits`.
    bool transmits;
} JointLayout;

typedef struct JointSolver {
    const SolverBodies* bodies;
    JointLayout* layouts; // One for each bundle.
    struct JointBundle* bundles;
    int32_t* mechanism_lanes; // By place in the batch, for a joint of a mechanism: LANES x bundle + lane.
    int32_t bundle_count;
    BundleRange colors[OVERFLOW_COLOR];  // Those in use, in order.
    BundleRange of_nets[OVERFLOW_COLOR]; // The part of each that gets more pushes.
    BundleRange overflow, of_mechanisms;
    int32_t color_count;
    bool has_color_zero;
    Softness softness[JOINTS_DIRECTLY]; // By method.
    float inverse_h, closing_speed;
    uint32_t stored_flags; // Given to each joint when it is stored.
    int32_t first;         // A task's range counts from this bundle.
    _Atomic bool overloaded;
} JointSolver;

// Allocates the bundles of a batch's joints, once its bodies have their methods. It changes nothing in the world.
void joints_lay_out(JointSolver* solver, const SolverBodies* bodies, Selection joints, Arena* arena);

// Fills the bundles, after the bodies are prepared.
void joints_prepare(JointSolver* solver);

void joints_warm_start(JointSolver* solver);
void joints_push(JointSolver* solver);

// Runs after poses have changed. It also measures the joints of mechanisms anew.
void joints_relax(JointSolver* solver);

// Moves impulses back to the joints, and marks those that are to break.
void joints_store(JointSolver* solver);

// Breaks the marked joints, last of all in the collision step. False when memory has run out.
bool joints_break_overloaded(World* world);
