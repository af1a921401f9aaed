// Finds some of the world's contacts by a key, since a large compound has thousands. It is a digital search tree whose
// links lie beside the contacts, so threads can each build one without allocating. A contact can be in only one index
// at a time.
#pragma once

#include "world/world.h"

// The link that leads to the first contact of a key, or to where it would go. A root is such a link, and NONE at first.
// Multiplying by an odd number mixes the key and loses nothing of it, so no path is longer than its 64 bits.
INLINE int32_t* index_link(const World* world, int32_t* root, uint64_t key) {
    IndexLink* links = world->work.index_links.data;
    int32_t* link = root;
    for (uint64_t path = key * 0x9e3779b97f4a7c15ULL; *link != NONE && links[*link].key != key; path <<= 1)
        link = &links[*link].sides[path >> 63];
    return link;
}

// Puts a contact last among those of its key, and returns the first.
int32_t index_add(const World* world, int32_t* root, uint64_t key, int32_t contact);

// The contacts of a pair, by their two leaves.
typedef struct LeafIndex {
    int32_t root;
    int32_t next_order; // Above that of every contact.
} LeafIndex;

// The index is valid until the pair's contacts begin or end.
LeafIndex leaf_index_build(const World* world, int32_t pair);

// The first contact of two leaves, or NONE. Its link's `alike` is the next, in the order of the pair's list.
INLINE int32_t leaf_index_find(const World* world, LeafIndex index, int32_t leaf_a, int32_t leaf_b) {
    return *index_link(world, &index.root, sort_key((uint32_t)leaf_a, (uint32_t)leaf_b));
}
