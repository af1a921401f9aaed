// A character's legs push off the ground with no reaction. On ground that the character itself holds up, it could so
// walk and jump its way across the sky.
#pragma once

#include "parts/character/mover.h"

// Whether a body is one that the character holds by a grab, or is held up only by such bodies.
bool mover_carries(const Mover* mover, int32_t slot);
