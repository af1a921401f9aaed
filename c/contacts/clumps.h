// Bodies that were made inside one another. Pairs among n of them would take n² room, and contacts that each push at
// the usual speed would add up to n times that speed. So *clumped* bodies take no new pairs with each other. They drift
// apart instead, which changes their positions and adds nothing to their velocities, until contacts can do the rest.
// They meet every other body as usual.
#pragma once

#include "world/world.h"

// A body is clumped if a point inside it is inside this many others that are new to it, and stays so until it has room.
#define CLUMP 4

// Only reads, so it can run in parallel.
bool body_is_in_clump(const World* world, int32_t slot);

// Gives a drift to each of the shifted bodies that `clumping` marks, and to all that is joined to it.
void clumps_begin(World* world);

// Before the broad phase: moves each clumped body, or ends its drift.
void clumps_depenetrate(World* world);

// Lists in `body_stack` the dynamic bodies that are not clumped, and may be near one that is.
void clumps_list_neighbors(World* world);
