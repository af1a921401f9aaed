// What the broad phase keeps: a box for each body, in the tree of its motion type, and the pairs that may not collide.
#pragma once

#include "geometry/tree.h"
#include "world/bodies/records.h"

// In bodies. Trees that have had this many insertions are slow to search, so they are rebuilt at once.
// Benchmark: churn.
#define MANY_INSERTIONS 32

// A body in the broad phase.
typedef struct Proxy {
    Box box;    // Padded, so that it seldom changes.
    Box paired; // The box when pairs were last found. Bodies whose paired boxes overlap have been considered already.
} Proxy;

typedef struct BroadPhase {
    ARRAY(Proxy) proxies;       // By slot.
    ARRAY(uint8_t) box_changed; // By slot: whether the body is in the move buffer.
    IndexArray move_buffer;     // Bodies whose boxes changed since pairs were last found.
    Tree trees[MOTION_COUNT];
    int32_t inserted;               // Bodies put into trees since these were last rebuilt.
    int32_t searches[MOTION_COUNT]; // Counts the queries of each tree toward a rebuild: see query/search.c.
    float fall_margin;              // The least margin, for what gravity adds in a step: see FALL_MARGIN.
} BroadPhase;

// One of the two entries for a pair of bodies that do not collide: see exclusions.h.
typedef struct Exclusion {
    cn_BodyId body, other;    // `body` is zero in a free entry.
    cn_BodyId next, previous; // The `other` of the entries beside this one in the body's list, or zero.
} Exclusion;

typedef struct ExclusionTable {
    ARRAY(Exclusion) entries; // The count is zero or a power of two.
    int32_t pair_count;
} ExclusionTable;
