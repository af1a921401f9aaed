// Contact events. They gather in `pending_events`, from a step and from the calls before it, and are published
// together.
#pragma once

#include "world/world.h"

// Reports that a pair no longer touches, if it was reported to. Never allocates.
void events_end_touch(World* world, int32_t index);

// After a solve: reports the contacts that began, went on or ceased to touch. False when memory has run out.
bool events_note_contacts(World* world);

// At the end of a step. False when memory has run out.
bool events_publish(World* world);
