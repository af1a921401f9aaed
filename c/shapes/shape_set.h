// Finds shapes by a 64-bit key, and holds a reference to each: an open-addressed table, at most half full.
#pragma once

#include "shapes/shape.h"

typedef struct ShapeEntry {
    uint64_t key;
    Shape* shape; // Null in a free place.
} ShapeEntry;

// All zero is an empty set.
typedef struct ShapeSet {
    ARRAY(ShapeEntry) entries; // The count is zero or a power of two.
    int32_t count;
} ShapeSet;

// Where the key is, or would go.
INLINE ShapeEntry* shape_set_place(const ShapeSet* set, uint64_t key) {
    uint32_t last = (uint32_t)set->entries.count - 1;
    uint32_t i = (uint32_t)(key * 0x9e3779b97f4a7c15ULL >> 32) & last;
    while (set->entries.data[i].shape != NULL && set->entries.data[i].key != key) i = (i + 1) & last;
    return &set->entries.data[i];
}

INLINE Shape* shape_set_find(const ShapeSet* set, uint64_t key) {
    return set->entries.count == 0 ? NULL : shape_set_place(set, key)->shape;
}

// A shape whose `former_hash` this is, or null. It looks at them all.
Shape* shape_set_find_former(const ShapeSet* set, uint64_t hash);

// Does nothing if the key is there. False when memory has run out.
bool shape_set_add(Allocator* allocator, ShapeSet* set, uint64_t key, const Shape* shape);

// Drops every reference. The table's memory is freed with its allocator.
void shape_set_clear(ShapeSet* set);
