// Exclusions are a sorted list of id pairs, each both ways round so that a body's own lie together.
#include "world/filters.h"

// The place of the first exclusion that is not below `key`.
static int32_t place_of(const World* world, uint64_t key) {
    int32_t low = 0;
    for (int32_t high = world->exclusions.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (world->exclusions.data[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool bodies_are_excluded(const World* world, int32_t slot_a, int32_t slot_b) {
    uint64_t key = body_pair_key(world, slot_a, slot_b);
    int32_t place = place_of(world, key);
    return place < world->exclusions.count && world->exclusions.data[place] == key;
}

static void set_one_way_round(World* world, int32_t slot, int32_t other, bool excluded) {
    uint64_t key = body_pair_key(world, slot, other);
    int32_t place = place_of(world, key);
    uint64_t* at = world->exclusions.data + place;
    size_t after = (size_t)(world->exclusions.count - place);
    if (excluded) {
        memmove(at + 1, at, after * sizeof *at);
        *at = key;
    } else {
        memmove(at, at + 1, (after - 1) * sizeof *at);
    }
    world->exclusions.count += excluded ? 1 : -1;
    world->bodies.data[slot].exclusion_count += excluded ? 1 : -1;
}

bool bodies_set_excluded(World* world, int32_t slot_a, int32_t slot_b, bool excluded) {
    if (excluded && !array_reserve(&world->allocator, world->exclusions, (int64_t)world->exclusions.count + 2))
        return false;
    set_one_way_round(world, slot_a, slot_b, excluded);
    set_one_way_round(world, slot_b, slot_a, excluded);
    return true;
}

void body_drop_exclusions(World* world, int32_t slot) {
    while (world->bodies.data[slot].exclusion_count > 0) {
        uint64_t key = world->exclusions.data[place_of(world, sort_key(world->bodies.data[slot].id, 0))];
        bodies_set_excluded(world, slot, id_map_find(&world->body_ids, (uint32_t)key), false);
    }
}

bool bodies_are_joined(const World* world, int32_t slot_a, int32_t slot_b) {
    int32_t sparser =
        world->bodies.data[slot_a].joint_count <= world->bodies.data[slot_b].joint_count ? slot_a : slot_b;
    for (int32_t edge = world->joint_edges.data[sparser]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (joint_edge_other(world, edge) == slot_a + slot_b - sparser &&
            (world->joints.data[joint_of_edge(edge)].flags & JOINT_EXCLUDES_BODIES))
            return true;
    }
    return false;
}

uint32_t body_layers(const World* world, int32_t slot) {
    const Shape* shape = world->shapes.data[slot];
    uint32_t own = 1U << world->bodies.data[slot].options.layer;
    if (shape->kind != SHAPE_COMPOUND) return own;
    return shape->compound->own_layers | (shape->compound->uses_body_layer ? own : 0);
}
