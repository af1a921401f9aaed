// The pairs of bodies that the caller has parted. Each is in a table both ways round, by the ids of its bodies, and the
// entries of one body form a list.
#pragma once

#include "world/world.h"

bool bodies_are_excluded(const World* world, int32_t slot_a, int32_t slot_b);

// Makes room for this many pairs in all. False when memory has run out.
bool exclusions_reserve(World* world, int64_t pairs);

// Must be a change. False, with nothing changed, when memory has run out. It is for the caller to refilter.
bool bodies_set_excluded(World* world, int32_t slot_a, int32_t slot_b, bool excluded);

// Before a body is destroyed.
void body_drop_exclusions(World* world, int32_t slot);

// It is for the caller to clear the links of every body.
void exclusions_clear(World* world);
