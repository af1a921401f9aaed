// What the stages of a step hand to each other. None of it holds anything between steps.
#pragma once

#include "base/sort.h"
#include "include/cairn/events.h"
#include "math/vector_double.h"
#include "world/bodies/records.h"
#include "world/deformables/records.h"

typedef struct KeptLoad {
    int32_t slot;
    Load load;
} KeptLoad;

// The least mass along, and moment about, each of a body's principal axes: see bodies/ballast.h.
typedef struct BallastNeed {
    Vec3d masses, moments;
} BallastNeed;

// What a body is without its ballast.
typedef struct Ballasted {
    int32_t slot;
    double mass;
    Dynamics dynamics;
} Ballasted;

// How an awake body moved in the last collision step.
typedef struct Displacement {
    Vec3 shift, turn;
    Vec3 sway; // A tumbling body also turned by this, after `turn`.
} Displacement;

typedef struct Velocities {
    Vec3 linear, angular;
} Velocities;

// How far impacts moved the start of a body's displacement.
typedef struct ImpactShift {
    Displacement displacement;
    int32_t slot;
    bool strays; // The body is far from the path that its contacts were found for.
    Velocities before;
} ImpactShift;

// What one impact gave a contact or a joint.
typedef struct ImpactImpulse {
    Position point;
    Vec3 impulse, moment;
    float speed;
    int32_t contact, joint; // One of the two is NONE.
} ImpactImpulse;

// How an awake body went into the solve: see contacts/squeezes.h.
typedef struct InitialVelocities {
    Velocities velocities;
    bool unchecked;      // The body's velocity has changed since its speed was last checked.
    bool beside_limited; // It presses on a body whose speed was limited, and may have gained some of the excess.
    int32_t carrier;     // One more than a slot, or zero: see contacts/riders.h.
} InitialVelocities;

// A body that another will drive along within the step: see contacts/shoves.h.
typedef struct Shove {
    int32_t slot, contact;
    int32_t earlier; // How many shoves its body has had before in the step.
    float advance;
    Vec3 travel; // It changes places with the body's own while the body is collided again.
} Shove;

// A contact that grips a body, and the body's pose before the solve, in its holder's frame: see contacts/grips.h.
typedef struct GripContact {
    int32_t contact, slot, holder;
    Vec3 offset;
    Quat rotation;
} GripContact;

// A fast body whose displacement the guard cuts short, so that it does not pass through an obstacle.
typedef struct MotionClamp {
    int32_t index;      // The body's place in the awake list.
    float fraction;     // The share of its displacement that it keeps.
    cn_BodyId obstacle; // Zero if there is none.
    Vec3 carry;         // How far the obstacle takes it in the rest of the step, and a little clearance.
    bool obstacle_moves;
    bool crushed;       // However little it moved, it must be swept.
    int32_t tree_count; // It is swept against this many motion types, from static on.
} MotionClamp;

// A body that is taken back along its path because joints connect it to one whose motion is clamped.
typedef struct Rewind {
    Vec3 offset;  // How far it is moved off its own path, to keep its joints closed.
    int32_t next; // The next body of its jointed set.
    uint8_t stage;
    bool moved;   // It has been taken back.
    bool carried; // An obstacle took it along a path that has not been swept.
} Rewind;

// A contact's place in an index: see contact_index.h.
typedef struct IndexLink {
    uint64_t key;
    int32_t sides[2];
    int32_t alike, last;    // The next contact of the same key, and for the first of them, the last.
    int32_t firmest;        // For seams.c. In the link of the first face of a plane: the deepest contact in that plane.
    uint8_t supported_side; // For seams.c: the side of the contact that the supported body is on.
    bool repeats;           // For seams.c: it need not be tried as a face that hides others.
} IndexLink;

typedef struct Workspace {
    // These five are indexed by a body's place in the awake list.
    ARRAY(Displacement) displacements;
    ARRAY(uint16_t) solve_flags;
    ARRAY(Rewind) rewinds;
    ARRAY(InitialVelocities) initial_velocities;
    ARRAY(BallastNeed) ballast_needs;

    IndexArray solver_indices; // By slot: its place in the batch or list in hand. Zero unless it is awake.
    SortArray keys;            // It always has space for every body.
    IndexArray body_stack;
    ARRAY(uint8_t) clumping;      // By place in the move buffer: whether the body has just been found in a clump.
    ARRAY(IndexLink) index_links; // By contact.
    ARRAY(Shove) shoves;
    ARRAY(GripContact) grips;
    ARRAY(MotionClamp) clamps;
    SortArray impact_queue;
    ARRAY(ImpactImpulse) impact_impulses;
    ARRAY(ImpactShift) impact_shifts;
    ARRAY(cn_PreSolveContact) pre_solve_contacts;
    SortArray pre_solve_order;
    ARRAY(uint64_t) part_input;
    ARRAY(KeptLoad) kept_loads;
    ARRAY(Ballasted) ballasted;
    DeformableWork deformables;
} Workspace;
