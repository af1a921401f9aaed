#pragma once

#include "world/world.h"

// False when memory ran out partway, which leaves the world good only for reading and destroying.
bool step_world(World* world, float dt, uint32_t collision_steps);
