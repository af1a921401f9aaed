// Contact events. Those of a step, and of the calls before it, gather in `events.pending` and are published together.
#pragma once

#include "world/world.h"

// Whether reports name the bodies of a contact the other way round, since they put the older first.
INLINE bool contact_is_reported_reversed(const World* world, const Contact* contact) {
    return world->bodies.records.data[contact->body_a].id > world->bodies.records.data[contact->body_b].id;
}

// Orders reports of contacts by body_pair_key, and then within their pair. The entry's payload is the contact.
INLINE SortEntry contact_report_entry(const World* world, int32_t index) {
    const Contact* contact = &world->graph.contacts.data[index];
    return (SortEntry){body_pair_key(world, contact->body_a, contact->body_b), contact->order, index};
}

// An event with only its bodies, children and materials filled in. The leaves are by the pair's sides.
cn_ContactEvent pair_describe(const World* world, const Pair* pair, const int32_t leaves[2], int32_t surface_material);

// An event with all but its kind filled in.
cn_ContactEvent contact_describe(const World* world, const Contact* contact);

// Touching starts with an impulse or an overlap, and lasts until there is neither an impulse nor a gap within a slop.
bool contact_is_touching(const Contact* contact, bool was_touching);

// Reports that a pair begins or continues to touch, if either body asks. False when memory has run out.
bool events_report_touch(World* world, int32_t index, const cn_ContactEvent* description);

// Reports that a pair no longer touches, if its touch was reported. Never allocates.
void events_end_touch(World* world, int32_t index);

// After a solve: reports the contacts that began, went on or ceased to touch. False when memory has run out.
bool events_report_contacts(World* world);

// After collision: reports the touches that began or ended for sleeping bodies in the move buffer. A thing that arrives
// asleep is among those, and no solve will see its contacts. False when memory has run out.
bool events_report_sleepers(World* world);

// At the end of a step: sorts the pending events by body ids, and publishes them. False when memory has run out.
bool events_publish(World* world);
