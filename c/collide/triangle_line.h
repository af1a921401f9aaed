#pragma once

#include "collide/collide.h"
#include "geometry/segment.h"

// Points along the normal of a triangle, as A, for a straight line of B's core: the ends of the part that is over the
// triangle. An end that a side has cut counts only if that side has its bit in `crests`. False if no part is over it.
bool clip_line_to_triangle(const CollideInput* input, Segment line, uint32_t crests, Manifold* manifold);
