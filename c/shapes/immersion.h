// How much of a solid lies under a plane.
#pragma once

#include "math/vector_double.h"
#include "shapes/shape.h"

// The part of a convex shape, or a compound of them, where up · p < level. `up` is of unit length, and points are in
// the shape's axes, from its centroid.
Immersion shape_immersion(const Shape* shape, Vec3d up, double level);
