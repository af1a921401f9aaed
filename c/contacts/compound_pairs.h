// Pairs with a compound, and no mesh or height field. Each contact is updated by itself, as a convex pair's is.
//
// The colliders that have no contact are searched only once motion has used up the least gap that they had. For these
// pairs ActivePair's `axis` is the offset between the centres at the last search, and
//     gap - margin >= clearance - |offset - axis| - swung a - swung b
#pragma once

#include "contacts/pair_contacts.h"

// The most that the coming step can close, should either body be stopped.
INLINE float step_reach(const Placement* a, const Placement* b) {
    return vec3_length(a->travel) + vec3_length(b->travel) + a->swing + b->swing;
}

INLINE void active_pair_set_clearance(ActivePair* active_pair, const Placement* a, const Placement* b, float gap) {
    active_pair->axis = position_sub(b->center, a->center);
    // Far from a plane's origin, the offset is too coarse to show small moves.
    active_pair->clearance = gap + (a->swung + b->swung) - 4 * FLT_EPSILON * vec3_length(active_pair->axis);
}

INLINE bool clearance_holds(const ActivePair* active_pair, const Placement* a, const Placement* b) {
    float moved = vec3_length(vec3_sub(position_sub(b->center, a->center), active_pair->axis));
    return active_pair->clearance - (a->swung + b->swung) > moved + step_reach(a, b);
}

// Finds the contacts that begin, and returns the pair's change: see pair_contacts.h.
int32_t compound_pair_search(World* world, ActivePair* active_pair, FreshContacts* fresh);
