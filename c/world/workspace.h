// What the stages of a step hand to each other. None of it holds anything between steps.
#pragma once

#include "base/sort.h"
#include "include/cairn/events.h"
#include "world/bodies/records.h"

typedef struct KeptLoad {
    int32_t slot;
    Load load;
} KeptLoad;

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
    bool strays; // Far from the path that its contacts were found for.
    Velocities before;
} ImpactShift;

// What one impact gave a contact or a joint.
typedef struct ImpactImpulse {
    Position point;
    Vec3 impulse, moment;
    float speed;
    int32_t contact, joint; // One is NONE.
} ImpactImpulse;

// How an awake body went into the solve: see contacts/squeezes.h.
typedef struct InitialVelocities {
    Velocities velocities;
    bool unchecked; // Its velocity has changed since it was last compared with these.
    bool flicked;   // It bears on a body that has been held back, and so may have some of what that was denied.
} InitialVelocities;

// A contact that grips a body, and the body's pose before the solve, in the frame of the other: see contacts/grips.h.
typedef struct GripContact {
    int32_t contact, slot, holder;
    Vec3 offset;
    Quat rotation;
} GripContact;

// A fast body that is held back from passing through something.
typedef struct MotionClamp {
    int32_t index;      // Among the awake.
    float fraction;     // Of its displacement.
    cn_BodyId obstacle; // Zero if there is none.
    Vec3 carry;         // How far the obstacle takes it in the rest of the step, and a little clearance.
    bool obstacle_moves;
    bool crushed;       // However little it moved, it must be swept.
    int32_t tree_count; // It is swept against this many motion types, from static on.
} MotionClamp;

// A body that goes back with a held one.
typedef struct Rewind {
    Vec3 offset;  // From its own path, which keeps its joints closed.
    int32_t next; // Of its jointed set.
    uint8_t stage;
    bool moved;   // It has been taken back.
    bool carried; // An obstacle took it along a path that has not been swept.
} Rewind;

// A contact's place in an index: see contact_index.h.
typedef struct IndexLink {
    uint64_t key;
    int32_t sides[2];
    int32_t alike, last; // The next contact of the same key, and for the first of them, the last.
    int32_t firmest;     // For seams.c: of the faces in one plane, in the link of the first of them,
    uint8_t secondary;   // that side of the contact,
    bool repeats;        // and whether another face stands for it.
} IndexLink;

typedef struct Workspace {
    // By a body's place among the awake.
    ARRAY(Displacement) displacements;
    ARRAY(uint16_t) solve_flags;
    ARRAY(Rewind) rewinds;
    ARRAY(InitialVelocities) initial_velocities;

    IndexArray solver_indices; // By slot: its place in its batch, while that is solved. Zero unless it is awake.
    SortArray keys;            // It always has room for every body.
    IndexArray body_stack;
    ARRAY(uint8_t) clumping;      // By place in the move buffer: whether the body has just been found in a clump.
    ARRAY(IndexLink) index_links; // By contact.
    ARRAY(GripContact) grips;
    ARRAY(MotionClamp) clamps;
    SortArray impact_queue;
    ARRAY(ImpactImpulse) impact_impulses;
    ARRAY(ImpactShift) impact_shifts;
    ARRAY(cn_PreSolveContact) pre_solve_contacts;
    SortArray pre_solve_order;
    ARRAY(uint64_t) part_input;
    ARRAY(KeptLoad) kept_loads;
} Workspace;
