#include "world/events/events.h"

#include "world/graph/materials.h"

// In slops. Shapes that are placed flush may be this far apart by rounding, and still count as touching. With much
// more, a near miss would be reported.
// Test: api/contact-precision "placed flush report a contact".
#define TOUCHING_GAP_SLOPS 0.01F

// A ratio of lengths. An anchor this much longer than the other, as on a plane far from its origin, has too much
// rounding error to place an event's point by.
// Test: api/contact-precision "from the origin of a plane".
#define COARSE_ANCHOR 1000.0F

cn_ContactEvent pair_describe(const World* world, const Pair* pair, const int32_t leaves[2], int32_t surface_material) {
    int32_t older = world->bodies.records.data[pair->bodies[0]].id > world->bodies.records.data[pair->bodies[1]].id;
    int32_t a = pair->bodies[older];
    int32_t b = pair->bodies[1 - older];
    return (cn_ContactEvent){.a = world->bodies.records.data[a].id,
                             .b = world->bodies.records.data[b].id,
                             .material_a = collider_material(world, a, leaves[older], surface_material).material.id,
                             .material_b = collider_material(world, b, leaves[1 - older], surface_material).material.id,
                             .child_a = child_of_leaf(world, a, leaves[older]),
                             .child_b = child_of_leaf(world, b, leaves[1 - older]),
                             .sensor = pair->kind == PAIR_SENSOR};
}

cn_ContactEvent contact_describe(const World* world, const Contact* contact) {
    const int32_t leaves[2] = {contact->leaf_a, contact->leaf_b};
    cn_ContactEvent event =
        pair_describe(world, &world->graph.pairs.data[contact->pair], leaves, contact->surface_material);
    const int32_t slots[2] = {contact->body_a, contact->body_b};
    const Vec3 anchors[2] = {contact->anchor_a, contact->anchor_b};
    int32_t older = contact_is_reported_reversed(world, contact);
    // Adding zero turns -0 into 0.
    event.normal = vec3_add(older == 0 ? contact->normal : vec3_neg(contact->normal), vec3(0, 0, 0));
    event.point = position_add(world->bodies.placements.data[slots[older]].center, anchors[older]);
    if (vec3_length(anchors[older]) > COARSE_ANCHOR * vec3_length(anchors[1 - older])) {
        // The separation is the finer measure of the gap between the anchors, unless an impact has moved them.
        Position center = world->bodies.placements.data[slots[1 - older]].center;
        float gap = vec3_dot(event.normal, position_sub(position_add(center, anchors[1 - older]), event.point));
        float rounding = 4 * FLT_EPSILON * vec3_length(anchors[older]);
        gap = clamp_f(f4_least(contact->separation), gap - rounding, gap + rounding);
        event.point = position_add(center, vec3_add_scaled(anchors[1 - older], event.normal, -gap));
    }
    event.speed = contact->flags & CONTACT_EVENTS ? max_f(0, contact->approach_speed) : 0;
    event.impulse = contact->total_impulse;
    return event;
}

bool contact_is_touching(const Contact* contact, bool was_touching) {
    float gap = (was_touching ? 1 : TOUCHING_GAP_SLOPS) * contact->slop;
    return !contact->muted && (contact->total_impulse > 0 || f4_least(contact->separation) <= gap);
}

bool events_report_touch(World* world, int32_t index, const cn_ContactEvent* description) {
    Pair* pair = &world->graph.pairs.data[index];
    const cn_BodyOptions* a = &world->bodies.records.data[pair->bodies[0]].options;
    const cn_BodyOptions* b = &world->bodies.records.data[pair->bodies[1]].options;
    bool wanted = a->persisted_events || b->persisted_events || (!pair->reported && (a->events || b->events));
    if (!wanted) return true;
    int64_t capacity = (int64_t)world->events.pending.count + world->events.reported_pairs + 2;
    if (!array_reserve(&world->allocator, world->events.pending, capacity)) return false;

    cn_ContactEvent event = *description;
    event.kind = pair->reported ? CN_CONTACT_PERSISTED : CN_CONTACT_ADDED;
    array_push(world->events.pending, event);
    world->events.reported_pairs += !pair->reported;
    pair->reported = true;
    return true;
}

void events_end_touch(World* world, int32_t index) {
    Pair* pair = &world->graph.pairs.data[index];
    if (!pair->reported) return;
    pair->reported = false;
    world->events.reported_pairs--;
    cn_ContactEvent event = pair_describe(world, pair, (const int32_t[]){NONE, NONE}, NONE);
    event.kind = CN_CONTACT_REMOVED;
    array_push(world->events.pending, event);
}

// One event stands for all the contacts of a pair. It describes the one that is pressed hardest, or else the first, and
// has the sum of their impulses.
static bool report_pair(World* world, int32_t index, bool persisting) {
    const Pair* pair = &world->graph.pairs.data[index];
    const Contact* strongest = NULL;
    float impulse = 0;
    for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next) {
        const Contact* contact = &world->graph.contacts.data[i];
        if (!contact_is_touching(contact, pair->reported)) continue;
        impulse += contact->total_impulse;
        if (strongest == NULL || contact->total_impulse > strongest->total_impulse) strongest = contact;
    }
    if (strongest == NULL) {
        events_end_touch(world, index);
        return true;
    }
    if (pair->reported && !persisting) return true;
    cn_ContactEvent event = contact_describe(world, strongest);
    event.impulse = impulse;
    return events_report_touch(world, index, &event);
}

NOT_INLINED bool events_report_contacts(World* world) {
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        ActiveContact active = world->graph.active_contacts.data[i];
        if (!(active.flags & CONTACT_EVENTS)) continue;
        int32_t pair = world->graph.contacts.data[active.contact].pair;
        if (world->graph.pairs.data[pair].contact == active.contact && !report_pair(world, pair, true)) return false;
    }
    return true;
}

bool events_report_sleepers(World* world) {
    for (int32_t i = 0; i < world->broad_phase.move_buffer.count; i++) {
        int32_t slot = world->broad_phase.move_buffer.data[i];
        if (body_is_awake(world, slot) || !body_is_dynamic(world, slot)) continue;
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            const Pair* pair = &world->graph.pairs.data[pair_of_edge(edge)];
            bool heard = pair->contact == NONE ? pair->reported && pair->kind != PAIR_SENSOR
                                               : world->graph.contacts.data[pair->contact].flags & CONTACT_EVENTS;
            if (heard && !report_pair(world, pair_of_edge(edge), false)) return false;
        }
    }
    return true;
}

bool events_publish(World* world) {
    EventArray* pending = &world->events.pending;
    if (!array_renew(&world->allocator, world->events.published, pending->count) ||
        !array_renew(&world->allocator, world->work.keys, pending->count)) {
        return false;
    }
    for (int32_t i = 0; i < pending->count; i++) {
        array_push(world->work.keys, (SortEntry){sort_key(pending->data[i].a, pending->data[i].b), i, 0});
    }
    sort_entries(world->work.keys.data, world->work.keys.count);

    for (int32_t i = 0; i < pending->count; i++) {
        const cn_ContactEvent* event = &pending->data[world->work.keys.data[i].value];
        // A touch that lasts through several collision steps is still one event.
        if (event->kind == CN_CONTACT_PERSISTED && i > 0 &&
            world->work.keys.data[i].key == world->work.keys.data[i - 1].key) {
            world->events.published.data[world->events.published.count - 1].impulse += event->impulse;
        } else {
            array_push(world->events.published, *event);
        }
    }
    pending->count = 0;
    return true;
}
