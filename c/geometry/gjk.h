// The distance between two convex sets of points (Gilbert, Johnson and Keerthi, 1988).
#pragma once

#include "geometry/hull.h"
#include "math/rotation.h"

// A GJK answer, in the frame of A.
typedef struct Nearest {
    float distance; // Zero if the sets overlap, and then nothing else is set.
    Vec3 normal;    // From A to B.
    Vec3 on_a;
    // The first and last of the distinct vertices of A that carry its nearest point, and how many there are.
    int32_t vertices_a[2];
    int32_t vertex_count_a;
} Nearest;

// Only the hulls' vertices are read. The search starts from vertex `start_a` of A.
Nearest gjk_nearest(const Hull* a, const Hull* b, const Transform* b_in_a, int32_t start_a);
