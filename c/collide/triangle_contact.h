// Where a convex shape meets one triangle of a surface, given what is known of the triangle's neighbours.
#pragma once

#include "collide/surface_contacts.h"
#include "shapes/surface.h"

// The approach's shape A is the surface. False if there are no points.
bool triangle_find_patch(const Approach* approach, const Triangle* triangle, SurfacePatch* patch);
