// Islands persist from step to step, and are what sleeps, is dealt into batches and is given to a solver. Contacts and
// joints merge them at once; they are split lazily, when that might let a piece sleep. Nothing here allocates.
#pragma once

#include "world/world.h"

// Gives a body an awake island of its own.
void island_create(World* world, int32_t slot);

// For a restore: puts a body in the island of the body `first`, or in a new island if it is `first` itself. All the
// bodies of an island must be given the same `awake`.
void island_restore(World* world, int32_t slot, int32_t first, bool awake, bool may_split);

// Takes a body out of its island and off the awake list.
void island_leave(World* world, int32_t slot);

// Joins the islands of two awake dynamic bodies.
void islands_merge(World* world, int32_t slot_a, int32_t slot_b);

// As islands_merge, for any two dynamic bodies. It wakes them unless they are in one island already.
void islands_join(World* world, int32_t slot_a, int32_t slot_b);

// Replaces an awake island by its connected pieces, if it may have split. Islands before it in the list stay put.
void island_split(World* world, int32_t island);

// Wakes the body's island if it sleeps, and starts the body's quiet time anew. A body with no island is left alone.
void body_wake(World* world, int32_t slot);

// Stops an awake island's bodies and puts it to sleep. The last awake island takes its place in the list.
void island_sleep(World* world, int32_t island);
