// Contact recycling, Erin Catto's invention for Box3D: while the bodies stay near the poses at which the points were
// found, keep the points and update only their separations.
#pragma once

#include "world/world.h"

// Returns a bit for each contact that has drifted too far, and is left as it was. A contact may be given twice.
uint32_t contacts_recycle(const World* world, Contact* const contacts[LANES]);
