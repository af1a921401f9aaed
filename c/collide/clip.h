// Face contacts between hulls.
#pragma once

#include "collide/axes.h"

// Clips the other hull's most opposed face to the sides of the axis's face, and keeps the points within the margin.
// The radii of both shapes are allowed for.
void clip_faces(const CollideInput* input, const Axis* axis, Manifold* manifold);
