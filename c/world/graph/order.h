// The order of bodies, pairs and contacts wherever it affects results. It never follows slots, which bodies far away
// can change. Nor does it follow the ids of static and kinematic bodies, so a thing moves alike to the bit in worlds
// whose levels were made in different orders.
#pragma once

#include "world/world.h"

// Whether `a` is side A of its pair with `b`: the ground under a dynamic body, and otherwise the older.
INLINE bool body_is_side_a(const World* world, int32_t a, int32_t b) {
    if (body_is_dynamic(world, a) != body_is_dynamic(world, b)) return body_is_dynamic(world, b);
    return world->bodies.records.data[a].id < world->bodies.records.data[b].id;
}

// Grounds come first, by a hash of their shape and pose and then by id. Dynamic bodies follow, by id.
uint64_t body_rank(const World* world, int32_t slot);

// Pairs with grounds come first. Those of one dynamic body share a key, and then go by the grounds' ranks.
INLINE uint64_t pair_order_key(const World* world, int32_t a, int32_t b) {
    return sort_key(body_is_dynamic(world, a) ? world->bodies.records.data[a].id : 0, world->bodies.records.data[b].id);
}

// An entry for pairs_sort. Its value is the pair.
INLINE SortEntry pair_order_entry(const World* world, int32_t index, int32_t payload) {
    const int32_t* bodies = world->graph.pairs.data[index].bodies;
    return (SortEntry){pair_order_key(world, bodies[0], bodies[1]), index, payload};
}

// An entry for contacts_sort. Its payload is the contact.
INLINE SortEntry contact_order_entry(const World* world, int32_t index) {
    const Contact* contact = &world->graph.contacts.data[index];
    return (SortEntry){pair_order_key(world, contact->body_a, contact->body_b), contact->order, index};
}

// These leave keys that mean nothing. The contacts of one pair stay together.
void pairs_sort(const World* world, SortEntry* entries, int32_t count);
void contacts_sort(const World* world, SortEntry* entries, int32_t count);

// Whether contacts_sort puts `first` before `second`.
bool contact_precedes(const World* world, int32_t first, int32_t second);
