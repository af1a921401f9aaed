#pragma once

#include "collide/collide.h"

// Points along the normal of a triangle, as A, for the part of a round cap of B's core that is over it. The cap is
// square to B's y axis, which must not lie along the triangle.
void clip_disc_to_triangle(const CollideInput* input, Vec3 center, float radius, Manifold* manifold);
