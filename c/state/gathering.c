#define CN_OPTIMIZE_FOR_SIZE

#include "state/gathering.h"

#include "state/hash.h"
#include "state/stored_bodies.h"
#include "world/parts/part_store.h"

// No step can change such a body.
INLINE bool is_at_rest(const World* world, int32_t slot) {
    const History* history = &world->bodies.histories.data[slot];
    return world->islands.of_body.data[slot] == NONE && world->bodies.records.data[slot].options.motion == CN_STATIC &&
           !world->broad_phase.box_changed.data[slot] && history->moved_tick != world->tick && history->quiet_time == 0;
}

static SceneryShare share_of(const World* world, int32_t slot) {
    return (SceneryShare){hash_body(world, slot), body_digest(world, slot)};
}

static NOT_INLINED bool take_in(World* world, int32_t slot) {
    Scenery* scenery = &world->scenery;
    cn_BodyId id = world->bodies.records.data[slot].id;
    int32_t index = id_map_find(&scenery->block_keys, block_key(id));
    if (index == NONE) {
        index = scenery->blocks.count;
        if (!array_reserve(&world->allocator, scenery->blocks, index + 1) ||
            !id_map_reserve(&world->allocator, &scenery->block_keys, index + 1))
            return false;
        array_push(scenery->blocks, (SceneryBlock){.key = block_key(id)});
        id_map_add(&scenery->block_keys, block_key(id), index);
    }
    // A restore that passes over the body may bring its last tick round again.
    world->bodies.histories.data[slot].moved_tick = NEVER;
    SceneryShare share = scenery->shares.data[slot] = share_of(world, slot);
    scenery->standings.data[slot] = STANDING_SCENERY;
    scenery->count++;
    scenery->sum.hash += share.hash;
    scenery->sum.digest += share.digest;
    scenery->blocks.data[index].digest += share.digest;
    scenery->blocks.data[index].members |= 1ULL << id % BLOCK_IDS;
    return true;
}

#ifdef CN_VALIDATE
#include <stdio.h>
#include <stdlib.h>

static void validate_scenery(const World* world) {
    const Scenery* scenery = &world->scenery;
    SceneryShare sum = {0};
    bool valid = scenery->count + scenery->loose.count == slots_live(&world->bodies.slots);
    for (int32_t i = 0; i < scenery->blocks.count; i++) {
        const SceneryBlock* block = &scenery->blocks.data[i];
        uint64_t before = sum.digest;
        for (uint64_t left = block->members; left != 0; left &= left - 1) {
            int32_t slot = id_map_find(&world->bodies.ids, block_member(block, __builtin_ctzll(left)));
            SceneryShare share = share_of(world, slot);
            valid &= is_at_rest(world, slot) && scenery->standings.data[slot] == STANDING_SCENERY;
            sum = (SceneryShare){sum.hash + share.hash, sum.digest + share.digest};
        }
        valid &= block->digest == sum.digest - before && id_map_find(&scenery->block_keys, block->key) == i;
    }
    if (valid && sum.hash == scenery->sum.hash && sum.digest == scenery->sum.digest) return;
    (void)fprintf(stderr, "The world is inconsistent: a body of the scenery changed without body_loosen\n");
    abort();
}
#endif

bool scenery_gather(World* world) {
    Scenery* scenery = &world->scenery;
    bool complete = true;
    int32_t count = 0;
    for (int32_t i = 0; i < scenery->loose.count; i++) {
        int32_t slot = scenery->loose.data[i];
        if (world->bodies.records.data[slot].id == 0) {
            scenery->standings.data[slot] = STANDING_FREE;
        } else if (!is_at_rest(world, slot) || !(complete = complete && take_in(world, slot))) {
            scenery->loose.data[count++] = slot;
        }
    }
    scenery->loose.count = count;
#ifdef CN_VALIDATE
    validate_scenery(world);
#endif
    return complete;
}

INLINE void list_body(World* world, int32_t slot) {
    world->saving.body_places.data[slot] = world->work.keys.count;
    array_push(world->work.keys, (SortEntry){world->bodies.records.data[slot].id, slot, 0});
}

void bodies_list(World* world, bool all) {
    const IndexArray* loose = &world->scenery.loose;
    world->work.keys.count = 0;
    for (int32_t i = 0; i < (all ? world->bodies.slots.used : loose->count); i++) {
        int32_t slot = all ? i : loose->data[i];
        if (world->bodies.records.data[slot].id != 0) list_body(world, slot);
    }
}

void bodies_list_block(World* world, const SceneryBlock* block) {
    for (uint64_t left = block->members; left != 0; left &= left - 1)
        list_body(world, id_map_find(&world->bodies.ids, block_member(block, __builtin_ctzll(left))));
}

// Clearing every place would cost too much, so one counts only if the list agrees with it.
static void list_linked(World* world, int32_t slot) {
    if (slot == NONE || world->scenery.standings.data[slot] != STANDING_SCENERY) return;
    uint32_t place = (uint32_t)world->saving.body_places.data[slot];
    if (place >= (uint32_t)world->work.keys.count || world->work.keys.data[place].value != slot) list_body(world, slot);
}

void bodies_list_linked(World* world) {
    for (int32_t i = 0; i < 2 * world->graph.pair_slots.used; i++)
        list_linked(world, world->graph.pairs.data[i / 2].bodies[i % 2]);
    for (int32_t i = 0; i < 2 * world->joints.slots.used; i++) {
        const Joint* joint = &world->joints.records.data[i / 2];
        if (joint->id != 0) list_linked(world, joint->bodies[i % 2]);
    }
    for (int32_t i = 0; world->exclusions.pair_count > 0 && i < world->exclusions.entries.count; i++)
        list_linked(world, id_map_find(&world->bodies.ids, world->exclusions.entries.data[i].body));
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        for (int32_t side = 0; side < 2; side++)
            list_linked(world, id_map_find(&world->bodies.ids, part->head.hosts[side]));
    }
}

int32_t bodies_list_replaced(World* world, bool passing, bool differs) {
    const Scenery* scenery = &world->scenery;
    bodies_list(world, !passing);
    for (int32_t i = 0; passing && differs && i < scenery->blocks.count; i++) {
        if (scenery->blocks.data[i].span.end == 0) bodies_list_block(world, &scenery->blocks.data[i]);
    }
    int32_t count = world->work.keys.count;
    if (passing) bodies_list_linked(world);
    for (int32_t i = 0; i < world->work.keys.count; i++)
        world->saving.body_places.data[world->work.keys.data[i].value] = NONE;
    return count;
}

void sort_if_needed(SortArray* entries) {
    int32_t sorted = 1;
    while (sorted < entries->count && entries->data[sorted - 1].key < entries->data[sorted].key) sorted++;
    if (sorted < entries->count) sort_entries(entries->data, entries->count);
}
