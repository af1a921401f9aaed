#pragma once

#include "collide/collide.h"

// A closed form of clip_faces, for the front of a triangle as A and an unrounded box as B. The triangle's own sides and
// vertices make points only where `crests` has their bits.
void clip_box_to_triangle(const CollideInput* input, uint32_t crests, Manifold* manifold);
