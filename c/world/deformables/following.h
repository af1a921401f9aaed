// What a teleport does to the deformables that are attached to a body.
#pragma once

#include "world/world.h"

// Teleports a rigid body, and each deformable that is attached to it and to nothing immovable besides.
void body_teleport_with_attached(World* world, int32_t slot, Position position, Quat rotation);
