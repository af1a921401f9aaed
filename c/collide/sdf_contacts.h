// Contacts of a distance field. A is a field and B is convex, or B is a field and A is a plane, a surface or a field.
#pragma once

#include "collide/surface_contacts.h"

// As surface_find_patches. Returns NONE if B is convex and is to be collided with the field's triangles.
int32_t sdf_find_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]);

// For a convex B that touches more triangles than there are patches, such as a ball in a ring. Triangles take the
// patches in the order that they are found, which would leave one side of it unheld.
int32_t sdf_find_spread_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]);

// As surface_is_clear.
bool sdf_is_clear(const Approach* approach);

// Whether a pair of shapes gets its contacts from surface_find_patches.
INLINE bool pair_has_patches(const CollideInput* input) {
    return shape_is_surface(input->a) || input->b->sdf != NULL;
}
