// Brings the contacts of one pair up to date. A pair writes only to itself, so pairs can be done in parallel.
#pragma once

#include "world/world.h"

// A pair's *change* is what is left for the calling thread to do to it. That is one of these, or the index of the first
// fresh contact to add, with the rest linked by `next`. With CHANGE_ENDED or fresh contacts, the pair's contacts that
// have no points end.
enum {
    CHANGE_ENDED = NONE,
    CHANGE_NONE = -2,
    CHANGE_PARTED = -3,   // Its boxes no longer overlap.
    CHANGE_DEFERRED = -4, // The scratch was full. The pair is unchanged, and can be collided again.
};

// Contacts that are about to begin, in the world's scratch.
typedef struct FreshContacts {
    _Atomic int32_t count; // It goes on past the capacity, to tell how many were wanted.
    int32_t capacity;
    Contact* items;
} FreshContacts;

// Collides a convex pair that has no contact, and returns its change.
int32_t active_pair_collide(World* world, ActivePair* active_pair, FreshContacts* fresh);

// Finds the points of a contact anew, and returns its pair's change. It is not for those with CONTACT_ON_SURFACE.
int32_t contact_collide(World* world, int32_t index);

// Claims the next fresh contact, or returns null if the scratch is full.
Contact* claim_fresh(FreshContacts* fresh, int32_t* index);

// A contact with its materials, and no points yet.
Contact new_contact(const World* world, int32_t pair, int32_t leaf_a, int32_t leaf_b, int32_t material);

INLINE double distance_along(Vec3 axis, const Placement* a, const Placement* b) {
    return axis.x * (b->center.x - a->center.x) + axis.y * (b->center.y - a->center.y) +
           axis.z * (b->center.z - a->center.z);
}
