#pragma once

#include "world/world.h"

// In a build with CN_VALIDATE, checks that the world's structures agree with each other, and aborts if not.
#ifdef CN_VALIDATE
void validate_world(const World* world);

// As validate_world, and also checks what holds only at the end of a step.
void validate_step(const World* world);

// Set by tests that forge saved data, which may lack a pair. Those two bodies then miss each other until their boxes
// part.
extern bool validate_allows_missing_pairs;
#else
INLINE void validate_world(const World* world) {
    (void)world;
}

INLINE void validate_step(const World* world) {
    (void)world;
}
#endif
