// How much an island needs the coupled solver, judged by how far the soft solver's springs would sag. CN_SOLVER_AUTO
// chooses by this.
#pragma once

#include "solver/batches.h"

typedef enum Need {
    NEED_NONE,
    NEED_TO_KEEP,   // Too little to change solvers for, so the island keeps the one that it has.
    NEED_WHEN_CALM, // It sags or leans, which would be seen once it is at rest.
    NEED_URGENT,    // Its bodies would sink through each other.
} Need;

Need island_need(const World* world, const Batch* island);
