// The simplex of a GJK search (Gilbert, Johnson and Keerthi, 1988), and its nearest point to the origin. It is kept in
// doubles: a pebble against a cliff makes triangles too thin for floats.
#pragma once

#include "math/vector_double.h"

typedef struct SimplexCorner {
    Vec3d at; // A point of B less a point of A.
    Vec3 on_a;
    int32_t vertex_a; // The index of that point, if A is a hull.
} SimplexCorner;

// Weights that place a point in the simplex.
typedef struct Blend {
    double weight[4];
    Vec3d at;
    double distance_squared;
} Blend;

typedef struct Simplex {
    SimplexCorner corners[4];
    int32_t count; // Four only once it holds the origin.
    Blend nearest;
} Simplex;

INLINE void simplex_begin(Simplex* simplex, SimplexCorner corner) {
    simplex->corners[0] = corner;
    simplex->count = 1;
    simplex->nearest = (Blend){{1}, corner.at, vec3d_length_squared(corner.at)};
}

// Adds a corner and drops those that are no longer needed. False, with nothing changed, if that brings it no nearer.
bool simplex_advance(Simplex* simplex, SimplexCorner corner);

// The point of A that the nearest point comes from.
Vec3 simplex_point_on_a(const Simplex* simplex);
