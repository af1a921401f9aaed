#define CN_OPTIMIZE_FOR_SIZE

#include "world/broad_phase/filters.h"

bool bodies_are_joined(const World* world, int32_t slot_a, int32_t slot_b) {
    int32_t sparser = world->bodies.records.data[slot_a].joint_count <= world->bodies.records.data[slot_b].joint_count
                          ? slot_a
                          : slot_b;
    for (int32_t edge = world->joints.first_edges.data[sparser]; edge != NONE; edge = joint_edge_next(world, edge)) {
        if (joint_edge_other(world, edge) == slot_a + slot_b - sparser &&
            (world->joints.records.data[joint_of_edge(edge)].flags & JOINT_EXCLUDES_BODIES))
            return true;
    }
    return false;
}

uint32_t body_layers(const World* world, int32_t slot) {
    const Shape* shape = world->bodies.shapes.data[slot];
    uint32_t own = 1U << world->bodies.records.data[slot].options.layer;
    if (shape->kind != SHAPE_COMPOUND) return own;
    return shape->compound->own_layers | (shape->compound->uses_body_layer ? own : 0);
}
