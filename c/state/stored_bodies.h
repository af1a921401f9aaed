// Writes the records of bodies.
#pragma once

#include "state/stored_world.h"

// Writes the options, records and caches of the bodies in the world's keys, and gives the count of the options.
// `body_places` must have room for every slot and every island.
int32_t bodies_write(World* world, Writer* writer);

// Of all that a state holds of a body that is in no island.
uint64_t body_digest(const World* world, int32_t slot);

// Adds the shapes of the bodies in the keys to those that the world keeps for its states. False when memory has run
// out.
bool bodies_keep_shapes(World* world);
