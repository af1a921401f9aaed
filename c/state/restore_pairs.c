// Makes the contact graph anew from a cache of pairs that has been checked.
#define CN_OPTIMIZE_FOR_SPEED

#include "state/pair_records.h"
#include "state/stored_pairs.h"
#include "world/graph/colliders.h"
#include "world/graph/pairs.h"
#include "world/islands/islands.h"

// The graph is empty at first, so its records are taken in order. Until the end, the counts are kept here and the
// bodies' lists and colours in the plan, or each pair would wait for the bodies' far larger records to come from
// memory.
typedef struct Refill {
    World* world;
    Pair* pairs;
    Contact* contacts;
    ActiveContact* active_contacts;
    int32_t pair_count, contact_count, active_count;
    bool spans_islands; // Only forged bytes have a contact between two islands.
} Refill;

// Between two dynamic bodies, a contact that finds its colour free has nothing to change but the plan.
INLINE void restore_color(World* world, Contact* contact, PlannedBody* first, PlannedBody* second) {
    uint32_t bit = (1U << contact->color) & ORDINARY_COLORS;
    if (contact_links_islands(contact) && !((first->colors | second->colors) & bit)) {
        first->colors |= bit;
        second->colors |= bit;
        return;
    }
    Body* a = &world->bodies.records.data[first->slot];
    Body* b = &world->bodies.records.data[second->slot];
    a->colors = first->colors;
    b->colors = second->colors;
    contact_take_color(world, contact, contact->color);
    first->colors = a->colors;
    second->colors = b->colors;
}

// Returns the bytes after the contacts of the next pair.
INLINE const uint8_t* restore_contacts(Refill* refill, PlannedBody* first, PlannedBody* second,
                                       const uint32_t traits[2], uint32_t count, const uint8_t* in) {
    World* world = refill->world;
    int32_t a = first->slot;
    int32_t b = second->slot;
    uint32_t flags =
        (traits[0] & PLANNED_DYNAMIC ? CONTACT_A_DYNAMIC : 0) | (traits[1] & PLANNED_DYNAMIC ? CONTACT_B_DYNAMIC : 0);
    bool both_dynamic = flags == (CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC);
    refill->spans_islands |= both_dynamic & (world->islands.of_body.data[a] != world->islands.of_body.data[b]);
    // The flags that lead to other records follow from the bodies, whatever the bytes say.
    uint32_t ignored = CONTACT_A_DYNAMIC | CONTACT_B_DYNAMIC | CONTACT_ON_SURFACE |
                       (both_dynamic ? 0 : CONTACT_LOPSIDED | CONTACT_OF_BALL);
    bool active = flags & ((traits[0] & PLANNED_AWAKE ? CONTACT_A_DYNAMIC : 0) |
                           (traits[1] & PLANNED_AWAKE ? CONTACT_B_DYNAMIC : 0));
    if (((traits[0] | traits[1]) & PLANNED_COMPLEX) && bodies_have_surface(world, a, b)) flags |= CONTACT_ON_SURFACE;
    for (; count > 0; count--) {
        int32_t index = refill->contact_count++;
        Contact* contact = &refill->contacts[index];
        in = read_contact(in, world->dt, contact);
        contact->flags = (uint16_t)((contact->flags & ~ignored) | flags);
        contact->body_a = a;
        contact->body_b = b;
        contact->pair = refill->pair_count;
        contact->next = count > 1 ? index + 1 : NONE;
        contact->active_index = active ? refill->active_count : NONE;
        ActiveContact listed = active_contact_of(contact, index);
        restore_color(world, contact, first, second);
        listed.color = contact->color;
        if (active) refill->active_contacts[refill->active_count++] = listed;
    }
    return in;
}

static void prepare_bodies(World* world) {
    PlannedBody* bodies = world->saving.restore.bodies.data;
    PlannedBody* end = bodies + world->saving.restore.bodies.count;
    uint32_t used = 0;
    for (const PlannedBody* planned = bodies; planned < end; planned++) used |= planned->layers;
    for (PlannedBody* planned = bodies; planned < end; planned++) {
        if (used & ~layers_reached(world, planned->layers)) planned->traits |= PLANNED_FILTERED;
        // Forged bytes may call a static body awake, or have a joint that woke an island.
        planned->traits =
            (planned->traits & ~PLANNED_AWAKE) | (body_is_awake(world, planned->slot) ? PLANNED_AWAKE : 0);
        planned->first_edge = NONE;
    }
}

static const uint8_t* skip_contacts(const uint8_t* in, uint32_t count) {
    for (CachedContact head; count > 0; count--, in += contact_size(&head)) memcpy(&head, in, sizeof head);
    return in;
}

// Returns the bytes after the pair's contacts. `traits` are those of the two bodies.
INLINE const uint8_t* restore_pair(Refill* refill, PlannedBody* first, PlannedBody* second, const uint32_t traits[2],
                                   uint32_t flags, const uint8_t* in) {
    World* world = refill->world;
    const uint8_t* gap_bytes = in + sizeof(CachedPair);
    in += pair_size(flags);
    int32_t a = first->slot;
    int32_t b = second->slot;
    uint32_t count = flags >> PAIR_FLAG_BITS;
    uint32_t either = traits[0] | traits[1];
    // Only forged bytes have a pair that may not be.
    bool plain = !(either & PLANNED_FILTERED) && (either & PLANNED_DYNAMIC);
    if (!plain && !bodies_may_collide(world, a, b)) return skip_contacts(in, count);

    PairKind kind = planned_pair_kind(either);
    int32_t index = refill->pair_count;
    Pair* pair = &refill->pairs[index];
    *pair = (Pair){.bodies = {a, b},
                   .next_edge = {first->first_edge, second->first_edge},
                   .previous_edge = {NONE, NONE},
                   .contact = count > 0 ? refill->contact_count : NONE,
                   .active_index = NONE,
                   .kind = kind};
    edge_precede(refill->pairs, 2 * index, first->first_edge);
    edge_precede(refill->pairs, 2 * index + 1, second->first_edge);
    if (kind != PAIR_CONVEX) world->graph.pair_counts[kind]++;
    first->first_edge = 2 * index;
    second->first_edge = 2 * index + 1;
    first->pair_count++;
    second->pair_count++;
    if (flags & PAIR_HAS_CACHE) {
        CachedFeatures features;
        memcpy(&features, in - sizeof features, sizeof features);
        pair->cache = cache_of(&features);
    }
    if (flags & (PAIR_REPORTED | PAIR_OVERLAPPING)) {
        world->events.reported_pairs += pair->reported = (flags & PAIR_REPORTED) != 0;
        pair->overlapping = kind == PAIR_SENSOR;
    }
    if (count > 0) in = restore_contacts(refill, first, second, traits, count, in);
    refill->pair_count++;
    if (count > 0 && kind == PAIR_CONVEX) return in;
    if (!(either & PLANNED_AWAKE) && !(kind == PAIR_SENSOR && (flags & PAIR_ACTIVE))) return in;
    CachedGap gap = {.clearance = -DBL_MAX};
    if ((flags & PAIR_HAS_GAP) && !((flags & PAIR_REPORTED) && count == 0)) memcpy(&gap, gap_bytes, sizeof gap);
    pair->active_index = world->graph.active_pairs[kind].count;
    array_push(world->graph.active_pairs[kind], (ActivePair){a, b, gap.axis, index, gap.clearance});
    return in;
}

static void finish_bodies(World* world) {
    for (int32_t i = 0; i < world->saving.restore.bodies.count; i++) {
        const PlannedBody* planned = &world->saving.restore.bodies.data[i];
        Body* body = &world->bodies.records.data[planned->slot];
        body->first_edge = planned->first_edge;
        body->pair_count = planned->pair_count;
        body->colors = planned->colors;
    }
}

void pairs_restore(World* world, Section section) {
    prepare_bodies(world);
    ContactGraph* graph = &world->graph;
    Refill refill = {.world = world,
                     .pairs = graph->pairs.data,
                     .contacts = graph->contacts.data,
                     .active_contacts = graph->active_contacts.data};
    PlannedBody* bodies = world->saving.restore.bodies.data;
    const uint32_t usual[2] = {USUAL_TRAITS, USUAL_TRAITS};
    for (const uint8_t* in = section.bytes; in != NULL && in < section.bytes + section.size;) {
        CachedPair head;
        memcpy(&head, in, sizeof head);
        PlannedBody* first = &bodies[head.bodies[0]];
        PlannedBody* second = &bodies[head.bodies[1]];
        const uint32_t traits[2] = {first->traits, second->traits};
        bool is_usual = ((traits[0] ^ USUAL_TRAITS) | (traits[1] ^ USUAL_TRAITS)) == 0;
        if (is_usual && (head.flags & ~PAIR_HAS_CACHE) == USUAL_APART) {
            in = restore_pair(&refill, first, second, usual, USUAL_APART | (head.flags & PAIR_HAS_CACHE), in);
        } else if (is_usual && (head.flags & ~PAIR_REPORTED) == USUAL_TOUCHING) {
            in = restore_pair(&refill, first, second, usual, USUAL_TOUCHING | (head.flags & PAIR_REPORTED), in);
        } else {
            in = restore_pair(&refill, first, second, traits, head.flags, in);
        }
    }
    graph->pair_slots.used = refill.pair_count;
    graph->contact_slots.used = refill.contact_count;
    graph->active_contacts.count = refill.active_count;
    graph->pair_counts[PAIR_CONVEX] = refill.pair_count - graph->pair_counts[PAIR_COMPLEX] -
                                      graph->pair_counts[PAIR_SENSOR] - graph->pair_counts[PAIR_DEFORMABLE];
    finish_bodies(world);
    for (int32_t i = 0; refill.spans_islands && i < refill.contact_count; i++) {
        const Contact* contact = &refill.contacts[i];
        if (contact_links_islands(contact)) islands_join(world, contact->body_a, contact->body_b);
    }
}
