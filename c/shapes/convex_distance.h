// The distance between the cores of any two convex shapes. Everything is in the frame of A.
#pragma once

#include "geometry/simplex.h"
#include "shapes/shape.h"

typedef struct CoreDistance {
    // A lower bound on the gap along the normal, which is the cores' distance to within about 1e-7 of their size. It is
    // zero if they touch or overlap. Then `on_a` and `on_b` are a point that both share, and the normal is only a
    // guess.
    float distance;
    Vec3 normal; // From A to B.
    Vec3 on_a, on_b;
} CoreDistance;

// Radii are left out. Of a hull only the vertices are read. `guess` is a direction from A to B, such as the last
// normal, or zero.
CoreDistance convex_distance(const Shape* a, const Shape* b, const Transform* b_in_a, Vec3 guess);

typedef struct CorePair {
    const Shape* a;
    const Shape* b;
    const Transform* b_in_a;
} CorePair;

// The point of the cores' Minkowski difference, B - A, that is least along a direction. Its dot product with that
// direction is the gap along it.
SimplexCorner core_pair_support(const CorePair* pair, Vec3d direction);

// A unit direction from A to B, and the gap between the cores along it.
typedef struct CoreGap {
    Vec3d normal;
    double gap;
} CoreGap;

// Runs GJK from a unit direction, and returns the widest gap that it saw. It stops within `tolerance` of the distance,
// or early at a gap of `enough`. If the gap is not positive, the cores overlap or touch.
CoreGap core_pair_search(const CorePair* pair, Vec3d start, double enough, double tolerance, Simplex* simplex);
