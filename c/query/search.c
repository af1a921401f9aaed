#include "query/search.h"

#include "geometry/tree_search.h"
#include "shapes/compound.h"

// In queries for each item of a tree. Partial rebuilds leave a tree slower to search, so it is rebuilt whole after this
// many queries, by which time they have lost about what a rebuild costs.
// Benchmark: rays.
#define SEARCHES_PER_ITEM 4
// In items, and only a bound on the cost. Queries never have a larger tree rebuilt whole, since the pause would be
// noticed.
#define MAX_REBUILT_ITEMS 8192

void query_prepare(World* world, int32_t searches) {
    bool rebuilding = world->broad_phase.inserted >= MANY_INSERTIONS;
    for (int32_t i = 0; i < MOTION_COUNT; i++) {
        Tree* tree = &world->broad_phase.trees[i];
        if (rebuilding) tree_rebuild(tree, false);
        tree_refit(tree);
        if (!tree->patched || tree->item_count > MAX_REBUILT_ITEMS) continue;
        world->broad_phase.searches[i] += searches;
        if (world->broad_phase.searches[i] < SEARCHES_PER_ITEM * tree->item_count) continue;
        tree_rebuild(tree, true);
        world->broad_phase.searches[i] = 0;
    }
    if (rebuilding) world->broad_phase.inserted = 0;
}

// Whether the filter admits any part of a body. `leaves` gets the filter for the leaves of a compound.
INLINE bool admits(const World* world, int32_t slot, const cn_QueryFilter* filter, LeafFilter* leaves) {
    *leaves = EVERY_LEAF;
    if (filter->mask == UINT32_MAX && filter->ignore_count == 0 && world->bodies.sensor_count == 0) return true;
    const Body* body = &world->bodies.records.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    if (body->options.sensor && !filter->sensors) return false;
    *leaves = (LeafFilter){filter->mask, (filter->mask >> body->options.layer & 1) != 0};
    const Compound* compound = shape->kind == SHAPE_COMPOUND ? shape->compound : NULL;
    bool counts = compound == NULL
                      ? leaves->own
                      : (leaves->own && compound->uses_body_layer) || (compound->own_layers & filter->mask);
    for (uint32_t i = 0; counts && i < filter->ignore_count; i++) counts = filter->ignore[i] != body->id;
    return counts;
}

INLINE bool comes_before(const cn_Hit* a, const cn_Hit* b) {
    return a->fraction < b->fraction || (a->fraction == b->fraction && a->body < b->body);
}

INLINE void aim(TreeSweep* sweep, const Probe* probe) {
    Box box = probe_box(probe);
    tree_sweep_aim(sweep, &box, vec3d_round(probe->path.travel));
}

void query_first(const World* world, const Probe* probe, const cn_QueryFilter* filter, cn_Hit* hit) {
    *hit = query_miss(&probe->path);
    TreeSweep sweep;
    aim(&sweep, probe);
    // The static tree comes last: moving bodies mostly lie in front of the level, and a hit on one shortens the search
    // of the level's meshes.
    for (int32_t tree = MOTION_COUNT - 1; tree >= 0; tree--) {
        if (world->broad_phase.trees[tree].item_count == 0) continue;
        search_begin(&sweep.stack, &world->broad_phase.trees[tree]);
        for (int32_t slot; (slot = tree_sweep_next(&sweep, search_limit(hit->fraction))) != NONE;) {
            LeafFilter leaves;
            cn_Hit next;
            if (admits(world, slot, filter, &leaves) && body_cast(world, slot, leaves, probe, hit->fraction, &next) &&
                (hit->body == 0 || comes_before(&next, hit))) {
                *hit = next;
            }
        }
    }
}

void query_nearest(const World* world, Position point, float limit, const cn_QueryFilter* filter, cn_Hit* hit) {
    *hit = (cn_Hit){.point = point, .fraction = limit, .child = CN_NO_INDEX, .triangle = CN_NO_INDEX};
    Box box = box_at(point);
    SearchStack stack;
    for (int32_t tree = MOTION_COUNT - 1; tree >= 0; tree--) {
        search_begin(&stack, &world->broad_phase.trees[tree]);
        for (int32_t slot; (slot = tree_near_next(&stack, &box, (float)hit->fraction)) != NONE;) {
            LeafFilter leaves;
            cn_Hit next;
            if (admits(world, slot, filter, &leaves) &&
                body_nearest(world, slot, leaves, point, (float)hit->fraction, &next) &&
                (hit->body == 0 || comes_before(&next, hit))) {
                *hit = next;
            }
        }
    }
}

static void sift_down(cn_Hit* hits, int32_t at, int32_t count) {
    cn_Hit sinking = hits[at];
    while (at < count / 2) {
        int32_t child = 2 * at + 1;
        child += child + 1 < count && comes_before(&hits[child], &hits[child + 1]);
        if (!comes_before(&sinking, &hits[child])) break;
        hits[at] = hits[child];
        at = child;
    }
    hits[at] = sinking;
}

// A heap sort, because any number of hits may share fraction 0.
static void sort_hits(cn_Hit* hits, int32_t count) {
    for (int32_t i = count / 2 - 1; i >= 0; i--) sift_down(hits, i, count);
    for (int32_t last = count - 1; last > 0; last--) {
        cn_Hit farthest = hits[0];
        hits[0] = hits[last];
        hits[last] = farthest;
        sift_down(hits, 0, last);
    }
}

bool query_all(World* world, const Probe* probe, const cn_QueryFilter* filter) {
    world->found.hits.count = 0;
    TreeSweep sweep;
    aim(&sweep, probe);
    for (int32_t tree = 0; tree < MOTION_COUNT; tree++) {
        search_begin(&sweep.stack, &world->broad_phase.trees[tree]);
        for (int32_t slot; (slot = tree_sweep_next(&sweep, search_limit(1))) != NONE;) {
            LeafFilter leaves;
            cn_Hit hit;
            if (!admits(world, slot, filter, &leaves) || !body_cast(world, slot, leaves, probe, 1, &hit)) continue;
            if (!array_reserve(&world->allocator, world->found.hits, world->found.hits.count + 1)) return false;
            array_push(world->found.hits, hit);
        }
    }
    sort_hits(world->found.hits.data, world->found.hits.count);
    return true;
}

static Box box_around(const cn_Bounds* bounds) {
    return (Box){box_at(bounds->min).low, box_at(bounds->max).high};
}

bool query_overlaps(World* world, const Probe* probe, const cn_Bounds* bounds, const cn_QueryFilter* filter) {
    SortArray* keys = &world->found.keys;
    keys->count = 0;
    Box box = probe != NULL ? probe_box(probe) : box_around(bounds);
    for (int32_t tree = 0; tree < MOTION_COUNT; tree++) {
        TreeWalk walk;
        tree_walk_begin(&walk, &world->broad_phase.trees[tree], &box);
        for (int32_t slot = tree_walk_next(&walk); slot != NONE; slot = tree_walk_next(&walk)) {
            LeafFilter leaves;
            if (!admits(world, slot, filter, &leaves) || !(probe != NULL ? body_overlaps(world, slot, leaves, probe)
                                                                         : body_overlaps_bounds(world, slot, bounds))) {
                continue;
            }
            if (!array_reserve(&world->allocator, *keys, keys->count + 1)) return false;
            array_push(*keys, (SortEntry){world->bodies.records.data[slot].id, 0, 0});
        }
    }
    sort_entries(keys->data, keys->count);
    if (!array_renew(&world->allocator, world->found.bodies, keys->count)) return false;
    for (int32_t i = 0; i < keys->count; i++) array_push(world->found.bodies, (cn_BodyId)keys->data[i].key);
    return true;
}
