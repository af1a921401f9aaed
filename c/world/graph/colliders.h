// A collider is a body's shape, or one leaf of it if that is a compound. Contacts are between colliders.
#pragma once

#include "collide/toi.h"
#include "math/pose.h"
#include "math/vector_double.h"
#include "shapes/leaf_search.h"
#include "world/world.h"

typedef struct Collider {
    const Shape* shape;
    int32_t slot;
    int32_t leaf; // NONE for the whole shape.
    Pose pose;    // In world axes, from the body's centre of mass.
} Collider;

// The frame in which two colliders are collided: the primary's. A plane, mesh or height field is always the primary.
typedef struct Frame {
    Pose pose;           // In world axes, from the primary's centre of mass.
    F4 secondary_center; // The secondary's centre of mass, in the frame.
    bool primary_is_b;   // The primary is body B of the pair.
    Approach approach;   // The primary is its shape A.
} Frame;

INLINE Collider body_collider(const World* world, int32_t slot) {
    Pose pose = pose_from_quat(f4_load(&world->bodies.placements.data[slot].rotation));
    pose.origin = pose_rotate(&pose, f4_load(&world->bodies.fits.data[slot].offset));
    return (Collider){world->bodies.shapes.data[slot], slot, NONE, pose};
}

INLINE Collider leaf_collider(const Collider* whole, int32_t leaf) {
    const Leaf* piece = compound_leaf(whole->shape->compound, leaf);
    Pose own = pose_from_transform(&piece->pose);
    return (Collider){piece->shape, whole->slot, leaf, pose_mul(&whole->pose, &own)};
}

INLINE Collider collider_of(const World* world, int32_t slot, int32_t leaf) {
    Collider whole = body_collider(world, slot);
    return leaf == NONE ? whole : leaf_collider(&whole, leaf);
}

INLINE bool bodies_have_surface(const World* world, int32_t slot_a, int32_t slot_b) {
    return shape_has_surface(world->bodies.shapes.data[slot_a]) || shape_has_surface(world->bodies.shapes.data[slot_b]);
}

// How many colliders a body's whole shape has. collider_at gives each of them.
INLINE int32_t collider_count(const Collider* whole) {
    return whole->shape->kind == SHAPE_COMPOUND ? whole->shape->compound->leaf_count : 1;
}

INLINE Collider collider_at(const Collider* whole, int32_t index) {
    return whole->shape->kind == SHAPE_COMPOUND ? leaf_collider(whole, compound_nth(whole->shape->compound, index))
                                                : *whole;
}

INLINE const Leaf* body_leaf(const World* world, int32_t slot, int32_t leaf) {
    return leaf == NONE ? NULL : compound_leaf(world->bodies.shapes.data[slot]->compound, leaf);
}

INLINE const Shape* collider_shape(const World* world, int32_t slot, int32_t leaf) {
    return leaf == NONE ? world->bodies.shapes.data[slot] : body_leaf(world, slot, leaf)->shape;
}

// Whether any part of a collider's shape is curved.
INLINE bool shape_is_round(const Shape* shape) {
    return shape_is_convex(shape) && (shape->hull == NULL || shape->radius > 0);
}

// The index that the caller knows a leaf by.
INLINE int32_t child_of_leaf(const World* world, int32_t slot, int32_t leaf) {
    return leaf == NONE ? CN_NO_INDEX : body_leaf(world, slot, leaf)->child;
}

INLINE int32_t collider_layer(const World* world, const Collider* collider) {
    const Leaf* leaf = body_leaf(world, collider->slot, collider->leaf);
    return leaf != NULL && leaf->layer != NONE ? leaf->layer : world->bodies.records.data[collider->slot].options.layer;
}

INLINE bool colliders_may_collide(const World* world, const Collider* a, const Collider* b) {
    return world->layer_masks[collider_layer(world, a)] >> collider_layer(world, b) & 1;
}

// Starts a walk over the leaves of a compound that another collider may reach, or come within `padding` of reaching.
void collider_walk_near(const World* world, const Collider* compound, const Collider* other, float padding,
                        LeafWalk* walk);

// How far a turn of its body takes a collider's surface, at the most, along the arcs that its points follow.
float collider_pace(const Collider* collider, Vec3 turn);

// Prepares two colliders to be collided in the primary's frame. `overlap` is the depth of their last contact.
void frame_make(const World* world, const Collider* primary, const Collider* secondary, float overlap, Frame* frame);

// As frame_make, for sides A and B of a pair. It chooses which is the primary.
INLINE void frame_for_pair(const World* world, const Collider* a, const Collider* b, float overlap, Frame* frame) {
    // A sphere or capsule is the secondary where possible, which saves flipping the manifold afterwards. Of two others
    // the ground is the primary, so that a body moves alike whether the level was made before it or after.
    bool primary_is_b = !shape_is_convex(b->shape) && (b->shape->sdf == NULL || shape_is_convex(a->shape));
    if (!primary_is_b && shape_is_convex(a->shape)) {
        primary_is_b = core_is_segment(a->shape) != core_is_segment(b->shape)
                           ? core_is_segment(a->shape)
                           : world->bodies.dynamics.data[b->slot].flags & DYNAMICS_KINEMATIC;
    }
    frame_make(world, primary_is_b ? b : a, primary_is_b ? a : b, overlap, frame);
    frame->primary_is_b = primary_is_b;
}

// The secondary's pose in the primary's frame, given the offset between their centres of mass. A plane is the same all
// along itself, so its pose is first moved under the secondary, which keeps precision far from its origin.
INLINE Pose collider_relative_pose(Pose* primary_pose, ShapeKind primary_kind, const Pose* secondary_pose,
                                   Vec3d offset) {
    Pose back = pose_turned_back(primary_pose);
    Pose from_primary = *secondary_pose;
    from_primary.origin = row_from_vec3(vec3d_round(offset)) + (secondary_pose->origin - primary_pose->origin);
    Pose pose = pose_mul(&back, &from_primary);
    if (primary_kind != SHAPE_PLANE) return pose;
    Vec3d between = position_add(offset, vec3_from_row(secondary_pose->origin - primary_pose->origin));
    Vec3d up = vec3_widen(vec3_from_row(primary_pose->y));
    double height = vec3d_dot(between, up);
    pose.origin = (F4){0, (float)height, 0, 0};
    primary_pose->origin += row_from_vec3(vec3d_round(vec3d_add_scaled(between, up, -height)));
    return pose;
}

// Where a collider is in the frame of another body's shape.
static inline Transform collider_in_body(const World* world, int32_t slot, const Collider* collider) {
    Collider frame = body_collider(world, slot);
    Vec3d offset =
        vec3d_sub(world->bodies.placements.data[collider->slot].center, world->bodies.placements.data[slot].center);
    Pose pose = collider_relative_pose(&frame.pose, frame.shape->kind, &collider->pose, offset);
    Transform placed;
    pose_to_transform(&pose, &placed);
    return placed;
}
