#pragma once

#include "world/world.h"

// In a build with CN_VALIDATE, checks that the world's structures agree with each other, and aborts if not.
#ifdef CN_VALIDATE
void validate_world(const World* world);
#else
INLINE void validate_world(const World* world) {
    (void)world;
}
#endif
