// Game parts as the world holds them: it knows none of their kinds. c/parts gives them behaviour.
#pragma once

#include "base/memory.h"
#include "include/cairn/parts.h"

// The bodies or joints that a part made.
typedef struct IdRange {
    uint32_t first, count;
} IdRange;

// Saved data holds this as it is.
typedef struct PartHeader {
    cn_PartId id;
    uint32_t kind;
    uint32_t enabled;
    uint32_t size; // Of its data, in bytes: a multiple of 8.
    double tag;
    cn_BodyId hosts[2]; // Zero or live. A part that made bodies is hosted only by those bodies.
    IdRange bodies, joints;
} PartHeader;

_Static_assert(sizeof(PartHeader) == 48, "the stored form is fixed, and has no padding");

// A part's neighbours in the list of one of its hosts, or zero.
typedef struct HostLink {
    cn_PartId next, previous;
} HostLink;

typedef struct GamePart {
    PartHeader head;
    double token;
    int32_t start; // Of its data, in words.
    HostLink links[2];
    bool gone;
} GamePart;

// Parts and their data, both in the order of ids. A part that is removed leaves a gap, and the gaps are closed once
// they are over half of the data.
typedef struct PartStore {
    ARRAY(GamePart) list;
    ARRAY(uint64_t) words;
    int32_t gaps, gap_words;
} PartStore;

// The enabled parts, by kind.
typedef struct PartBatches {
    IndexArray indices;
    int32_t ends[CN_PART_KIND_COUNT];
    void* kept[CN_PART_KIND_COUNT]; // What each kind keeps in the scratch across a solve.
    float most_reach;               // No enabled part reaches farther beyond its hosts.
    bool current;
    bool scopes_current; // The shadow's index of the parts' scopes is still true of these batches.
} PartBatches;

// Steps through all parts. Gives the first for a null `part`, and null after the last.
INLINE GamePart* part_store_next(const PartStore* store, const GamePart* part) {
    for (int32_t i = part == NULL ? 0 : (int32_t)(part - store->list.data) + 1; i < store->list.count; i++) {
        if (!store->list.data[i].gone) return &store->list.data[i];
    }
    return NULL;
}

INLINE int32_t part_store_count(const PartStore* store) {
    return store->list.count - store->gaps;
}

INLINE bool id_range_has(IdRange range, uint32_t id) {
    return id - range.first < range.count;
}

INLINE void* part_store_data(const PartStore* store, const GamePart* part) {
    return store->words.data + part->start;
}

// Null if no part has this id.
INLINE GamePart* part_store_find(const PartStore* store, cn_PartId id) {
    for (int32_t low = 0, high = store->list.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        GamePart* part = &store->list.data[middle];
        if (part->head.id == id) return part->gone ? NULL : part;
        if (part->head.id < id) low = middle + 1;
        if (part->head.id > id) high = middle;
    }
    return NULL;
}
