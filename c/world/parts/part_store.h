// Puts parts into the world's store and takes them out. The *guests* of a body are the parts that it is a host of.
#pragma once

#include "world/world.h"

// The store must have room for it, and its id must be the highest. Its data comes after all the rest.
void part_store_add(World* world, const GamePart* added);

// While its hosts still live. It may move the other parts and their data.
void part_store_remove(World* world, GamePart* part);

// The first for a null `guest`, and null after the last. The newest comes first.
GamePart* body_next_guest(const World* world, int32_t slot, const GamePart* guest);
