#pragma once

#include "base/memory.h"

typedef struct SortEntry {
    uint64_t key;
    int32_t value;
    int32_t payload; // Carried along, and never compared.
} SortEntry;

typedef ARRAY(SortEntry) SortArray;

INLINE uint64_t sort_key(uint32_t major, uint32_t minor) {
    return (uint64_t)major << 32 | minor;
}

// Sorts by key, then by value.
void sort_entries(SortEntry* entries, int32_t count);
