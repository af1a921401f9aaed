// The scenery is the static bodies that are at rest in their tree. Their hashes are remembered, so that hashing, saving
// and restoring can pass over them. Every other body is loose. Which are which has no part in any result.
#pragma once

#include "base/id_map.h"
#include "base/sort.h"
#include "include/cairn/saved_data.h"

#define BLOCK_IDS 64

// The scenery of one range of ids. There is no block without members.
typedef struct SceneryBlock {
    uint64_t members; // A bit for each id.
    uint64_t digest;  // The sum of theirs.
    uint32_t key;     // See block_key.
    cn_Span span;     // Where the state at hand has an equal block. Empty if it has none.
} SceneryBlock;

// What one body adds to the sums.
typedef struct SceneryShare {
    uint64_t hash;   // To the world's hash.
    uint64_t digest; // Of every bit that a state holds of it.
} SceneryShare;

typedef enum Standing {
    STANDING_FREE,
    STANDING_LOOSE,
    STANDING_SCENERY,
} Standing;

typedef struct Scenery {
    ARRAY(uint8_t) standings;   // By slot. The count is that of the slots that have ever been used.
    ARRAY(SceneryShare) shares; // By slot.
    IndexArray loose;           // It may also have slots that have been freed since the scenery was gathered.
    ARRAY(SceneryBlock) blocks;
    IdMap block_keys;
    SceneryShare sum;
    int32_t count;

    // For the save or restore at hand.
    SortArray order;
    ARRAY(cn_Span) spans;
    bool passed; // The restore passes over the blocks that the world has too.
} Scenery;

// It is never zero, which an IdMap cannot hold.
INLINE uint32_t block_key(cn_BodyId id) {
    return id / BLOCK_IDS + 1;
}

INLINE cn_BodyId block_member(const SceneryBlock* block, int32_t bit) {
    return (block->key - 1) * BLOCK_IDS + (uint32_t)bit;
}
