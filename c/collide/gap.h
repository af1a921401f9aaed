// Overlaps and casts between two convex shapes, in the frame of A.
#pragma once

#include "collide/casts.h"
#include "shapes/distance.h"

// If the cores overlap, so that `gap` is not `known`, this fills it in with the direction and depth of penetration.
void gap_resolve(const Shape* a, const Shape* b, const Transform* b_in_a, Gap* gap);

// From a convex shape to a point, which may be inside it.
INLINE Gap gap_to_point(const Shape* shape, Vec3 point) {
    Transform pose = {TRANSFORM_IDENTITY.rotation, point};
    Gap gap = gap_measure(shape, &POINT_SHAPE, &pose);
    gap_resolve(shape, &POINT_SHAPE, &pose, &gap);
    return gap;
}

// Casts at a convex shape or a plane. On a hit it sets the fraction, the point and the normal, and otherwise nothing.
// `start_error` is how far rounding in earlier changes of frame may have moved the start.
bool gap_cast(const ShapeCast* cast, float start_error, ShapeHit* hit);
