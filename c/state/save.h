#pragma once

#include "state/container.h"
#include "world/world.h"

// Writes a CN_DATA_STATE, or a CN_DATA_WORLD, which has the shapes too.
cn_Result world_save(World* world, cn_DataKind kind, cn_Buffer* buffer);

// Adds the shapes of the world's bodies to those that it keeps for its states. False when memory has run out.
bool world_keep_shapes(World* world);
