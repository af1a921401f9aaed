#pragma once

#include "base/memory.h"

typedef struct SortEntry {
    uint64_t key;
    int32_t value;
    int32_t kind;
} SortEntry;

typedef ARRAY(SortEntry) SortArray;

INLINE uint64_t sort_key(uint32_t major, uint32_t minor) {
    return (uint64_t)major << 32 | minor;
}

// Sorts by key, keeping the order of equals. `spare` is working room for as many entries.
void sort_with_room(SortArray* entries, SortEntry* spare);

// The same, making the room. False if it could not.
bool sort_entries(Allocator* allocator, SortArray* entries, SortArray* spare);
