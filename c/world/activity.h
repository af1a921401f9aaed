// The lists of what is awake, which are all that a step walks. Nothing here allocates.
#pragma once

#include "world/world.h"

// Puts a pair in the list that its bodies now call for, or in none. A contact is active while it has an awake dynamic
// body; a pair without one is watched while either body is awake.
void pair_update_activity(World* world, int32_t index);

// Takes a pair off whichever list it is on.
void pair_deactivate(World* world, int32_t index);

// Has a watched pair tested at the next step, whatever gap it had.
void pair_forget_gap(World* world, int32_t index);

// These leave the body's pairs alone.
void awake_list_add(World* world, int32_t slot);
void awake_list_remove(World* world, int32_t slot);

void body_update_pair_activity(World* world, int32_t slot);

INLINE ActiveContact active_entry(int32_t index, const Contact* contact) {
    return (ActiveContact){index, contact->color, contact->point_count, contact->flags, 0};
}
