// How much of a force a body takes.
#pragma once

#include "include/cairn/forces.h"
#include "math/vector_double.h"
#include "world/world.h"

// 1, its mass or its silhouette along a direction of any length, as a cn_Per says.
double body_exposure(const World* world, int32_t slot, uint32_t per, Vec3d direction);
