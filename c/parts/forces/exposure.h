// How much of a force a body takes.
#pragma once

#include "include/cairn/forces.h"
#include "math/vector_double.h"
#include "world/world.h"

// Returns 1, the body's mass, or the area of its silhouette along `direction`, as the cn_Per `per` selects. The
// direction may have any length.
double body_exposure(const World* world, int32_t slot, uint32_t per, Vec3d direction);
