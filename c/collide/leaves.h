// What casts, overlap tests and rays share in opening compounds.
#pragma once

#include "collide/casts.h"
#include "shapes/leaf_search.h"

// A shape that is not a compound counts as a single leaf.
INLINE int32_t leaf_count_of(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->leaf_count : 1;
}

// Returns one leaf of a shape that is at `pose`, and writes the leaf's pose to `placed`.
INLINE const Shape* leaf_placed(const Shape* shape, int32_t index, const Transform* pose, Transform* placed) {
    *placed = *pose;
    if (shape->kind != SHAPE_COMPOUND) return shape;
    const Leaf* leaf = compound_nth_leaf(shape->compound, index);
    *placed = transform_mul(pose, &leaf->pose);
    return leaf->shape;
}

INLINE bool leaf_passes(const Leaf* leaf, LeafFilter filter) {
    return leaf->layer == NONE ? filter.own : (filter.mask >> leaf->layer & 1) != 0;
}

// Takes a pose from a compound's frame to a leaf's.
INLINE Transform leaf_view(const Leaf* leaf, const Transform* pose) {
    return (Transform){mat3_transpose_after(&leaf->pose.rotation, &pose->rotation),
                       transform_point_back(&leaf->pose, pose->origin)};
}

// Brings a hit on a leaf into its compound's frame.
INLINE void leaf_hit_to_compound(const Compound* compound, int32_t index, ShapeHit* hit) {
    const Transform* pose = &compound_leaf(compound, index)->pose;
    hit->point = transform_point(pose, hit->point);
    hit->normal = mat3_mul(&pose->rotation, hit->normal);
    hit->leaf = index;
}
