// A body's contacts are found for its own travel. One that is struck and driven along within the step would have none
// with what lies ahead of it, and the striker would press it into that. Such a body is *shoved*: it is collided again
// as if it already kept ahead of the striker, and may shove others in turn. That only adds contacts, and moves nothing.
#pragma once

#include "world/world.h"

// After the narrow phase, with an empty move buffer. False when memory has run out.
bool shoves_collide(World* world);
