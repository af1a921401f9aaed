#include "world/graph/pairs.h"

#include "world/deformables/deformable.h"
#include "world/events/events.h"
#include "world/graph/materials.h"
#include "world/graph/order.h"
#include "world/islands/activity.h"

// In pairs. body_is_held takes a body with more to be held, rather than walk them all. A body in flight that passes for
// held has its impacts timed without gravity, and bounces too low.
// Test: physics/table "a bouncy ball rebounds".
#define MANY_PAIRS 64

// A bit for each colour. Contacts between two dynamic bodies leave the three highest ordinary colours to contacts with
// the ground, or a crowded body would have none left for it. Those are then solved after the others, so that the ground
// has the last word over what presses a body into it.
// Test: c/colors_test "a_crowded_body_keeps_the_last_colours_for_the_ground".
#define DYNAMIC_COLORS (ORDINARY_COLORS >> 3)

int32_t pair_find(const World* world, int32_t slot_a, int32_t slot_b) {
    int32_t sparser = sparser_body(world, slot_a, slot_b);
    for (int32_t edge = world->bodies.records.data[sparser].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (edge_other(world, edge) == slot_a + slot_b - sparser) return pair_of_edge(edge);
    }
    return NONE;
}

PairKind pair_kind_for(const World* world, int32_t slot_a, int32_t slot_b) {
    uint32_t flags = world->bodies.dynamics.data[slot_a].flags | world->bodies.dynamics.data[slot_b].flags;
    if (flags & (DYNAMICS_SENSOR | DYNAMICS_DEFORMABLE)) return flags & DYNAMICS_SENSOR ? PAIR_SENSOR : PAIR_DEFORMABLE;
    return shape_is_complex(world->bodies.shapes.data[slot_a]) || shape_is_complex(world->bodies.shapes.data[slot_b])
               ? PAIR_COMPLEX
               : PAIR_CONVEX;
}

bool pairs_reserve(World* world, PairKind kind, int32_t extra) {
    return array_reserve(&world->allocator, world->graph.active_pairs[kind],
                         (int64_t)world->graph.pair_counts[kind] + extra);
}

bool pairs_reserve_solid(World* world, int32_t extra) {
    return pairs_reserve(world, PAIR_CONVEX, extra) && pairs_reserve(world, PAIR_COMPLEX, extra) &&
           pairs_reserve(world, PAIR_DEFORMABLE, extra);
}

bool pair_slots_reserve(World* world, int32_t extra) {
    return slots_needed(&world->graph.pair_slots, extra) <= INT32_MAX / 2 &&
           slots_reserve(&world->allocator, world->graph.pair_slots, world->graph.pairs, extra);
}

bool contacts_reserve(World* world, int32_t extra) {
    return slots_reserve(&world->allocator, world->graph.contact_slots, world->graph.contacts, extra) &&
           array_reserve(&world->allocator, world->graph.active_contacts,
                         slots_needed(&world->graph.contact_slots, extra));
}

int32_t pair_create(World* world, int32_t slot_a, int32_t slot_b) {
    CN_ASSERT(slot_a != slot_b);
    int32_t first = body_is_side_a(world, slot_a, slot_b) ? slot_a : slot_b;
    int32_t index = pair_link(world, first, slot_a + slot_b - first, pair_kind_for(world, slot_a, slot_b));
    pair_update_activity(world, index);
    return index;
}

static void pair_unlink(World* world, int32_t index) {
    pair_deactivate(world, index);
    Pair* pairs = world->graph.pairs.data;
    Pair* pair = &pairs[index];
    for (int32_t side = 0; side < 2; side++) {
        Body* body = &world->bodies.records.data[pair->bodies[side]];
        int32_t next = pair->next_edge[side];
        int32_t previous = pair->previous_edge[side];
        if (next != NONE) pairs[pair_of_edge(next)].previous_edge[side_of_edge(next)] = previous;
        if (previous != NONE) pairs[pair_of_edge(previous)].next_edge[side_of_edge(previous)] = next;
        if (previous == NONE) body->first_edge = next;
        body->pair_count--;
        pair->bodies[side] = NONE;
    }
    world->graph.pair_counts[pair->kind]--;
    slots_free(&world->graph.pair_slots, index);
}

void pair_destroy(World* world, int32_t index) {
    events_end_touch(world, index);
    pair_end_contacts(world, index, true);
    pair_unlink(world, index);
}

// A pair that is made again goes to the front of the body's list, so the walk does not meet it twice.
void body_renew_pair_sides(World* world, int32_t slot) {
    for (int32_t edge = world->bodies.records.data[slot].first_edge, next; edge != NONE; edge = next) {
        next = edge_next(world, edge);
        Pair old = world->graph.pairs.data[pair_of_edge(edge)];
        if (body_is_side_a(world, old.bodies[0], old.bodies[1])) continue;
        pair_unlink(world, pair_of_edge(edge));
        int32_t index = pair_link(world, old.bodies[1], old.bodies[0], old.kind);
        world->graph.pairs.data[index].reported = old.reported;
        world->graph.pairs.data[index].overlapping = old.overlapping;
        pair_update_activity(world, index);
    }
}

void pair_renew_kind(World* world, int32_t index) {
    Pair* pair = &world->graph.pairs.data[index];
    pair_deactivate(world, index);
    world->graph.pair_counts[pair->kind]--;
    pair->kind = pair_kind_for(world, pair->bodies[0], pair->bodies[1]);
    world->graph.pair_counts[pair->kind]++;
    pair->cache = (CollideCache){0};
}

void pair_refresh(World* world, int32_t index) {
    pair_update_activity(world, index);
    pair_forget_gap(world, index);
    for (int32_t i = world->graph.pairs.data[index].contact; i != NONE; i = world->graph.contacts.data[i].next) {
        world->graph.contacts.data[i].drift_limit = 0;
        contact_mix_materials(world, &world->graph.contacts.data[i]);
        contact_update_active(world, i);
    }
}

// Takes or gives back the contact's colour.
static void toggle_color(World* world, const Contact* contact) {
    uint32_t bit = (1U << contact->color) & ORDINARY_COLORS;
    if (contact->flags & CONTACT_A_DYNAMIC) world->bodies.records.data[contact->body_a].colors ^= bit;
    if (contact->flags & CONTACT_B_DYNAMIC) world->bodies.records.data[contact->body_b].colors ^= bit;
}

// As in Box3D, contacts with static and kinematic bodies take the highest free colour. They are then solved last, so
// that nothing is left pushed into the ground.
static uint8_t free_color(const World* world, const Contact* contact) {
    uint32_t taken =
        world->bodies.records.data[contact->body_a].colors | world->bodies.records.data[contact->body_b].colors;
    uint32_t free = ~taken & (contact_links_islands(contact) ? DYNAMIC_COLORS : ORDINARY_COLORS);
    if (free == 0) return OVERFLOW_COLOR;
    return (uint8_t)(contact_links_islands(contact) ? __builtin_ctz(free) : 31 - __builtin_clz(free));
}

static void count_grounds(World* world, const Contact* contact, int32_t change) {
    for (int32_t side = 0; side < 2; side++) {
        if (!contact_is_ground(contact, side)) continue;
        int32_t* count = &world->graph.ground_counts.data[side == 0 ? contact->body_b : contact->body_a];
        world->graph.bodies_near_seams += (*count + change > 1) - (*count > 1);
        *count += change;
        CN_ASSERT(*count >= 0);
    }
}

void contact_take_color(World* world, Contact* contact, uint32_t wanted) {
    uint32_t taken =
        world->bodies.records.data[contact->body_a].colors | world->bodies.records.data[contact->body_b].colors;
    contact->color = wanted < COLOR_COUNT && !(taken >> wanted & 1) ? (uint8_t)wanted : free_color(world, contact);
    toggle_color(world, contact);
    count_grounds(world, contact, 1);
}

void body_vacate_color(World* world, int32_t slot, uint32_t color) {
    const Body* body = &world->bodies.records.data[slot];
    for (int32_t edge = body->first_edge; edge != NONE && (body->colors >> color & 1); edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            Contact* contact = &world->graph.contacts.data[i];
            if (contact->color != color) continue;
            uint8_t other = free_color(world, contact);
            toggle_color(world, contact);
            contact->color = other;
            toggle_color(world, contact);
            contact_update_active(world, i);
        }
    }
}

void contact_begin(World* world, const Contact* found, uint32_t wanted) {
    Pair* pair = &world->graph.pairs.data[found->pair];
    int32_t index = slots_take(&world->graph.contact_slots);
    CN_ASSERT(index < world->graph.contacts.capacity && found->point_count <= MANIFOLD_MAX_POINTS);
    Contact* contact = &world->graph.contacts.data[index];
    *contact = *found;
    contact_take_color(world, contact, wanted);
    contact->next = pair->contact;
    pair->contact = index;
    // The other contacts of an awake complex pair are already listed, and may be many, so only the new one is added.
    if (contact->next == NONE || world->graph.contacts.data[contact->next].active_index == NONE) {
        pair_update_activity(world, contact->pair);
    } else {
        contact->active_index = array_append(world->graph.active_contacts);
        contact_update_active(world, index);
    }
}

void pair_end_contacts(World* world, int32_t index, bool all) {
    Pair* pair = &world->graph.pairs.data[index];
    for (int32_t side = 0; pair->kind == PAIR_DEFORMABLE && side < 2; side++) {
        int32_t island = world->islands.of_body.data[pair->bodies[side]];
        if (island != NONE && body_is_dynamic(world, pair->bodies[side]))
            world->islands.records.data[island].may_split = true;
    }
    if (pair->contact == NONE) return;
    bool linked = contact_links_islands(&world->graph.contacts.data[pair->contact]);
    for (int32_t* link = &pair->contact; *link != NONE;) {
        Contact* contact = &world->graph.contacts.data[*link];
        if (!all && contact->point_count > 0) {
            link = &contact->next;
            continue;
        }
        contact_deactivate(world, contact);
        toggle_color(world, contact);
        count_grounds(world, contact, -1);
        slots_free(&world->graph.contact_slots, *link);
        *link = contact->next;
    }
    if (pair->contact != NONE) return;
    if (linked) world->islands.records.data[world->islands.of_body.data[pair->bodies[0]]].may_split = true;
    pair_update_activity(world, index);
}

bool body_is_held(const World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    if (body->joint_colors != 0 || body->pair_count > MANY_PAIRS || body_meets_deformable(world, slot)) return true;
    for (int32_t edge = body->first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            if (f4_sum(world->graph.contacts.data[i].normal_impulse) > 0) return true;
        }
    }
    return false;
}
