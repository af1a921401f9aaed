// A round field that touched only at its vertices would roll as a polyhedron does, and lose speed at each of them.
#pragma once

#include "collide/sdf_patches.h"

// Replaces the touches around each smooth low point by that point, and those along a smooth ridge by its two ends.
void touches_round(Touches* touches);
