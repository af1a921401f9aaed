// What a character stands on, and the steps that it can get onto.
#pragma once

#include "parts/character/slide.h"

typedef struct GroundContact {
    cn_GroundState state;
    Touch touch;
    Vec3 normal; // Of the surface, where the touch is on its edge.
    uint32_t material;
} GroundContact;

#define NO_GROUND_CONTACT ((GroundContact){.state = CN_GROUND_STATE_IN_AIR, .touch = {.slot = NONE}})

// Looks at most `reach` below a place, and brings it down to any ground that it can stand on.
GroundContact ground_contact_find(const Mover* mover, Vec3* at, float reach);

// For a walk to `target` that `slide` has cut short: goes up, forward and down instead. If that gets farther along
// `forward`, onto ground that is at most a step above `level`, it replaces the slide.
GroundContact ground_contact_climb(const Mover* mover, Vec3 target, Vec3 forward, float level, Slide* slide);

// The velocity of the ground, and the part of it that is its material's.
Vec3 ground_contact_velocity(const Mover* mover, const GroundContact* ground_contact, Vec3* surface_velocity);

// Writes what the caller can read of it, for a character at a place.
void ground_contact_note(const Mover* mover, const GroundContact* ground_contact, Vec3 at, cn_Character* character);
