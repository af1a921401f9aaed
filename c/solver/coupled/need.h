// How badly springs would do by an island, which is what CN_SOLVER_AUTO chooses by.
#pragma once

#include "solver/batches.h"

typedef enum Need {
    NEED_NONE,
    NEED_TO_KEEP,   // Too little to change solvers for, either way.
    NEED_WHEN_CALM, // It sags or leans, which would be seen once it is at rest.
    NEED_URGENT,    // Its bodies would sink through each other.
} Need;

Need island_need(const World* world, const Batch* island);
