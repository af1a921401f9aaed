// Where a convex shape meets one triangle of a surface, given what is known of the triangle's neighbours.
#pragma once

#include "collide/surface_contacts.h"
#include "shapes/surface.h"

typedef struct TriangleContact {
    SurfacePatch patch;
    // Where a curved shape meets an edge that is not sharp, how it meets the triangle's whole plane.
    // Otherwise it has no points.
    Meeting plane;
} TriangleContact;

// The approach's shape A is the surface. False if there are no points.
bool triangle_find_contact(const Approach* approach, const Triangle* triangle, TriangleContact* found);
