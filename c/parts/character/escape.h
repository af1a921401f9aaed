// Moves a character that is stuck inside the level, or under a moving body, to a free place.
#pragma once

#include "parts/character/slide.h"

// Returns a free place for the capsule near `at`. Returns `at` itself if that is free, or if no free place is near.
Vec3 escape_from(const Mover* mover, Vec3 at);

// Whether the move from `at` to `target` brings the capsule's middle through the back of a one-sided triangle, with
// room in front of it. If so, the slide ends there.
bool escape_through_back(const Mover* mover, Vec3 at, Vec3 target, Slide* slide);

// Returns the shortest level way out from under a body that the level does not bar, or zero if none is near. The mover
// must be pinched.
Vec3 escape_way_aside(const Mover* mover, Vec3 at, int32_t slot);

// Slides along a way of any length, and returns where that ends.
Vec3 escape_along(const Mover* mover, Vec3 at, Vec3 way);
