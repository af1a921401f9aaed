// What a character stands on, and the steps that it can get onto.
#pragma once

#include "parts/character/slide.h"

typedef struct GroundContact {
    cn_GroundState state;
    MoverTouch touch;
    Vec3 normal; // The surface's normal, which differs from the touch's at an edge.
    uint32_t material;
} GroundContact;

#define NO_GROUND_CONTACT ((GroundContact){.state = CN_GROUND_STATE_IN_AIR, .touch = {.slot = NONE}})

// Looks for ground at most `reach` below `*at`. If the character can stand there, lowers `*at` onto that ground.
GroundContact ground_contact_find(const Mover* mover, Vec3* at, float reach);

// Tries to step up when `slide` has cut short a walk to `target`, by going up, forward and down. If this gets farther
// along `forward`, onto ground at most a step above the height `level`, the result replaces `slide`.
GroundContact ground_contact_climb(const Mover* mover, Vec3 target, Vec3 forward, float level, Slide* slide);

// Returns the ground's velocity at the touch. That includes its material's surface velocity, which is also given alone.
Vec3 ground_contact_velocity(const Mover* mover, const GroundContact* ground_contact, Vec3* surface_velocity);

// Copies the ground contact into the `ground` members of a character whose capsule is at `at`, in its own
// axes.
void ground_contact_store(const Mover* mover, const GroundContact* ground_contact, Vec3 at, cn_Character* character);
