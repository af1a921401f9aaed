// The accuracy of the coupled solver. Its tolerances are shares of the *fall speed*: the speed that the usual gravity
// adds in one step.
#pragma once

#include "world/tolerances.h"

// A share of the fall speed. A smaller error counts as rounding. With a looser bound, resting stacks would creep.
// Test: physics/coupled-rest "holds its height for a minute".
#define EXACT_SHARE 1e-5F

// A share of the fall speed. If all of an island's bodies are slower than this, they start the step from rest.
// Otherwise leftover speeds would keep the island from ever stopping exactly.
// Test: physics/coupled-rest "stop dead".
#define STILL_SHARE 1e-4F

// A share of the sum of the impulses on a body. Impulses are stored as floats, so they are out of balance by this much.
// Without this allowance, a light body under a heavy load would never count as balanced.
// Test: physics/coupled-rest "on one 1,000 times lighter rests on it".
#define LOAD_ROUNDING 5e-7F

INLINE float world_fall_speed(const World* world) {
    return USUAL_GRAVITY * speed_unit(world) * world->dt;
}
