#pragma once

#include "world/world.h"

// Contacts and joints start a step with the impulses of the last. This keeps their forces when the step's length
// changes.
void impulses_follow_time_step(World* world, float dt);
