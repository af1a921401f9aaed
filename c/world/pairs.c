#include "world/pairs.h"

#include "world/activity.h"
#include "world/events.h"

#define ORDINARY_COLORS ((1U << OVERFLOW_COLOR) - 1)

// Two dynamic bodies leave the last few colours to contacts with the ground.
#define DYNAMIC_COLORS (ORDINARY_COLORS >> 3)

bool pair_exists(const World* world, int32_t slot_a, int32_t slot_b) {
    const Body* bodies = world->bodies.data;
    int32_t sparser = bodies[slot_a].pair_count <= bodies[slot_b].pair_count ? slot_a : slot_b;
    for (int32_t edge = bodies[sparser].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (edge_other(world, edge) == slot_a + slot_b - sparser) return true;
    }
    return false;
}

bool pairs_reserve(World* world, int32_t extra) {
    return slots_needed(&world->pair_slots, extra) <= INT32_MAX / 2 &&
           slots_reserve(&world->allocator, world->pair_slots, world->pairs, extra) &&
           array_reserve(&world->allocator, world->watches, slots_needed(&world->pair_slots, extra));
}

bool contacts_reserve(World* world, int32_t extra) {
    return slots_reserve(&world->allocator, world->contact_slots, world->contacts, extra) &&
           array_reserve(&world->allocator, world->active_contacts, slots_needed(&world->contact_slots, extra));
}

void pair_create(World* world, int32_t slot_a, int32_t slot_b) {
    bool in_order = world->bodies.data[slot_a].id < world->bodies.data[slot_b].id;
    int32_t index = slots_take(&world->pair_slots);
    Pair* pair = &world->pairs.data[index];
    *pair = (Pair){.bodies = {in_order ? slot_a : slot_b, in_order ? slot_b : slot_a},
                   .previous_edge = {NONE, NONE},
                   .contact = NONE,
                   .watch = NONE};
    for (int32_t side = 0; side < 2; side++) {
        Body* body = &world->bodies.data[pair->bodies[side]];
        int32_t next = body->first_edge;
        body->first_edge = 2 * index + side;
        body->pair_count++;
        pair->next_edge[side] = next;
        if (next != NONE) world->pairs.data[pair_of_edge(next)].previous_edge[side_of_edge(next)] = body->first_edge;
    }
    pair_update_activity(world, index);
}

void pair_destroy(World* world, int32_t index) {
    events_end_touch(world, index);
    contact_end(world, index);
    pair_deactivate(world, index);
    Pair* pairs = world->pairs.data;
    Pair* pair = &pairs[index];
    for (int32_t side = 0; side < 2; side++) {
        Body* body = &world->bodies.data[pair->bodies[side]];
        int32_t next = pair->next_edge[side];
        int32_t previous = pair->previous_edge[side];
        if (next != NONE) pairs[pair_of_edge(next)].previous_edge[side_of_edge(next)] = previous;
        if (previous != NONE) pairs[pair_of_edge(previous)].next_edge[side_of_edge(previous)] = next;
        if (previous == NONE) body->first_edge = next;
        body->pair_count--;
        pair->bodies[side] = NONE;
    }
    slots_free(&world->pair_slots, index);
}

// Takes or gives back the contact's colour.
static void toggle_color(World* world, const Contact* contact) {
    uint32_t bit = (1U << contact->color) & ORDINARY_COLORS;
    if (contact->flags & CONTACT_A_DYNAMIC) world->bodies.data[contact->body_a].colors ^= bit;
    if (contact->flags & CONTACT_B_DYNAMIC) world->bodies.data[contact->body_b].colors ^= bit;
}

// Contacts with static and kinematic bodies take the highest free colour. They are then solved last, so that nothing
// is left pushed into the ground.
static uint8_t free_color(const World* world, const Contact* contact) {
    uint32_t taken = world->bodies.data[contact->body_a].colors | world->bodies.data[contact->body_b].colors;
    uint32_t free = ~taken & (contact_links_islands(contact) ? DYNAMIC_COLORS : ORDINARY_COLORS);
    if (free == 0) return OVERFLOW_COLOR;
    return (uint8_t)(contact_links_islands(contact) ? __builtin_ctz(free) : 31 - __builtin_clz(free));
}

void contact_begin(World* world, const Contact* found) {
    pair_deactivate(world, found->pair);
    int32_t index = slots_take(&world->contact_slots);
    Contact* contact = &world->contacts.data[index];
    *contact = *found;
    contact->active_index = NONE;
    contact->color = free_color(world, contact);
    toggle_color(world, contact);
    world->pairs.data[contact->pair].contact = index;
    pair_update_activity(world, contact->pair);
}

void contact_end(World* world, int32_t index) {
    Pair* pair = &world->pairs.data[index];
    if (pair->contact == NONE) return;
    pair_deactivate(world, index);
    const Contact* contact = &world->contacts.data[pair->contact];
    toggle_color(world, contact);
    if (contact_links_islands(contact))
        world->islands.data[world->bodies.data[contact->body_a].island].may_split = true;
    slots_free(&world->contact_slots, pair->contact);
    pair->contact = NONE;
    pair_update_activity(world, index);
}
