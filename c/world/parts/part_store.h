// Puts parts into the world's store and takes them out. Each body has a list of the parts that it hosts.
#pragma once

#include "world/world.h"

// The store must have space for the part, whose id must be the highest and whose data must follow all the rest.
void part_store_add(World* world, const GamePart* added);

// The part's hosts must still exist. This may move the other parts and their data.
void part_store_remove(World* world, GamePart* part);

// Adds zeros to a part's data, or cuts it short. This may move the data of all parts. False, with nothing changed, when
// memory has run out.
bool part_store_resize(World* world, GamePart* part, uint32_t size);

// Steps through the parts that a body hosts, newest first. Gives the first for a null `part`, and null after the last.
GamePart* body_next_hosted_part(const World* world, int32_t slot, const GamePart* part);
