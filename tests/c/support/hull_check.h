// Checks a hull against what geometry/hull.h promises.
#pragma once

#include "shapes/shape.h"

// Faces are flat, and clouds are held, to within this many roundings of the largest coordinate.
#define ROUNDINGS 16

// A simplified hull loses at most this share of the cloud's radius.
#define SIMPLIFIED_LOSS 0.03

// Next to a very sharp edge, floats cannot tell faces apart, and this share of the radius may be lost.
#define SHARP_EDGE_LOSS 0.01

// It is closed and convex, its tables agree, and its faces are convex polygons, flat to within `tolerance`.
void check_hull(const Hull* hull, double tolerance);

// No point is farther than `loss` outside the shape.
void check_holds_cloud(const Shape* shape, const float* points, int32_t count, double loss);
