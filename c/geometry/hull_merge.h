// Merges the triangles of a hull into flat convex faces.
#pragma once

#include "geometry/quickhull.h"

typedef struct MergedFaces {
    int32_t count;
    Vec3 normals[HULL_MAX_FACES];
    uint16_t start[HULL_MAX_FACES + 1];
    uint16_t vertices[2 * HULL_MAX_EDGES];
    uint16_t face_of_triangle[HULL_MAX_FACES];
} MergedFaces;

// Each face fits between two planes `tolerance` apart, and each vertex keeps at least three faces. The mesh has at most
// HULL_MAX_VERTICES.
void hull_merge(const Triangulation* mesh, double tolerance, MergedFaces* faces);

// Finds an edge that is not convex by its faces' rounded normals and the rounded `vertices`, if there is one, and
// writes its two ends.
bool hull_find_flat_edge(const Triangulation* mesh, const MergedFaces* faces, const Vec3* vertices, int32_t ends[2]);
