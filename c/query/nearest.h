// The point of a shape that is nearest to a given one, in the shape's frame, from its centroid.
#pragma once

#include "collide/casts.h"

// Farther than any two points of a world are apart, and its square is still a float.
#define ANY_DISTANCE 1e14F

// The hit's fraction is the distance, at most `limit`. A point in a solid is its own nearest, and has no normal.
bool nearest_point(const Shape* shape, LeafFilter filter, Vec3 point, float limit, ShapeHit* hit);
