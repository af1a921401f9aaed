// Contact events. Those of a step, and of the calls before it, gather in `events.pending` and are published together.
#pragma once

#include "world/world.h"

// An event with only its bodies, children and materials filled in.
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

// At the end of a step: sorts the pending events by body ids, and publishes them. False when memory has run out.
bool events_publish(World* world);
