// The world's scratch, as working room for the solvers.
#pragma once

#include "world/world.h"

// One of `count` equal parts.
INLINE Room scratch_room(const World* world, int32_t index, int32_t count) {
    int64_t lines = (int64_t)world->scratch.capacity * (int64_t)sizeof(Contact) / CACHE_LINE / count;
    return (Room){lines == 0 ? NULL : (CacheLine*)world->scratch.data + index * lines, lines, 0};
}

INLINE bool scratch_grow(World* world, int64_t lines) {
    return array_renew(&world->allocator, world->scratch, lines * CACHE_LINE / (int64_t)sizeof(Contact) + 1);
}

// Lifts the fences between its arrays.
INLINE void scratch_release(const World* world) {
    ALLOW_BYTES(world->scratch.data, (size_t)world->scratch.capacity * sizeof(Contact));
    (void)world;
}
