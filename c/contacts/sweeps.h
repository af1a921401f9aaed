// The straight path that one collider took in the last collision step, as another body saw it.
#pragma once

#include "collide/casts.h"
#include "world/graph/colliders.h"

typedef struct Sweep {
    Transform frame;      // Of the target's shape now: in world axes, from its centre of mass.
    Transform start, end; // The collider's poses in that shape's frame.
    LeafFilter filter;    // The target's leaves that the collider collides with.
} Sweep;

// Between steps there are no displacements: without `moving`, the sweep starts where it ends.
Sweep sweep_of(const World* world, const Collider* target, const Collider* collider, bool moving);

// The rotation that takes a body back by this share of its displacement.
Quat displacement_undo_turn(const Displacement* displacement, float share);

// The collider's pose in the target's frame, this share of the step before its end.
Transform sweep_pose(const World* world, const Collider* target, const Collider* collider, float share);

// Whether the layers let any of the target collide.
INLINE bool sweep_collides(const Collider* target, const Sweep* sweep) {
    return target->shape->kind == SHAPE_COMPOUND || sweep->filter.own;
}

INLINE Displacement body_displacement(const World* world, int32_t slot) {
    int32_t index = world->awake.indices.data[slot];
    return index == NONE ? (Displacement){0} : world->work.displacements.data[index];
}
