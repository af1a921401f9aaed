// The space between two convex shapes, which casts, overlap tests and nearest points are all made from. Everything is
// in the frame of A, which may also be a plane or a flat triangle.
#pragma once

#include "shapes/shape.h"

typedef struct Gap {
    float distance; // Between the surfaces; not positive in overlap.
    bool known;     // The cores are apart. If not, the distance is no measure of the overlap, and nothing else is set.
    Vec3 normal;    // From A to B.
    Vec3 point;     // On the surface of A.
} Gap;

// A sphere of no size, with which a ray or a point stands for a shape.
extern const Shape POINT_SHAPE;

// `guess` is a direction from A to B, such as the last normal, or zero.
Gap gap_measure_from(const Shape* a, const Shape* b, const Transform* b_in_a, Vec3 guess);

INLINE Gap gap_measure(const Shape* a, const Shape* b, const Transform* b_in_a) {
    return gap_measure_from(a, b, b_in_a, vec3(0, 0, 0));
}

// Snaps `normal` to that of a face of the shape if they differ only by rounding, and otherwise returns it unchanged.
Vec3 gap_face_normal(const Shape* shape, Vec3 normal);

// The rounding error to expect in the distance between two shapes.
INLINE float gap_rounding(const Shape* a, const Shape* b) {
    return 2 * FLT_EPSILON * (a->core_radius + a->radius + b->core_radius + b->radius);
}
