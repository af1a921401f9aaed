// A small body on a large round shape touches it at one point, which runs across the body's face at the least tilt. The
// solver holds points fixed for a step, so it would always lag behind that point, and the body would rock for ever. So
// the round shape counts as flat as far as the point can run in a step.
#pragma once

#include "collide/toi.h"

// Spreads a manifold's points over that flat spot, unless the spot is no wider than a slop. The other body may tilt by
// `tilt` radians, and `reach` is its radius.
void toi_flatten(const Approach* approach, bool round_is_b, float tilt, float reach, ToiManifold* toi);

// Whether `shape` may curve gently enough to be flattened under `other`. It never is under a ball, which has no face
// for the point to run across.
INLINE bool shape_may_flatten(const Shape* shape, const Shape* other) {
    float girth = max_f(shape->half_extents.x, shape->half_extents.z) + shape->radius;
    // The tests are combined without branches, which would be mispredicted in a heap of mixed shapes.
    bool may = (shape->hull == NULL) & shape_is_convex(shape) & (other->core_radius > 0) &
               (girth > other->core_radius + other->radius);
    return may && shape_is_convex(other);
}
