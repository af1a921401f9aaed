// Moves a character that is stuck inside the level to a free place.
#pragma once

#include "parts/character/mover.h"

// Returns a free place for the capsule near `at`. Returns `at` itself if that is free, or if no free place is near.
Vec3 escape_from(const Mover* mover, Vec3 at);
