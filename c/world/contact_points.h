// The points of one contact. Nothing here writes to the world, so contacts can be done in parallel.
#pragma once

#include "collide/surface_contacts.h"
#include "world/colliders.h"

// Replaces the contact's points by those of a meeting, which inherit their impulses. `on_surface` counts only if the
// host is a surface.
void contact_take_points(const World* world, const Frame* frame, const Meeting* meeting, Footprint on_surface,
                         Contact* contact);

// From the friction centre to a point, in the contact's plane.
INLINE Vec3 contact_point_offset(const Contact* contact, int32_t point) {
    Vec3 t2 = vec3_cross(contact->normal, contact->tangent);
    return vec3_sub(vec3_scale(t2, contact->lever1[point]), vec3_scale(contact->tangent, contact->lever2[point]));
}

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
    F4 radii = {1, 1, world->fits.data[contact->body_a].swing_radius, world->fits.data[contact->body_b].swing_radius};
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
