// The cache of pairs: each with its gap and its contacts, ordered by its side A. No link is stored. They are made
// anew, so no bytes can give a world a structure that it could not have.
#pragma once

#include "state/stored_world.h"

// `places` gives each slot's place among the bodies, which are the values of `order`.
void pairs_write(const World* world, const SortArray* order, const int32_t* places, Writer* writer);

// Checks the section against the world's restore plan, and reserves room for it.
cn_Result pairs_plan(World* world, Section section);

// Into a world that has its bodies and joints, and no pairs.
void pairs_restore(World* world, Section section);
