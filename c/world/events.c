#include "world/events.h"

// Shapes placed flush may be this many slops apart by rounding, and still count as having met.
#define FLUSH_SLOPS 0.01F

static cn_ContactEvent* push_event(World* world, const Pair* pair, cn_ContactKind kind) {
    const Body* a = &world->bodies.data[pair->bodies[0]];
    const Body* b = &world->bodies.data[pair->bodies[1]];
    array_push(world->pending_events, (cn_ContactEvent){.kind = kind,
                                                        .a = a->id,
                                                        .b = b->id,
                                                        .material_a = a->options.material.id,
                                                        .material_b = b->options.material.id});
    return &world->pending_events.data[world->pending_events.count - 1];
}

void events_end_touch(World* world, int32_t index) {
    Pair* pair = &world->pairs.data[index];
    if (!pair->reported) return;
    pair->reported = false;
    world->reported_pairs--;
    push_event(world, pair, CN_CONTACT_REMOVED);
}

// Touching starts with an impulse or an overlap, and lasts until there is neither an impulse nor a gap within a slop.
static bool note_contact(World* world, const Contact* contact) {
    Pair* pair = &world->pairs.data[contact->pair];
    float touching_gap = (pair->reported ? 1 : FLUSH_SLOPS) * contact->slop;
    if (!(contact->total_impulse > 0 || contact->final_separation <= touching_gap)) {
        events_end_touch(world, contact->pair);
        return true;
    }
    const cn_BodyOptions* a = &world->bodies.data[contact->body_a].options;
    const cn_BodyOptions* b = &world->bodies.data[contact->body_b].options;
    bool wanted = a->persisted_events || b->persisted_events || (!pair->reported && (a->events || b->events));
    if (!wanted) return true;
    int64_t room = (int64_t)world->pending_events.count + world->reported_pairs + 2;
    if (!array_reserve(&world->allocator, world->pending_events, room)) return false;

    cn_ContactEvent* event = push_event(world, pair, pair->reported ? CN_CONTACT_PERSISTED : CN_CONTACT_ADDED);
    event->point = position_add(world->placements.data[contact->body_a].center, contact->anchor_a);
    event->normal = vec3_add(contact->normal, vec3(0, 0, 0)); // Adding zero turns -0 into 0.
    event->speed = max_f(0, contact->approach_speed);
    event->impulse = contact->total_impulse;
    world->reported_pairs += !pair->reported;
    pair->reported = true;
    return true;
}

bool events_note_contacts(World* world) {
    for (int32_t i = 0; i < world->active_contacts.count; i++) {
        ActiveContact active = world->active_contacts.data[i];
        if ((active.flags & CONTACT_EVENTS) && !note_contact(world, &world->contacts.data[active.contact]))
            return false;
    }
    return true;
}

bool events_publish(World* world) {
    EventArray* pending = &world->pending_events;
    if (!array_renew(&world->allocator, world->events, pending->count) ||
        !array_renew(&world->allocator, world->keys, pending->count)) {
        return false;
    }
    for (int32_t i = 0; i < pending->count; i++) {
        array_push(world->keys, (SortEntry){sort_key(pending->data[i].a, pending->data[i].b), i, 0});
    }
    sort_entries(world->keys.data, world->keys.count);

    for (int32_t i = 0; i < pending->count; i++) {
        const cn_ContactEvent* event = &pending->data[world->keys.data[i].value];
        // A touch that lasts through several collision steps is still one event.
        if (event->kind == CN_CONTACT_PERSISTED && i > 0 && world->keys.data[i].key == world->keys.data[i - 1].key) {
            world->events.data[world->events.count - 1].impulse += event->impulse;
        } else {
            array_push(world->events, *event);
        }
    }
    pending->count = 0;
    return true;
}
