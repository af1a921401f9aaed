#define CN_OPTIMIZE_FOR_SIZE

#include "world/scenery/scenery.h"

bool scenery_reserve(World* world, int32_t extra) {
    Scenery* scenery = &world->scenery;
    int64_t slots = slots_needed(&world->bodies.slots, extra);
    return array_reserve(&world->allocator, scenery->standings, slots) &&
           slots_reserve(&world->allocator, world->bodies.slots, scenery->shares, extra) &&
           array_reserve(&world->allocator, scenery->loose, slots);
}

void scenery_add_loose(World* world, int32_t slot) {
    Scenery* scenery = &world->scenery;
    if (slot == scenery->standings.count) array_push(scenery->standings, STANDING_FREE);
    if (scenery->standings.data[slot] != STANDING_LOOSE) array_push(scenery->loose, slot);
    scenery->standings.data[slot] = STANDING_LOOSE;
}

NOT_INLINED void scenery_take_out(World* world, int32_t slot) {
    Scenery* scenery = &world->scenery;
    cn_BodyId id = world->bodies.records.data[slot].id;
    SceneryShare share = scenery->shares.data[slot];
    scenery_add_loose(world, slot);
    scenery->count--;
    scenery->sum.hash -= share.hash;
    scenery->sum.digest -= share.digest;
    int32_t index = id_map_find(&scenery->block_keys, block_key(id));
    SceneryBlock* block = &scenery->blocks.data[index];
    block->digest -= share.digest;
    block->members ^= 1ULL << id % BLOCK_IDS;
    if (block->members != 0) return;
    *block = scenery->blocks.data[--scenery->blocks.count];
    id_map_add(&scenery->block_keys, block->key, index);
    id_map_remove(&scenery->block_keys, block_key(id));
}
