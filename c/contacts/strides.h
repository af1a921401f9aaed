// The straight path that one collider took in the last collision step, as another body saw it.
#pragma once

#include "collide/casts.h"
#include "world/colliders.h"

typedef struct Passage {
    Transform frame;      // Of the target's shape now: in world axes, from its centre of mass.
    Transform start, end; // The collider's poses in that shape's frame.
    LeafFilter filter;    // The target's leaves that it collides with.
} Passage;

// Between steps there are no strides: without `moving`, it starts where it ends.
Passage passage_of(const World* world, const Collider* target, const Collider* collider, bool moving);

// The rotation that takes a body back by this share of its stride.
Quat stride_undo_turn(const Stride* stride, float share);

// The collider's pose in the target's frame, this share of the step before its end.
Transform passage_pose(const World* world, const Collider* target, const Collider* collider, float share);

// Whether the layers let any of the target collide.
INLINE bool passage_collides(const Collider* target, const Passage* passage) {
    return target->shape->kind == SHAPE_COMPOUND || passage->filter.own;
}

INLINE Stride body_stride(const World* world, int32_t slot) {
    int32_t index = world->awake_indices.data[slot];
    return index == NONE ? (Stride){0} : world->strides.data[index];
}
