// Deals the awake islands into batches, which are solved apart from each other.
//
// Batch 0 has the large islands, and all threads share each of its stages. The others are small enough to stay in one
// core's cache, and a thread takes one from start to end without waiting for any other. A body's constraints keep their
// order, so results do not depend on the batches.
#pragma once

#include "world/world.h"

// A subset of the awake bodies, contacts or joints, as indices into the world's list of them.
typedef struct Selection {
    int32_t* places; // Null for the whole list.
    int32_t count;
} Selection;

INLINE int32_t selected(Selection selection, int32_t index) {
    return selection.places == NULL ? index : selection.places[index];
}

typedef struct Batch {
    Selection bodies, contacts, joints;
    bool solved;
} Batch;

INLINE const Contact* batch_contact(const World* world, const Batch* batch, int32_t index) {
    return &world->graph.contacts.data[world->graph.active_contacts.data[selected(batch->contacts, index)].contact];
}

// Gives each awake island that is marked `coupled` a batch of its own, and clears the mark. Batch 0 has the rest.
// Batches are kept in the world's scratch. Returns how many there are, or zero when memory has run out.
int32_t batches_deal_singly(World* world, Batch** batches);

// Deals batches for the soft solver, and returns as batches_deal_singly does. If `any_coupled`, the islands that are
// marked `coupled` go in a batch that counts as solved.
int32_t batches_deal(World* world, bool any_coupled, Batch** batches);
