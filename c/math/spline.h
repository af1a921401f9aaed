// A cubic spline with continuous curvature, which is read by the distance along it. It has a frame: x is its tangent,
// and y a normal that turns smoothly. Beyond the ends of an open one it goes straight on.
#pragma once

#include "math/vector_double.h"

typedef struct Knot {
    Vec3d point;
    Vec3d slope; // The derivative by chord length.
    Vec3d normal;
    double start; // The distance along the curve.
} Knot;

// A closed spline has its first knot again as its last.
typedef struct Spline {
    const Knot* knots;
    int32_t count;
    bool closed;
} Spline;

typedef struct SplinePoint {
    Vec3d point, tangent;
    Vec3d curvature; // The tangent's derivative by distance.
    Vec3d turning;   // The frame's turn for each unit of distance: the Darboux vector.
    Quat rotation;
} SplinePoint;

// Fills in knots that have their points. Neighbours must differ. The normals lean toward `up`, or away from it inside a
// loop.
void spline_fit(Knot* knots, int32_t count, bool closed, Vec3d up);

INLINE double spline_length(const Spline* spline) {
    return spline->knots[spline->count - 1].start;
}

SplinePoint spline_at(const Spline* spline, double distance);

// The distance at which the curve is nearest to a point. The first follows the curve from `near`, and the second
// searches all of it, and takes the lap that is nearest to `near`.
double spline_follow(const Spline* spline, Vec3d point, double near);
double spline_search(const Spline* spline, Vec3d point, double near);
