#pragma once

#include "world/world.h"

// Contacts and joints are warm started with the impulses of the last step. This scales those impulses when the step's
// length changes, so that the forces stay the same.
void warm_starts_follow_time_step(World* world, float dt);
