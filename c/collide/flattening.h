// A small body on a large round shape touches it at one point, which runs across the body's face at the least tilt. The
// solver holds points fixed for a step, and would chase that one for ever. So the round shape counts as flat as far as
// the point can run in a step.
#pragma once

#include "collide/toi.h"

// Spreads a meeting's points over that flat spot, unless it is no wider than a slop. The other body may tilt by `tilt`,
// and `reach` is its radius.
void toi_flatten(const Approach* approach, bool round_is_b, float tilt, float reach, ToiManifold* toi);

// Whether a shape may curve gently enough for that under another. A ball has no face for the point to run across.
INLINE bool shape_may_flatten(const Shape* shape, const Shape* other) {
    float girth = max_f(shape->half_extents.x, shape->half_extents.z) + shape->radius;
    // In a mixed heap, a branch on any one of these would be a guess.
    bool may = (shape->hull == NULL) & shape_is_convex(shape) & (other->core_radius > 0) &
               (girth > other->core_radius + other->radius);
    return may && shape_is_convex(other);
}
