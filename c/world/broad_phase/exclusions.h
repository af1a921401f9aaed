// The pairs of bodies that the caller has told not to collide. Each is in a hash table both ways round, keyed by the
// ids of its bodies, and the entries of one body form a list.
#pragma once

#include "world/world.h"

bool bodies_are_excluded(const World* world, int32_t slot_a, int32_t slot_b);

// Reserves space for this many pairs in all. False when memory has run out.
bool exclusions_reserve(World* world, int64_t pairs);

// `excluded` must differ from the present setting, and the caller must refilter the bodies. False, with nothing
// changed, when memory has run out.
bool bodies_set_excluded(World* world, int32_t slot_a, int32_t slot_b, bool excluded);

// Excludes a body that has just been made from all that another is excluded from. False when memory has run out.
bool body_copy_exclusions(World* world, int32_t from, int32_t to);

// Removes all of a body's exclusions, before it is destroyed.
void body_drop_exclusions(World* world, int32_t slot);

// Empties the table. The caller must clear `first_excluded` in every body.
void exclusions_clear(World* world);
