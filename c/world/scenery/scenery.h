// Takes bodies out of the scenery. state/gathering.h puts them in.
#pragma once

#include "world/world.h"

// Room for `extra` more bodies, so that nothing below can fail.
bool scenery_reserve(World* world, int32_t extra);

// For a slot that has just been given a body.
void scenery_add_loose(World* world, int32_t slot);

void scenery_take_out(World* world, int32_t slot);

// Whatever changes or removes a body that may be static must call this, or hashes and states would miss the change.
INLINE void body_loosen(World* world, int32_t slot) {
    if (world->scenery.standings.data[slot] == STANDING_SCENERY) scenery_take_out(world, slot);
}
