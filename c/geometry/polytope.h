// A convex polyhedron that planes cut down, in doubles. It keeps only edges, so a cut has no corners to put in order.
#pragma once

#include "geometry/hull.h"
#include "math/vector_double.h"

// Space for the largest hull and as many faces again. A cell of a fracture has about 15 of its own.
#define POLYTOPE_MAX_FACES (2 * HULL_MAX_FACES)
#define POLYTOPE_MAX_VERTICES (2 * POLYTOPE_MAX_FACES)
#define POLYTOPE_MAX_EDGES (3 * POLYTOPE_MAX_FACES)

// It is too large for the stack.
typedef struct Polytope {
    int32_t vertex_count, edge_count;
    int32_t face_count; // Counts those that have been cut away too.
    Vec3d vertices[POLYTOPE_MAX_VERTICES];
    HullEdge edges[POLYTOPE_MAX_EDGES];
    Vec3 normals[POLYTOPE_MAX_FACES];

    // Working space.
    double heights[POLYTOPE_MAX_VERTICES];
    uint16_t places[POLYTOPE_MAX_VERTICES];
    int16_t crossings[POLYTOPE_MAX_FACES][2];
    Vec3 rounded[POLYTOPE_MAX_VERTICES];
} Polytope;

// Starts from a hull at a pose.
void polytope_begin(Polytope* polytope, const Hull* hull, const Transform* pose);

// Keeps the part where normal · p <= offset, for a unit normal, and returns whether that changed anything. A part that
// is thinner than `tolerance` is neither cut off nor kept, and then no vertex is left.
bool polytope_cut(Polytope* polytope, Vec3d normal, double offset, double tolerance);

// As hull_build of its vertices.
cn_Result polytope_hull(Polytope* polytope, Hull** hull, Vec3* centroid);
