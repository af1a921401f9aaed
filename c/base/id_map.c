#include "base/id_map.h"

#include <string.h>

bool id_map_reserve(Allocator* allocator, IdMap* map, int32_t count) {
    int32_t old_size = map->entries.count;
    if (count <= old_size / 2) return true;
    int64_t size = 16;
    while (size / 2 < count) size *= 2;

    IdEntry* old = memory_allocate((size_t)old_size * sizeof *old);
    bool grown = old != NULL && array_reserve(allocator, map->entries, size);
    if (grown) {
        memcpy(old, map->entries.data, (size_t)old_size * sizeof *old);
        memset(map->entries.data, 0, (size_t)size * sizeof *old);
        map->entries.count = (int32_t)size;
        for (int32_t i = 0; i < old_size; i++) {
            if (old[i].id != 0) id_map_add(map, old[i].id, old[i].slot);
        }
    }
    memory_free(old);
    return grown;
}

void id_map_remove(IdMap* map, uint32_t id) {
    IdEntry* entries = map->entries.data;
    uint32_t wrap = (uint32_t)map->entries.count - 1;
    uint32_t hole = (uint32_t)(id_map_place(map, id) - entries);
    // Later entries of the probe sequence move into the hole, unless that would put them before their home position.
    for (uint32_t i = (hole + 1) & wrap; entries[i].id != 0; i = (i + 1) & wrap) {
        uint32_t home = id_map_home(entries[i].id, map->entries.count);
        if (((i - home) & wrap) < ((i - hole) & wrap)) continue;
        entries[hole] = entries[i];
        hole = i;
    }
    entries[hole] = (IdEntry){0};
}

void id_map_clear(IdMap* map) {
    if (map->entries.count > 0) memset(map->entries.data, 0, (size_t)map->entries.count * sizeof(IdEntry));
}
