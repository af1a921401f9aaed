// How exact the coupled solver is. Speeds are in shares of the *fall*: what the usual gravity adds in one step.
#pragma once

#include "world/tolerances.h"

// A smaller error is rounding.
#define EXACT_SHARE 1e-5F

// Bodies that are all slower than this start from rest, which can then be exact.
#define STILL_SHARE 1e-4F

// Stored impulses are floats, so a body's are out of balance by this share of their sum.
#define LOAD_ROUNDING 5e-7F

INLINE float world_fall(const World* world) {
    return USUAL_GRAVITY * speed_unit(world) * world->dt;
}
