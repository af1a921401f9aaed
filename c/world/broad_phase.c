// Each body whose box changed searches the trees. Two bodies whose boxes overlapped before have been considered
// already, so no table of pairs is needed. The shape of a tree affects only the order of finds, and these are sorted.
#include "world/broad_phase.h"

#include "base/scheduler.h"
#include "world/pairs.h"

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
    uint64_t keys[BATCH_SIZE];
} Batch;

static void hand_in(Search* search, Batch* batch) {
    if (batch->count == 0) return;
    SortArray* keys = &search->world->keys;
    int64_t first = atomic_fetch_add(&search->found, batch->count);
    if (first + batch->count <= keys->capacity) {
        for (int32_t i = 0; i < batch->count; i++) keys->data[first + i] = (SortEntry){batch->keys[i], 0, 0};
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
        if (!bodies_may_collide(world, slot, other) || pair_exists(world, slot, other)) continue;
        batch->keys[batch->count++] = sort_key((uint32_t)slot, (uint32_t)other);
        if (batch->count == BATCH_SIZE) hand_in(search, batch);
    }
}

static void search_trees(void* context, int32_t begin, int32_t end) {
    Search* search = context;
    const World* world = search->world;
    Batch batch;
    batch.count = 0;
    for (int32_t i = begin; i < end; i++) {
        int32_t slot = world->shifted.data[i];
        int32_t first_tree = body_is_dynamic(world, slot) ? CN_STATIC : CN_DYNAMIC;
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
        scheduler_run(world->settings.threads, search_trees, &search, world->shifted.count, SEARCH_GRAIN);
        fitted = search.found <= keys->capacity;
        if (!array_renew(&world->allocator, *keys, search.found)) return false;
    }
    keys->count = (int32_t)search.found;
    sort_entries(keys->data, keys->count);
    if (!pairs_reserve(world, keys->count)) return false;

    for (int32_t i = 0; i < keys->count; i++) {
        pair_create(world, (int32_t)(keys->data[i].key >> 32), (int32_t)(keys->data[i].key & UINT32_MAX));
    }
    for (int32_t i = 0; i < world->shifted.count; i++) {
        Proxy* proxy = &world->proxies.data[world->shifted.data[i]];
        proxy->paired = proxy->box;
    }
    return true;
}
