// Brings the contacts of one pair up to date. A pair writes only to itself, so pairs can be done in parallel.
#pragma once

#include "world/world.h"

// What is left for the calling thread to do to a pair: add the fresh contacts that start at an index in the world's
// scratch and are linked by `next`, or one of these. With CHANGE_ENDED or fresh contacts, those with no points end.
enum {
    CHANGE_ENDED = NONE,
    CHANGE_NONE = -2,
    CHANGE_PARTED = -3,   // Its boxes no longer overlap.
    CHANGE_DEFERRED = -4, // The scratch was full. The pair is as it was, so it will give the same answer again.
};

// Counts the places taken in the scratch, and goes on counting past its capacity.
typedef _Atomic int32_t FreshCount;

// Two convex shapes that have no contact.
int32_t watch_collide(World* world, Watch* watch, FreshCount* fresh);

// Finds the points of a contact anew, unless it is CONTACT_ON_SURFACE.
int32_t contact_collide(World* world, int32_t index);

// The next place in the scratch, or null if it is full.
Contact* claim_fresh(World* world, FreshCount* fresh, int32_t* index);

// A contact with its materials, and no points yet.
Contact new_contact(const World* world, int32_t pair, int32_t leaf_a, int32_t leaf_b, int32_t material);

INLINE double distance_along(Vec3 axis, const Placement* a, const Placement* b) {
    return axis.x * (b->center.x - a->center.x) + axis.y * (b->center.y - a->center.y) +
           axis.z * (b->center.z - a->center.z);
}
