// The making and ending of pairs and of their contacts.
#pragma once

#include "world/broad_phase/filters.h"

// Whichever of two bodies has fewer pairs.
INLINE int32_t sparser_body(const World* world, int32_t slot_a, int32_t slot_b) {
    return world->bodies.records.data[slot_a].pair_count <= world->bodies.records.data[slot_b].pair_count ? slot_a
                                                                                                          : slot_b;
}

// The pair of two bodies, or NONE.
int32_t pair_find(const World* world, int32_t slot_a, int32_t slot_b);

// Whether a pair with this shape may have several contacts.
INLINE bool shape_is_complex(const Shape* shape) {
    return shape_has(shape, TRAIT_ASSEMBLY);
}

PairKind pair_kind_for(const World* world, int32_t slot_a, int32_t slot_b);

// These reserve space for `extra` more, and are false when memory has run out. Nothing below them allocates.
bool pairs_reserve(World* world, PairKind kind, int32_t extra);
bool pairs_reserve_solid(World* world, int32_t extra); // Of each kind but a sensor's.
bool pair_slots_reserve(World* world, int32_t extra);
bool contacts_reserve(World* world, int32_t extra);

// Returns its index.
int32_t pair_create(World* world, int32_t slot_a, int32_t slot_b);

// Makes `edge`, which has none before it yet, the one before `next`. If that is NONE, the edge's own link is written
// again, which saves a branch that restores would mispredict.
INLINE void edge_precede(Pair* pairs, int32_t edge, int32_t next) {
    int32_t empty = -(int32_t)(next == NONE);
    int32_t follower = next + ((edge + 1) & empty);
    pairs[pair_of_edge(follower)].previous_edge[side_of_edge(follower)] = edge | empty;
}

// As pair_create, but takes side A first, and leaves the pair out of the lists of what is awake.
INLINE int32_t pair_link(World* world, int32_t slot_a, int32_t slot_b, PairKind kind) {
    int32_t index = slots_take(&world->graph.pair_slots);
    Pair* pairs = world->graph.pairs.data;
    Body* const bodies[2] = {&world->bodies.records.data[slot_a], &world->bodies.records.data[slot_b]};
    const int32_t next[2] = {bodies[0]->first_edge, bodies[1]->first_edge};
    pairs[index] = (Pair){.bodies = {slot_a, slot_b},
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
        edge_precede(pairs, 2 * index + side, next[side]);
    }
    return index;
}

// Also ends the pair's contacts, and reports that its bodies no longer touch.
void pair_destroy(World* world, int32_t index);

// Updates a pair's kind after a body's shape has changed. Its contacts must have been ended.
void pair_renew_kind(World* world, int32_t index);

// Updates the sides of a body's pairs after its motion type has changed. Their contacts must have been ended.
void body_renew_pair_sides(World* world, int32_t slot);

// Has a pair collided afresh at the next step, with its materials mixed anew. Its contacts keep their impulses.
void pair_refresh(World* world, int32_t index);

// Gives a pair a contact, with a colour as contact_take_color does. The caller must wake and merge the bodies' islands.
void contact_begin(World* world, const Contact* found, uint32_t wanted);

// Gives a contact the `wanted` colour if that is valid and free, or else another, and adds it to the ground counts.
void contact_take_color(World* world, Contact* contact, uint32_t wanted);

// Frees a colour on a body, by giving another to the contact that has it.
void body_vacate_color(World* world, int32_t slot, uint32_t color);

// Takes away all of a pair's contacts, or only those that have no points, with no event.
void pair_end_contacts(World* world, int32_t index, bool all);

// Whether the body has a joint that acts or a contact that bears a load, or too many pairs to tell quickly.
bool body_is_held(const World* world, int32_t slot);
