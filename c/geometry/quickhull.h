// The triangulated hull of points on an integer grid. Every decision is exact, so no cloud can tangle it.
#pragma once

#include "geometry/hull.h"
#include "math/vector_double.h"

// Twice what a hull may keep, since some vertices turn out to lie within a face or an edge.
#define QUICKHULL_MAX_VERTICES (2 * HULL_MAX_VERTICES)
#define QUICKHULL_MAX_TRIANGLES (2 * QUICKHULL_MAX_VERTICES - 4)

// Coordinates are less than 2^30 in size, so that the cross product of two differences fits 64 bits.
typedef struct GridPoint {
    int32_t x, y, z;
    int32_t next; // Quickhull's own: links the points that wait outside one triangle.
} GridPoint;

typedef struct HullTriangle {
    uint16_t vertices[3];  // Counter-clockwise from outside.
    uint16_t neighbors[3]; // Across the edge from each vertex to the next.
    Vec3d normal;          // Outward, and as long as twice the area.
} HullTriangle;

typedef struct Triangulation {
    int32_t vertex_count, triangle_count;
    GridPoint vertices[QUICKHULL_MAX_VERTICES];
    HullTriangle triangles[QUICKHULL_MAX_TRIANGLES];
} Triangulation;

// Four points far apart, and the size of the cloud along axes that follow them.
typedef struct CloudFrame {
    int32_t corners[4];
    Vec3d along, across, normal; // Unit and right-handed, unless the cloud is a point or a line.
    double length;               // From the first corner to the second.
    double width;                // From their line to the third.
    double low, high;            // The range of normal · p.
} CloudFrame;

typedef struct Quickhull Quickhull;

INLINE Vec3d grid_position(GridPoint p) {
    return vec3d(p.x, p.y, p.z);
}

// The place in a triangle that follows `corner`.
INLINE int32_t next_corner(int32_t corner) {
    return corner == 2 ? 0 : corner + 1;
}

// The place of one of a triangle's vertices.
INLINE int32_t corner_of(const HullTriangle* triangle, int32_t vertex) {
    return (triangle->vertices[1] == vertex) + 2 * (triangle->vertices[2] == vertex);
}

// `count` is at least 1.
CloudFrame cloud_frame(const GridPoint* points, int32_t count);

// Working space for any number of runs, in a block for memory_free. Null when memory has run out.
Quickhull* quickhull_create(void);

// Adds the farthest point until none is more than about `slack` outside, or `budget` have been added. False if the
// points are coplanar.
bool quickhull_run_within(Quickhull* work, GridPoint* points, int32_t count, int32_t budget, double slack,
                          Triangulation* result);

INLINE bool quickhull_run(Quickhull* work, GridPoint* points, int32_t count, int32_t budget, Triangulation* result) {
    return quickhull_run_within(work, points, count, budget, 0, result);
}
