#pragma once

#include "state/container.h"
#include "world/world.h"

typedef enum SaveFlags {
    SAVE_SHAPES = 1,  // It writes a CN_DATA_WORLD, and otherwise a CN_DATA_STATE.
    SAVE_KEEPING = 2, // The world keeps the shapes of the bodies that are written.
    SAVE_AGAIN = 4,   // The buffer is empty, or has a state of this world whose blocks may stay.
} SaveFlags;

// Leaves what it has written in the spans of the world's scenery, if the state has blocks.
cn_Result world_save(World* world, uint32_t flags, cn_Buffer* buffer);
