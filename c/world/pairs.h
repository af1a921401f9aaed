// The making and ending of pairs and of their contacts.
#pragma once

#include "world/world.h"

// Whether two enabled bodies may have a pair.
INLINE bool bodies_may_collide(const World* world, int32_t slot_a, int32_t slot_b) {
    const cn_BodyOptions* a = &world->bodies.data[slot_a].options;
    const cn_BodyOptions* b = &world->bodies.data[slot_b].options;
    return (world->layer_masks[a->layer] >> b->layer & 1) && (a->motion == CN_DYNAMIC || b->motion == CN_DYNAMIC) &&
           a->enabled && b->enabled;
}

bool pair_exists(const World* world, int32_t slot_a, int32_t slot_b);

// Room for `extra` more. Nothing below allocates.
bool pairs_reserve(World* world, int32_t extra);
bool contacts_reserve(World* world, int32_t extra);

void pair_create(World* world, int32_t slot_a, int32_t slot_b);

// Ends its contact and its touch as well.
void pair_destroy(World* world, int32_t index);

// Gives a pair a contact, with a colour. It is for the caller to wake and merge their islands.
void contact_begin(World* world, const Contact* found);

// Takes a pair's contact away, if it has one, with no event.
void contact_end(World* world, int32_t index);
