// Bodies that were made inside one another. Pairs among n of them would take n² room, and contacts that each push at
// the usual speed would add up to n times that speed. So a *clumped* body takes no new pair with a dynamic one, and is
// scattered instead, until contacts can do the rest.
#pragma once

#include "world/world.h"

// A body is clumped if a point inside it is inside this many others that are new to it.
#define CLUMP 4

// How clumped a body is. Any greater value is a clumped body that is to be kicked, and chooses the kick.
enum {
    UNCLUMPED,
    CLUMPED
};

// Only reads, so it can run in parallel.
int32_t body_clumping(const World* world, int32_t slot);

INLINE bool body_is_clumped(const World* world, int32_t slot) {
    return world->box_changed.data[slot] && world->clumping.data[world->bodies.data[slot].queue_index] != UNCLUMPED;
}

// After the broad phase.
void clumps_scatter(World* world);
