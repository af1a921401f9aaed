// Chooses the islands that the coupled solver tries, and their budgets of work. Both follow from an island's own state,
// and never from a clock.
#pragma once

#include "solver/batches.h"

// Sets `coupled` on the islands that island_suits_coupled should examine. False if there are none.
bool islands_mark_candidates(World* world);

bool island_suits_coupled(const World* world, const Batch* island);

// The budget for one step of the island, in block products.
int64_t island_work_allowed(const Batch* island);
