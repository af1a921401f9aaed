// Each body whose box changed searches the trees. Two bodies whose boxes overlapped before have been considered
// already, so no table of pairs is needed. The shape of a tree affects only the order of finds, and these are sorted.
#include "world/broad_phase.h"

#include "world/pairs.h"
#include "world/stages.h"

// Refitting keeps a tree right; rebuilding it on one tick in this many keeps it good.
#define REBUILD_INTERVAL 16

// So many insertions call for a rebuild at once.
#define MANY_INSERTIONS 32

#define SEARCH_GRAIN 32
#define BATCH_SIZE 64

typedef struct Search {
    World* world;
    _Atomic int64_t found; // May pass the capacity of the world's keys; then the search is run again with more room.
} Search;

// Finds are handed in a batch at a time, so that threads seldom meet at the counter.
typedef struct Batch {
    int32_t count;
    SortEntry finds[BATCH_SIZE]; // The key is the two slots, and the kind the pair's.
} Batch;

static void hand_in(Search* search, Batch* batch) {
    if (batch->count == 0) return;
    SortArray* keys = &search->world->keys;
    int64_t first = atomic_fetch_add(&search->found, batch->count);
    if (first + batch->count <= keys->capacity) {
        for (int32_t i = 0; i < batch->count; i++) keys->data[first + i] = batch->finds[i];
    }
    batch->count = 0;
}

static void search_tree(Search* search, const Tree* tree, int32_t slot, Batch* batch) {
    const World* world = search->world;
    const Proxy* proxies = world->proxies.data;
    TreeWalk walk;
    tree_walk_begin(&walk, tree, &proxies[slot].box);
    for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk)) {
        // Two changed bodies find each other; the one in the lower slot keeps the find.
        bool theirs = world->box_changed.data[other] & (other <= slot);
        if (theirs | boxes_overlap(&proxies[slot].paired, &proxies[other].paired)) continue;
        if (!bodies_may_collide(world, slot, other) || pair_find(world, slot, other) != NONE) continue;
        batch->finds[batch->count++] =
            (SortEntry){sort_key((uint32_t)slot, (uint32_t)other), 0, pair_kind_for(world, slot, other)};
        if (batch->count == BATCH_SIZE) hand_in(search, batch);
    }
}

// Only a sensor can have a pair with no dynamic body, and its other body is kinematic.
static int32_t first_tree_for(const World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.data[slot].options;
    if (options->motion == CN_STATIC) return options->sensor ? CN_KINEMATIC : CN_DYNAMIC;
    return options->motion == CN_DYNAMIC || world->sensor_count > 0 ? CN_STATIC : CN_DYNAMIC;
}

static void search_trees(void* context, int32_t begin, int32_t end) {
    Search* search = context;
    const World* world = search->world;
    Batch batch;
    batch.count = 0;
    for (int32_t i = begin; i < end; i++) {
        int32_t slot = world->shifted.data[i];
        if (body_reached_layers(world, slot) == 0) continue;
        int32_t first_tree = first_tree_for(world, slot);
        for (int32_t tree = first_tree; tree < MOTION_COUNT; tree++)
            search_tree(search, &world->trees[tree], slot, &batch);
    }
    hand_in(search, &batch);
}

static void update_trees(World* world) {
    bool rebuilding = world->inserted >= MANY_INSERTIONS || (int64_t)world->tick % REBUILD_INTERVAL == 0;
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        if (rebuilding) tree_rebuild(&world->trees[i], false);
        tree_refit(&world->trees[i]);
    }
    if (rebuilding) world->inserted = 0;
}

bool broad_phase_find_pairs(World* world) {
    update_trees(world);
    Search search = {.world = world};
    SortArray* keys = &world->keys;
    for (bool fitted = false; !fitted;) {
        search.found = 0;
        world_run(world, search_trees, &search, world->shifted.count, SEARCH_GRAIN);
        fitted = search.found <= keys->capacity;
        if (!array_renew(&world->allocator, *keys, search.found)) return false;
    }
    keys->count = (int32_t)search.found;
    sort_entries(keys->data, keys->count);
    int32_t counts[PAIR_KIND_COUNT] = {0};
    for (int32_t i = 0; i < keys->count; i++) counts[keys->data[i].kind]++;
    for (int32_t kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        if (!pairs_reserve(world, kind, counts[kind])) return false;
    }
    if (!pair_slots_reserve(world, keys->count)) return false;

    for (int32_t i = 0; i < keys->count; i++) {
        pair_create(world, (int32_t)(keys->data[i].key >> 32), (int32_t)(keys->data[i].key & UINT32_MAX));
    }
    for (int32_t i = 0; i < world->shifted.count; i++) {
        Proxy* proxy = &world->proxies.data[world->shifted.data[i]];
        proxy->paired = proxy->box;
    }
    return true;
}
