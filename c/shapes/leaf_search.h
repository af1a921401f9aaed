// Searches of a compound's leaves, whether or not it is paged. Each gives the number of the next leaf, or NONE.
#pragma once

#include "geometry/tree_search.h"
#include "shapes/compound.h"

typedef struct LeafWalk {
    bool paged;
    union {
        TreeWalk walk;
        TreeSweep sweep;
        SearchStack near;
        TrieSearch pages;
    };
} LeafWalk;

// Visits the leaves whose boxes overlap a given one.
INLINE void leaf_walk_begin(LeafWalk* walk, const Compound* compound, const Box* box) {
    walk->paged = compound_is_paged(compound);
    if (walk->paged) {
        trie_search_begin(&walk->pages, compound->pages.by_place, TRIE_OVERLAP, box, vec3(0, 0, 0));
    } else {
        tree_walk_begin(&walk->walk, &compound->tree, box);
    }
}

INLINE int32_t leaf_walk_next(LeafWalk* walk) {
    return walk->paged ? pages_next(&walk->pages, 0) : tree_walk_next(&walk->walk);
}

// Visits those that a moving box meets within `limit` times its travel.
INLINE void leaf_sweep_begin(LeafWalk* walk, const Compound* compound, const Box* box, Vec3 travel) {
    walk->paged = compound_is_paged(compound);
    if (walk->paged) {
        trie_search_begin(&walk->pages, compound->pages.by_place, TRIE_SWEEP, box, travel);
    } else {
        tree_sweep_aim(&walk->sweep, box, travel);
        search_begin(&walk->sweep.stack, &compound->tree);
    }
}

INLINE int32_t leaf_sweep_next(LeafWalk* walk, float limit) {
    return walk->paged ? pages_next(&walk->pages, limit) : tree_sweep_next(&walk->sweep, limit);
}

// Visits those within `distance` of a box, which must be the same in both calls.
INLINE void leaf_near_begin(LeafWalk* walk, const Compound* compound, const Box* box) {
    walk->paged = compound_is_paged(compound);
    if (walk->paged) {
        trie_search_begin(&walk->pages, compound->pages.by_place, TRIE_NEAR, box, vec3(0, 0, 0));
    } else {
        search_begin(&walk->near, &compound->tree);
    }
}

INLINE int32_t leaf_near_next(LeafWalk* walk, const Box* box, float distance) {
    return walk->paged ? pages_next(&walk->pages, distance) : tree_near_next(&walk->near, box, distance);
}
