// Getting out of a wall.
#pragma once

#include "parts/character/mover.h"

// The free place that a capsule should go to. It is `at` itself if that is free, or if there is none near.
Vec3 escape_from(const Mover* mover, Vec3 at);
