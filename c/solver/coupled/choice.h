// Which islands the coupled solver tries, and how hard. Both follow from an island's own state, and never from a clock.
#pragma once

#include "solver/batches.h"

// Marks `coupled` on those that are worth a closer look. False if there are none.
bool islands_mark_candidates(World* world);

bool island_suits_coupled(const World* world, const Batch* island);

// What one step of it may take, in products of blocks.
int64_t island_work_allowed(const Batch* island);
