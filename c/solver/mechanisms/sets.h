// The sets of a batch's bodies that are solved together: those that joints connect, and any that props add to them.
#pragma once

#include "base/sort.h"
#include "solver/solver_bodies.h"
#include "world/joints/transmissions.h"

// A solver body's node in a union-find forest. A root also describes its set.
typedef struct Member {
    int32_t parent;
    int32_t body_count, joint_count;
    int32_t link_count; // Of joints between two of its bodies.
    int32_t pair_count; // Of pairs of its bodies that have props.
    int32_t first;      // Of its joints and pairs in the sorted list, or NONE if it is not a mechanism.
    int32_t node;
    float heaviest;
    bool taut;      // One pass would not hold the set together.
    bool dense;     // It has too many loops to be worth ordering for a factor.
    bool stiff;     // Some joint of the set holds an angle.
    bool welded;    // Some joint holds all three.
    bool transmits; // It has a transmission, which only a mechanism can solve.
    bool redundant; // Its joints close a loop.
} Member;

typedef struct Sets {
    SolverBodies* bodies;
    Selection joints, contacts;
    Member* members;
    SortEntry* pairs; // One for each contact: its flags as the key, and then its two solver bodies.
    int32_t pair_count, gear_count;
} Sets;

INLINE Member* set_of(const Sets* sets, int32_t body) {
    Member* members = sets->members;
    while (members[body].parent != body) body = members[body].parent = members[members[body].parent].parent;
    return &members[body];
}

INLINE int32_t slot_of(const Sets* sets, int32_t body) {
    return sets->bodies->world->awake.bodies.data[selected(sets->bodies->awake, body - 1)];
}

INLINE const ActiveJoint* active_at(const Sets* sets, int32_t place) {
    return &sets->bodies->world->joints.active.data[selected(sets->joints, place)];
}

// The solver body of a side, or 0 if the joint cannot move it.
INLINE int32_t moved_body(const World* world, const ActiveJoint* joint, int32_t side) {
    return joint->bodies[side] == NONE ? 0 : world->work.solver_indices.data[joint->bodies[side]];
}

// Makes a set of all the bodies that joints connect.
void sets_connect(Sets* sets);

// Fills the bodies' backings, and lists the pairs that may have props.
void sets_find_backings(Sets* sets);

// Keeps the pairs whose contacts are props, merges their sets, and marks the bodies that are then outweighed.
void sets_merge_at_props(Sets* sets);
