// The distance between the cores of any two convex shapes. Everything is in the frame of A.
#pragma once

#include "geometry/simplex.h"
#include "shapes/shape.h"

typedef struct CoreDistance {
    // The gap that the cores surely leave along the normal, which is their distance to within about 1e-7 of their size.
    // Zero if they touch or overlap: then both points are one that they share, and the normal is only a guess.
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

// The point of B's core less A's that is least along a direction. How far along it lies is the gap that way.
SimplexCorner core_pair_support(const CorePair* pair, Vec3d direction);

// A unit direction from A to B, and the gap between the cores along it.
typedef struct CoreGap {
    Vec3d normal;
    double gap;
} CoreGap;

// Runs GJK from a unit direction, and returns the widest gap that it saw. It stops within `tolerance` of the distance,
// or early at a gap of `enough`. The cores overlap, or as good as, if that gap is not positive.
CoreGap core_pair_search(const CorePair* pair, Vec3d start, double enough, double tolerance, Simplex* simplex);
