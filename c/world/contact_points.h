// Finds and keeps up the points of one pair. Nothing here writes to the world, so pairs can be done in parallel.
#pragma once

#include "world/world.h"

// What collision says of two bodies for the coming step.
typedef struct Encounter {
    Manifold manifold; // In A's frame, with B moved on by `ahead`.
    Mat3 rotation_a;
    Vec3 ahead; // How far B travels, as A sees it, to where they meet. Zero if they are close already.
    bool swept; // They close fast, so the points are good for this step alone.
    float slop;
    Vec3 gap_axis;   // In world axes. Set when there are no points, as is:
    float spare_gap; // The present gap along it, less the margin at rest.
} Encounter;

// How much of a gap along an axis the bodies' travel can close, should either of them be stopped.
INLINE float closing_travel(Vec3 axis, const Placement* a, const Placement* b) {
    return max_f(vec3_dot(axis, a->travel), 0) + max_f(-vec3_dot(axis, b->travel), 0);
}

// Collides two bodies, sweeping them if they would meet within the step. `overlap` is the depth of their last contact.
// True if there are points.
bool encounter_find(const World* world, int32_t slot_a, int32_t slot_b, float overlap, CollideCache* cache,
                    Encounter* encounter);

// Replaces the contact's points by those of an encounter, which inherit their impulses.
void contact_take_points(const World* world, const Encounter* encounter, Contact* contact);

// Contact recycling, Erin Catto's invention for Box3D: while the bodies stay near the poses at which the points were
// found, keep the points and update only their separations. False if they have drifted too far.
INLINE bool contact_recycle(const World* world, Contact* contact) {
    const Placement* a = &world->placements.data[contact->body_a];
    const Placement* b = &world->placements.data[contact->body_b];
    Vec3 shift = vec3_sub(position_sub(b->center, a->center), contact->recorded_offset);
    // A small rotation's vector is twice that of its quaternion.
    Vec3 turn_a = vec3_scale(quat_vector(quat_mul(a->rotation, quat_conjugate(contact->recorded_rotation_a))), 2);
    Vec3 turn_b = vec3_scale(quat_vector(quat_mul(b->rotation, quat_conjugate(contact->recorded_rotation_b))), 2);

    F4 lengths = f4_sqrt((F4){vec3_length_squared(shift), vec3_length_squared(vec3_sub(b->travel, a->travel)),
                              vec3_length_squared(turn_a), vec3_length_squared(turn_b)});
    F4 radii = {1, 1, world->colliders.data[contact->body_a].swing_radius,
                world->colliders.data[contact->body_b].swing_radius};
    if (!(f4_sum(lengths * radii) + a->swing + b->swing < contact->drift_limit)) return false;

    // Δs = n · (shift + turn_b x anchor_b - turn_a x anchor_a) + lever1 (turn · t1) + lever2 (turn · t2)
    Vec3 slide =
        vec3_add(shift, vec3_sub(vec3_cross(turn_b, contact->anchor_b), vec3_cross(turn_a, contact->anchor_a)));
    Vec3 turn = vec3_sub(turn_b, turn_a);
    contact->separation = contact->recorded_separation + vec3_dot(contact->normal, slide) +
                          contact->lever1 * vec3_dot(turn, contact->tangent) +
                          contact->lever2 * vec3_dot(turn, vec3_cross(contact->normal, contact->tangent));
    return true;
}
