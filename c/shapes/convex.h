// What every convex kind can answer. Points and directions are in the shape's frame, from its centroid.
#pragma once

#include "shapes/shape.h"

// The point of the core that is farthest in a direction, which need not be of unit length.
Vec3 convex_support(const Shape* shape, Vec3 direction);

// Whether a unit direction is the outward normal of a flat face, to within rounding. Planes answer too.
bool convex_has_face(const Shape* shape, Vec3 normal);

// The shape under an invertible linear map about its origin, as the simplest kind that is exact. A map that turns a
// box, capsule or cone off its axes needs a rotation besides: the result is `turn` applied to `*result`. With `turn`
// null the map must be diagonal.
cn_Result convex_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result);
