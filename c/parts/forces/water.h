// Buoyancy, and the drag of water.
#pragma once

#include "parts/forces/sea.h"

// `offset` is from the field to the body's centre of mass.
void water_add_loads(World* world, const ForceField* field, const Sea* sea, int32_t slot, Vec3d offset);
