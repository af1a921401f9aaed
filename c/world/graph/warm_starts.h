#pragma once

#include "world/world.h"

// Contacts and joints start a step with the impulses of the last. This keeps their forces when the step's length
// changes.
void warm_starts_follow_time_step(World* world, float dt);
