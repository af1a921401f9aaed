#pragma once

#include "collide/collide.h"

// What clip_faces makes of the front of a triangle as A and an unrounded box as B, in closed form. Of the triangle's
// own sides and vertices, only those of its `crests` make points.
void clip_box_to_triangle(const CollideInput* input, uint32_t crests, Manifold* manifold);
