// Bodies that were made inside one another. Pairs among n of them would take n² memory, and contacts that each push at
// the usual speed would add up to n times that speed. So *clumped* bodies take no new pairs with each other. They
// *depenetrate* instead, which changes their positions and adds nothing to their velocities, until contacts can do the
// rest. They collide with every other body as usual. Bodies that joints connect move as one *assembly*.
#pragma once

#include "world/world.h"

// In bodies. A body is clumped if a point inside it is inside this many others that are new to it, and stays so until
// it is no longer crowded. With more, their contacts together would throw it out.
// Test: physics/overlap "part slowly with their momentum kept".
#define CLUMP 4

// Only reads, so it can run in parallel.
bool body_is_in_clump(const World* world, int32_t slot);

// Starts the depenetration of each body in the move buffer that `clumping` marks, and of all that is joined to it.
void clumps_begin(World* world);

// Before the broad phase: moves each clumped body, or ends its depenetration.
void clumps_depenetrate(World* world);

// Lists in `body_stack` the dynamic bodies that are not clumped, and may be near one that is.
void clumps_list_neighbors(World* world);
