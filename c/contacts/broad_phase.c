// Each body whose box changed searches the trees. Two bodies whose boxes overlapped before have been considered
// already, so no table of pairs is needed. The shape of a tree affects only the order of finds, and these are sorted.
#include "contacts/broad_phase.h"

#include "contacts/clumps.h"
#include "world/pairs.h"
#include "world/proxies.h"
#include "world/stages.h"

// Refitting keeps a tree right; rebuilding it on one tick in this many keeps it good.
#define REBUILD_INTERVAL 16

#define SEARCH_GRAIN 32
#define BATCH_SIZE 64

typedef struct Search {
    World* world;
    _Atomic int64_t found; // May pass the capacity of the world's keys; then the search is run again with more room.
    _Atomic bool clumped;
} Search;

// Finds are handed in a batch at a time, so that threads seldom meet at the counter.
typedef struct Finds {
    int32_t count;
    SortEntry finds[BATCH_SIZE]; // The key is the two slots, and the payload the pair's kind.
} Finds;

typedef struct Lookup {
    int32_t edge, wanted, find;
} Lookup;

INLINE int32_t first_slot(SortEntry find) {
    return (int32_t)(find.key >> 32);
}

INLINE int32_t second_slot(SortEntry find) {
    return (int32_t)(find.key & UINT32_MAX);
}

// A pair can outlast the overlap of its boxes, so each find is looked for among the pairs of its sparser body. All
// advance a pair at a time, which lets their waits for memory overlap, and leaves no branch to mispredict.
static void drop_known_finds(const World* world, Finds* batch) {
    Lookup lookups[BATCH_SIZE];
    bool known[BATCH_SIZE] = {false};
    int32_t count = 0;
    for (int32_t i = 0; i < batch->count; i++) {
        int32_t a = first_slot(batch->finds[i]);
        int32_t b = second_slot(batch->finds[i]);
        int32_t sparser = sparser_body(world, a, b);
        lookups[count] = (Lookup){world->bodies.data[sparser].first_edge, a + b - sparser, i};
        count += lookups[count].edge != NONE;
    }
    for (int32_t left = 0; count > 0; count = left, left = 0) {
        for (int32_t i = 0; i < count; i++) {
            Lookup lookup = lookups[i];
            if (edge_other(world, lookup.edge) == lookup.wanted) known[lookup.find] = true;
            lookup.edge = edge_next(world, lookup.edge);
            lookups[left] = lookup;
            left += lookup.edge != NONE;
        }
    }
    for (int32_t i = 0; i < batch->count; i++) {
        batch->finds[count] = batch->finds[i];
        count += !known[i];
    }
    batch->count = count;
}

static void hand_in(Search* search, Finds* batch) {
    drop_known_finds(search->world, batch);
    if (batch->count == 0) return;
    SortArray* keys = &search->world->keys;
    int64_t first = atomic_fetch_add(&search->found, batch->count);
    if (first + batch->count <= keys->capacity) {
        for (int32_t i = 0; i < batch->count; i++) keys->data[first + i] = batch->finds[i];
    }
    batch->count = 0;
}

// Returns the body's clumping, and stops once that is found.
static int32_t search_tree(Search* search, int32_t motion, int32_t slot, Finds* batch) {
    const World* world = search->world;
    const Proxy* proxies = world->proxies.data;
    F4 middle = 0.5F * (proxies[slot].box.low + proxies[slot].box.high);
    int32_t covering = 0;
    TreeWalk walk;
    tree_walk_begin(&walk, &world->trees[motion], &proxies[slot].box);
    for (int32_t other = tree_walk_next(&walk); other != NONE; other = tree_walk_next(&walk)) {
        if ((other == slot) | boxes_overlap(&proxies[slot].paired, &proxies[other].paired)) continue;
        if (box_contains(&proxies[other].box, &(Box){middle, middle}) && ++covering == CLUMP && motion == CN_DYNAMIC &&
            body_is_dynamic(world, slot)) {
            int32_t clumping = body_clumping(world, slot);
            if (clumping != UNCLUMPED) return clumping;
        }
        // Two changed bodies find each other; the one in the lower slot keeps the find.
        if (world->box_changed.data[other] & (other < slot)) continue;
        if (!bodies_may_collide(world, slot, other)) continue;
        batch->finds[batch->count++] =
            (SortEntry){sort_key((uint32_t)slot, (uint32_t)other), 0, pair_kind_for(world, slot, other)};
        if (batch->count == BATCH_SIZE) hand_in(search, batch);
    }
    return UNCLUMPED;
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
    Finds batch;
    batch.count = 0;
    for (int32_t i = begin; i < end; i++) {
        int32_t slot = world->shifted.data[i];
        int32_t clumping = UNCLUMPED;
        int32_t first_tree = body_reached_layers(world, slot) == 0 ? MOTION_COUNT : first_tree_for(world, slot);
        for (int32_t tree = first_tree; tree < MOTION_COUNT; tree++) clumping = search_tree(search, tree, slot, &batch);
        world->clumping.data[i] = clumping;
        if (clumping != UNCLUMPED) search->clumped = true;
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

static void drop_clumped_finds(World* world) {
    SortArray* finds = &world->keys;
    int32_t kept = 0;
    for (int32_t i = 0; i < finds->count; i++) {
        int32_t a = first_slot(finds->data[i]);
        int32_t b = second_slot(finds->data[i]);
        bool clumped = body_is_clumped(world, a) || body_is_clumped(world, b);
        if (!clumped || !body_is_dynamic(world, a) || !body_is_dynamic(world, b)) finds->data[kept++] = finds->data[i];
    }
    finds->count = kept;
}

bool broad_phase_find_pairs(World* world) {
    update_trees(world);
    if (!array_renew(&world->allocator, world->clumping, world->shifted.count)) return false;
    world->clumping.count = world->shifted.count;
    Search search = {.world = world};
    SortArray* keys = &world->keys;
    for (bool fitted = false; !fitted;) {
        search.found = 0;
        world_run(world, search_trees, &search, world->shifted.count, SEARCH_GRAIN);
        fitted = search.found <= keys->capacity;
        if (!array_renew(&world->allocator, *keys, search.found)) return false;
    }
    keys->count = (int32_t)search.found;
    if (search.clumped) drop_clumped_finds(world);
    sort_entries(keys->data, keys->count);
    int32_t counts[PAIR_KIND_COUNT] = {0};
    for (int32_t i = 0; i < keys->count; i++) counts[keys->data[i].payload]++;
    for (int32_t kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        if (!pairs_reserve(world, kind, counts[kind])) return false;
    }
    if (!pair_slots_reserve(world, keys->count)) return false;

    for (int32_t i = 0; i < keys->count; i++) pair_create(world, first_slot(keys->data[i]), second_slot(keys->data[i]));
    for (int32_t i = 0; i < world->shifted.count; i++) {
        Proxy* proxy = &world->proxies.data[world->shifted.data[i]];
        proxy->paired = proxy->box;
    }
    return true;
}

void broad_phase_finish(World* world) {
    int32_t count = world->shifted.count;
    world->shifted.count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t slot = world->shifted.data[i];
        world->box_changed.data[slot] = false;
        if (world->clumping.data[i] != UNCLUMPED) proxy_forget_pairs(world, slot);
    }
}
