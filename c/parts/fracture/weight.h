// Finds where a static body of bonded cells gives way under its own weight.
#pragma once

#include "parts/fracture/bonds.h"

// Sets the flags of the cells that come loose. A bond bears the force `strength`. The pieces must have their touches,
// and know which fragments are loose and which supported. False when memory has run out.
bool weight_loosen(const World* world, int32_t slot, float strength, Pieces* pieces, bool* loose);
