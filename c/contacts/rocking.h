// An egg, or a ball that is weighted to one side, rocks because its contact runs ahead of its centre of mass. The
// solver holds levers fixed for a step, and with those of the step's start the rocking would grow for ever.
#pragma once

#include "world/graph/colliders.h"

typedef struct Rocking {
    // How far the levers move by the middle of the step, in the primary's frame, where that rights either body.
    Vec3 shift;
    // A body that rocks faster than steps can follow would gain energy whatever the shift. This is the rolling radius
    // whose resistance prevents that. It fades with the square of the angle that the rocking goes through in a step.
    float drag;
    Vec3 rolling_impulse; // With which the solve is to start, if there is a drag.
} Rocking;

Rocking rocking_of(const World* world, const Frame* frame, const Contact* contact, Vec3 point, Vec3 normal);

// A rim that lies nearly flat curves so gently that its lowest point races round it, from triangle to triangle, and no
// shift keeps up. This is the rolling radius whose resistance takes back what that lag can add; zero for other
// contacts.
float rim_drag(const World* world, const Frame* frame, const Contact* contact, const Manifold* manifold);

INLINE bool shape_has_rims(const Shape* shape) {
    return unstretched(shape)->kind == SHAPE_CONE;
}

// Only ovals, and curved shapes whose mass is off centre, can rock. Others curve about their centroids or more tightly.
INLINE bool shape_may_rock(const Shape* shape, F4 centroid_from_center) {
    bool off_center = mask_bits(centroid_from_center != f4(0)) != 0;
    return shape_has(shape, TRAIT_ROCKS) | (((shape->radius > 0) | (shape->kind == SHAPE_CONE)) & off_center);
}

INLINE bool primary_may_rock(const Frame* frame) {
    return shape_may_rock(frame->approach.input.a, frame->pose.origin);
}

INLINE bool secondary_may_rock(const Frame* frame) {
    return shape_may_rock(frame->approach.input.b,
                          row_from_vec3(frame->approach.input.b_in_a.origin) - frame->secondary_center);
}
