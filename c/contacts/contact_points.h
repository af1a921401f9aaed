// The points of one contact. Nothing here writes to the world, so contacts can be done in parallel.
#pragma once

#include "collide/surface_contacts.h"
#include "world/graph/colliders.h"

// Narrows the tolerance of a frame for a contact that has CONTACT_EXACT.
void frame_sharpen(Frame* frame, const Contact* contact);

// Replaces the contact's points by those of `toi`, which inherit the old impulses. `on_surface` counts only if the
// primary is a surface.
void contact_take_points(const World* world, const Frame* frame, const ToiManifold* toi, Footprint on_surface,
                         Contact* contact);

// From the friction centre to a point, in the contact's plane.
INLINE Vec3 contact_point_offset(const Contact* contact, int32_t point) {
    Vec3 t2 = vec3_cross(contact->normal, contact->tangent);
    return vec3_sub(vec3_scale(t2, contact->lever1[point]), vec3_scale(contact->tangent, contact->lever2[point]));
}

// The face of a shape with a hull that a distance field lies on, given their contact's normal, or NONE. Such a contact
// has the footprint ON_FACE_AT_RIM.
int32_t face_under_field(const Shape* support, Vec3 normal);
