// The tree that edited shapes are kept in. It never changes: an update copies the paths to what it touches, and shares
// the rest (Driscoll and others, "Making Data Structures Persistent", 1989). It is a radix tree with four children to a
// branch and no branch of one child, so its form, and every sum over it, depends on its items alone and not on the
// order in which they came. Each twig has a box, so with keys that interleave coordinates it is a bounding tree too.
#pragma once

#include <stdatomic.h>

#include "geometry/box.h"

// Two bits choose the child at each level. The low word comes first.
typedef struct TrieKey {
    uint64_t words[2];
} TrieKey;

#define TRIE_MAX_HEIGHT 64

// The numbers that a tally adds up. What they mean is up to the items.
#define TALLY_SUMS 28

typedef struct Tally {
    double sums[TALLY_SUMS];
    float inner_radius;     // The least.
    float reach;            // The greatest.
    uint32_t layers, marks; // Unions.
} Tally;

// A branch, or the head of an item.
typedef struct Twig Twig;
struct Twig {
    Box box;
    TrieKey key; // For a branch, that of any item under it.
    uint64_t hash;
    _Atomic int32_t references;
    int32_t shift; // Where a branch's two bits are in a key. NONE for an item.
    int32_t count; // Of the parts of its items.
    size_t bytes;  // With all that is under it.
    Tally tally;
    Twig* children[LANES];
    // For an item: a box for each of its parts, and what drops the references that it holds, which may be null.
    const Box* boxes;
    void (*destroy)(Twig* item);
};

// An item of `bytes` in all, with an empty head and one reference. Null when memory has run out.
Twig* twig_create(size_t bytes, TrieKey key);

// Both pass over null.
Twig* twig_retain(const Twig* twig);
void twig_release(Twig* twig);

INLINE TrieKey trie_key(uint64_t number) {
    return (TrieKey){{number, 0}};
}

// Interleaves the bits of three coordinates, each for as long as it is below its count (Morton, 1966).
uint32_t trie_interleave(const int32_t at[3], const int32_t counts[3]);
void trie_separate(uint32_t number, const int32_t counts[3], int32_t at[3]);

// The item whose key is `number`, or null.
const Twig* trie_find(const Twig* root, uint64_t number);

// The item with the nth part, in the order of keys. `n` becomes the part's place in the item.
const Twig* trie_nth(const Twig* root, int32_t* n);

typedef struct TrieUpdate {
    TrieKey key;
    Twig* item; // Null removes the key.
} TrieUpdate;

// Updates that are being gathered. All zero is none.
typedef struct TrieUpdates {
    Allocator allocator;
    ARRAY(TrieUpdate) list;
    bool failed; // Memory has run out.
} TrieUpdates;

// Takes over the item's reference. A key may get only one item, which counts over any removal of it.
void trie_note(TrieUpdates* updates, TrieKey key, Twig* item);

// Gives a new reference to the updated tree, which is null if that is empty or `failed` is set, and frees the updates.
Twig* trie_apply(const Twig* root, TrieUpdates* updates);

// Visits the items that differ between two trees, in the order of keys. One of the two may be null.
typedef void TrieVisitor(void* context, const Twig* before, const Twig* after);
void trie_compare(const Twig* before, const Twig* after, TrieVisitor* visit, void* context);

typedef enum TrieQuery {
    TRIE_OVERLAP, // The parts that overlap the box. The limit means nothing.
    TRIE_SWEEP,   // Those that it meets within `limit` times its travel.
    TRIE_NEAR,    // Those within `limit` of it.
} TrieQuery;

// Visits the parts of items, roughly the nearest first.
typedef struct TrieSearch {
    Box box;
    F4 inverse; // Of the travel.
    TrieQuery query;
    const Twig* item; // What was last found, and which part of it.
    int32_t part;
    int32_t count;
    struct {
        const Twig* twig;
        float entry;
    } stack[(LANES - 1) * TRIE_MAX_HEIGHT + LANES];
} TrieSearch;

void trie_search_begin(TrieSearch* search, const Twig* root, TrieQuery query, const Box* box, Vec3 travel);

// False if there are no more.
bool trie_search_next(TrieSearch* search, float limit);
