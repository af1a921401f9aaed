// Joints can hold two bodies inside each other. An exact solve of both has no answer, and its attempts would throw the
// bodies about. The soft solver's contacts yield to joints, so it takes such an island.
#pragma once

#include "base/arena.h"
#include "solver/batches.h"

// Whether two bodies that joints connect overlap. Also true if the arena is too small.
bool island_contradicts_itself(World* world, const Batch* island, Arena* arena);
