// Which bodies may have a pair.
#pragma once

#include "shapes/compound.h"
#include "world/broad_phase/exclusions.h"

// Whether a joint keeps these two from colliding.
bool bodies_are_joined(const World* world, int32_t slot_a, int32_t slot_b);

// A bit for each layer that any of the body's colliders is in.
uint32_t body_layers(const World* world, int32_t slot);

// A bit for each layer that any of these collides with.
INLINE uint32_t layers_reached(const World* world, uint32_t layers) {
    uint32_t reached = 0;
    for (; layers != 0; layers &= layers - 1) reached |= world->layer_masks[__builtin_ctz(layers)];
    return reached;
}

// The same for the layers of a body's colliders.
INLINE uint32_t body_reached_layers(const World* world, int32_t slot) {
    return layers_reached(world, world->bodies.records.data[slot].layers);
}

INLINE bool bodies_may_collide(const World* world, int32_t slot_a, int32_t slot_b) {
    const Body* a = &world->bodies.records.data[slot_a];
    const Body* b = &world->bodies.records.data[slot_b];
    if (!a->options.enabled || !b->options.enabled) return false;
    if (a->options.sensor || b->options.sensor) {
        const cn_BodyOptions* visitor = a->options.sensor ? &b->options : &a->options;
        if (visitor->sensor || visitor->motion == CN_STATIC) return false;
        if (!shape_is_solid(world->bodies.shapes.data[slot_a]) && !shape_is_solid(world->bodies.shapes.data[slot_b]))
            return false;
    } else if (a->options.motion != CN_DYNAMIC && b->options.motion != CN_DYNAMIC) {
        return false;
    }
    return (body_reached_layers(world, slot_a) & b->layers) &&
           !(a->first_excluded != 0 && b->first_excluded != 0 && bodies_are_excluded(world, slot_a, slot_b)) &&
           !(a->joint_count > 0 && b->joint_count > 0 && bodies_are_joined(world, slot_a, slot_b));
}
