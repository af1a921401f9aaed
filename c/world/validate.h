#pragma once

#include "world/world.h"

// In a build with CN_VALIDATE, checks that the world's structures agree with each other, and aborts if not.
#ifdef CN_VALIDATE
void validate_world(const World* world);

// The same, and what holds only at the end of a step.
void validate_step(const World* world);

// For tests that forge saved data. It may lack a pair: those bodies then miss each other until their boxes part.
extern bool validate_allows_missing_pairs;
#else
INLINE void validate_world(const World* world) {
    (void)world;
}

INLINE void validate_step(const World* world) {
    (void)world;
}
#endif
