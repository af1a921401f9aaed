// Keeps the scenery up to date, and lists the bodies that a save or a restore has to deal with.
#pragma once

#include "world/world.h"

// Moves the loose bodies that have come to rest into the scenery, and drops freed slots from the list. If memory runs
// out, it leaves some loose and gives false.
bool scenery_gather(World* world);

// A list is in the world's keys, with each body's id and slot. `body_places` must have room for every slot.

// Starts a list with every body, or with only the loose ones.
void bodies_list(World* world, bool all);

void bodies_list_block(World* world, const SceneryBlock* block);

// Adds the scenery that pairs, joints, exclusions and parts refer to.
void bodies_list_linked(World* world);

// Lists the bodies that a restore removes unless its state has them, and gives their count. With `passing`, that leaves
// out the blocks that the state has too, which are all unless it `differs`, and linked scenery follows. Their places
// become NONE.
int32_t bodies_list_replaced(World* world, bool passing, bool differs);

// Sorts entries that are likely to be in order already.
void sort_if_needed(SortArray* entries);
