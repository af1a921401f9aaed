// Islands persist from step to step, and are what sleeps, is dealt into batches and is given to a solver. Contacts and
// joints merge them at once; small ones are split at once too, and others lazily. Nothing here allocates.
#pragma once

#include "world/world.h"

// In bodies. An island up to this size is *prompt*: it is split, and tried by the coupled solver, in any step that
// calls for it. So its motion depends on neither the tick nor what it once touched, and a small stack does not sink or
// topple while it waits. Larger ones take turns by the tick, since they would pay dearly in every step.
// Test: physics/thing-states "goes on to the bit, restored one by one".
#define PROMPT_BODIES 128

INLINE bool body_is_in_prompt_island(const World* world, int32_t slot) {
    return world->islands.records.data[world->islands.of_body.data[slot]].body_count <= PROMPT_BODIES;
}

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

// As island_split, for every awake island of up to `most_bodies`.
void islands_split_awake(World* world, int32_t most_bodies);

// Wakes the body's island if it sleeps, and starts the body's quiet time anew. A body with no island is left alone.
void body_wake(World* world, int32_t slot);

// As body_wake, but every body keeps its quiet time.
void body_wake_quietly(World* world, int32_t slot);

// Stops an awake island's bodies and puts it to sleep. The last awake island takes its place in the list.
void island_sleep(World* world, int32_t island);
