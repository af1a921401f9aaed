// Overlaps and casts between two convex shapes, in the frame of A.
#pragma once

#include "collide/casts.h"
#include "shapes/distance.h"

// Fills in a gap that is not known, with the way out and the depth.
void gap_resolve(const Shape* a, const Shape* b, const Transform* b_in_a, Gap* gap);

// A cast at a convex shape or a plane. It sets the fraction, the point and the normal, and only for a hit.
// `doubt` is how far rounding in the frames that it came through may have moved its start.
bool gap_close(const ShapeCast* cast, float doubt, ShapeHit* hit);
