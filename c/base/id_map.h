// Finds the slot of a public id: an open-addressed table, at most half full. Id 0 is never stored.
#pragma once

#include "base/memory.h"

typedef struct IdEntry {
    uint32_t id;
    int32_t slot;
} IdEntry;

typedef struct IdMap {
    ARRAY(IdEntry) entries; // The count is zero or a power of two.
} IdMap;

// Fibonacci hashing, which spreads consecutive ids evenly.
INLINE uint32_t id_map_home(uint32_t id, int32_t size) {
    return (uint32_t)(((uint64_t)(id * 0x9e3779b9U) * (uint32_t)size) >> 32);
}

// Where the id is, or would go.
INLINE IdEntry* id_map_place(const IdMap* map, uint32_t id) {
    uint32_t i = id_map_home(id, map->entries.count);
    while (map->entries.data[i].id != id && map->entries.data[i].id != 0) i = (i + 1) & (map->entries.count - 1);
    return &map->entries.data[i];
}

INLINE int32_t id_map_find(const IdMap* map, uint32_t id) {
    if (map->entries.count == 0) return NONE;
    const IdEntry* entry = id_map_place(map, id);
    return entry->id == 0 ? NONE : entry->slot;
}

// Makes room for `count` ids in all.
bool id_map_reserve(Allocator* allocator, IdMap* map, int32_t count);

INLINE void id_map_add(IdMap* map, uint32_t id, int32_t slot) {
    *id_map_place(map, id) = (IdEntry){id, slot};
}

void id_map_remove(IdMap* map, uint32_t id);
void id_map_clear(IdMap* map);
