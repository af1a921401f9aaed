// The axes of a part that faces some way on its body, as a vehicle and a wing do: +z forward, +y up and +x to the left.
#pragma once

#include "schema/records.h"

// The cosine that `up` and `forward` may have between them. It lets directions be written to two decimal places.
#define MOST_SKEW 0.01F

// For unit vectors.
INLINE bool axes_are_square(Vec3 up, Vec3 forward) {
    return arg_holds(fabsf(vec3_dot(up, forward)) <= MOST_SKEW, "forward", "must be at right angles to up");
}

INLINE Mat3 axes_facing(Vec3 up, Vec3 forward) {
    Vec3 left = vec3_normalize_or(vec3_cross(up, forward), vec3(1, 0, 0));
    return (Mat3){left, up, vec3_cross(left, up)};
}
