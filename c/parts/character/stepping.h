// The hooks that run the two passes of passes.h over all characters.
#pragma once

#include "parts/kind.h"

bool characters_before_solve(World* world, PartBatch batch);
bool characters_after_solve(World* world, PartBatch batch);

// Whether a character's body is still dynamic and not a sensor. If the caller has changed that, it is an ordinary body.
INLINE bool character_body_walks(const World* world, int32_t slot) {
    return body_is_dynamic(world, slot) && !world->bodies.records.data[slot].options.sensor;
}
