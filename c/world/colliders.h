// A collider is a body's shape, or one leaf of it if that is a compound. Contacts are between colliders.
#pragma once

#include "collide/meeting.h"
#include "math/vector_double.h"
#include "shapes/compound.h"
#include "world/world.h"

typedef struct Collider {
    const Shape* shape;
    int32_t slot;
    int32_t leaf;   // NONE for the whole shape.
    Transform pose; // In world axes, from the body's centre of mass.
} Collider;

// The frame in which two colliders are collided: the host's. A plane, mesh or height field is always the host.
typedef struct Frame {
    Transform pose;    // In world axes, from the host's centre of mass.
    Vec3 guest_center; // The guest's centre of mass, in the frame.
    bool host_is_b;    // Of the pair.
    Approach approach; // The host is its shape A.
} Frame;

INLINE Collider body_collider(const World* world, int32_t slot) {
    Mat3 rotation = mat3_from_quat(world->placements.data[slot].rotation);
    return (Collider){
        world->shapes.data[slot], slot, NONE, {rotation, mat3_mul(&rotation, world->fits.data[slot].offset)}};
}

INLINE Collider leaf_collider(const Collider* whole, int32_t leaf) {
    const Leaf* part = &whole->shape->compound->leaves[leaf];
    return (Collider){part->shape, whole->slot, leaf, transform_mul(&whole->pose, &part->pose)};
}

INLINE Collider collider_of(const World* world, int32_t slot, int32_t leaf) {
    Collider whole = body_collider(world, slot);
    return leaf == NONE ? whole : leaf_collider(&whole, leaf);
}

INLINE bool bodies_have_surface(const World* world, int32_t slot_a, int32_t slot_b) {
    return shape_has_surface(world->shapes.data[slot_a]) || shape_has_surface(world->shapes.data[slot_b]);
}

// How many colliders a body's shape is, and each of them.
INLINE int32_t collider_count(const Collider* whole) {
    return whole->shape->kind == SHAPE_COMPOUND ? whole->shape->compound->leaf_count : 1;
}

INLINE Collider collider_at(const Collider* whole, int32_t index) {
    return whole->shape->kind == SHAPE_COMPOUND ? leaf_collider(whole, index) : *whole;
}

INLINE const Leaf* body_leaf(const World* world, int32_t slot, int32_t leaf) {
    return leaf == NONE ? NULL : &world->shapes.data[slot]->compound->leaves[leaf];
}

// The index that the caller knows a leaf by.
INLINE int32_t child_of_leaf(const World* world, int32_t slot, int32_t leaf) {
    return leaf == NONE ? CN_NO_INDEX : body_leaf(world, slot, leaf)->child;
}

INLINE int32_t collider_layer(const World* world, const Collider* collider) {
    const Leaf* leaf = body_leaf(world, collider->slot, collider->leaf);
    return leaf != NULL && leaf->layer != NONE ? leaf->layer : world->bodies.data[collider->slot].options.layer;
}

INLINE bool colliders_may_collide(const World* world, const Collider* a, const Collider* b) {
    return world->layer_masks[collider_layer(world, a)] >> collider_layer(world, b) & 1;
}

// Starts a walk over the leaves of a compound that another collider may reach, or come within `padding` of reaching.
void collider_walk_near(const World* world, const Collider* compound, const Collider* other, float padding,
                        TreeWalk* walk);

// `overlap` is the depth of their last contact.
void frame_make(const World* world, const Collider* host, const Collider* guest, float overlap, Frame* frame);

// The same for the two sides of a pair, choosing the host.
INLINE void frame_for_pair(const World* world, const Collider* a, const Collider* b, float overlap, Frame* frame) {
    bool host_is_b = !shape_is_convex(b->shape);
    frame_make(world, host_is_b ? b : a, host_is_b ? a : b, overlap, frame);
    frame->host_is_b = host_is_b;
}

// The guest's pose in the host's frame, given the offset between their centres of mass. A plane is the same all along
// itself, so its pose is first moved under the guest, which keeps precision far from its origin.
Transform collider_relative_pose(Transform* host_pose, ShapeKind host_kind, const Transform* guest_pose, Vec3d offset);
