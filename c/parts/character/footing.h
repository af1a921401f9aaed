// What a character stands on, and the steps that it can get onto.
#pragma once

#include "parts/character/slide.h"

typedef struct Footing {
    cn_GroundState state;
    Touch touch;
    Vec3 normal; // Of the surface, where the touch is on its edge.
    uint32_t material;
} Footing;

#define NO_FOOTING ((Footing){.state = CN_GROUND_STATE_IN_AIR, .touch = {.slot = NONE}})

// Looks at most `reach` below a place, and brings it down to any ground that it can stand on.
Footing footing_find(const Mover* mover, Vec3* at, float reach);

// For a walk to `target` that `slide` has cut short: goes up, forward and down instead. If that gets farther along
// `forward`, onto ground that is at most a step above `level`, it replaces the slide.
Footing footing_climb(const Mover* mover, Vec3 target, Vec3 forward, float level, Slide* slide);

// The velocity of the ground, and the part of it that is its material's.
Vec3 footing_velocity(const Mover* mover, const Footing* footing, Vec3* surface_velocity);

// Writes what the caller can read of it, for a character at a place.
void footing_note(const Mover* mover, const Footing* footing, Vec3 at, cn_Character* character);
