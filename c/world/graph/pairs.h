// The making and ending of pairs and of their contacts.
#pragma once

#include "world/broad_phase/filters.h"

// The one with fewer pairs.
INLINE int32_t sparser_body(const World* world, int32_t slot_a, int32_t slot_b) {
    return world->bodies.records.data[slot_a].pair_count <= world->bodies.records.data[slot_b].pair_count ? slot_a
                                                                                                          : slot_b;
}

// The pair of two bodies, or NONE.
int32_t pair_find(const World* world, int32_t slot_a, int32_t slot_b);

// Whether its pairs may have several contacts.
INLINE bool shape_is_complex(const Shape* shape) {
    return shape_has(shape, TRAIT_ASSEMBLY);
}

PairKind pair_kind_for(const World* world, int32_t slot_a, int32_t slot_b);

// Room for `extra` more. Nothing below allocates.
bool pairs_reserve(World* world, PairKind kind, int32_t extra);
bool pair_slots_reserve(World* world, int32_t extra);
bool contacts_reserve(World* world, int32_t extra);

void pair_create(World* world, int32_t slot_a, int32_t slot_b);

// The same, but it is not yet in any list of what is awake. Returns the pair.
INLINE int32_t pair_link(World* world, int32_t older, int32_t younger, PairKind kind) {
    int32_t index = slots_take(&world->graph.pair_slots);
    Pair* pairs = world->graph.pairs.data;
    Body* const bodies[2] = {&world->bodies.records.data[older], &world->bodies.records.data[younger]};
    const int32_t next[2] = {bodies[0]->first_edge, bodies[1]->first_edge};
    pairs[index] = (Pair){.bodies = {older, younger},
                          .next_edge = {next[0], next[1]},
                          .previous_edge = {NONE, NONE},
                          .contact = NONE,
                          .active_index = NONE,
                          .kind = kind};
    world->graph.pair_counts[kind]++;
    UNROLLED
    for (int32_t side = 0; side < 2; side++) {
        bodies[side]->first_edge = 2 * index + side;
        bodies[side]->pair_count++;
        // An empty list has this pair's own link written again, which saves a branch that restores would mispredict.
        int32_t empty = -(int32_t)(next[side] == NONE);
        int32_t follower = next[side] + ((2 * index + side + 1) & empty);
        pairs[pair_of_edge(follower)].previous_edge[side_of_edge(follower)] = (2 * index + side) | empty;
    }
    return index;
}

// Ends its contacts and its touch as well.
void pair_destroy(World* world, int32_t index);

// After a body's shape changed, and the pair's contacts were ended.
void pair_renew_kind(World* world, int32_t index);

// Gives a pair a contact, with a colour. It is for the caller to wake and merge their islands.
void contact_begin(World* world, const Contact* found);

// Counts a contact on its bodies, in the wanted colour if that is one and is free.
void contact_take_color(World* world, Contact* contact, uint32_t wanted);

// Takes away all of a pair's contacts, or only those that have no points, with no event.
void pair_end_contacts(World* world, int32_t index, bool all);

// Whether it has a joint that acts or a contact that bears a load, or too many pairs to tell quickly.
bool body_is_held(const World* world, int32_t slot);
