// The part of a solid within a box, and its hull. Lengths are in the cells of the solid's grid.
#pragma once

#include "geometry/decompose/solid.h"
#include "geometry/quickhull.h"

// Far less than can be seen, and far more than rounding.
#define HAIR 1e-3

typedef struct Piece {
    Extent box;    // What it was cut to.
    Extent extent; // Of its hull.
    double volume, area;
    double error; // The farthest that its hull stands from the solid.
    int32_t vertex_count;
    GridPoint vertices[HULL_MAX_VERTICES];
} Piece;

// An edge of a triangle that has been clipped to a box.
typedef struct ClippedEdge {
    Point tail, head;
    float facing_area; // Of its polygon, if that faces along an axis and this is its first edge. Otherwise zero.
    int8_t facing_axis;
    bool new_tail; // No earlier edge starts at the same vertex.
} ClippedEdge;

typedef struct Workshop {
    Solid solid;
    double tolerance;
    bool out_of_memory; // Once set, results mean nothing.
    Allocator allocator;
    ARRAY(ClippedEdge) edges;
    ARRAY(GridPoint) cloud;
    ARRAY(uint8_t) sides; // For each point of the solid, while it is clipped: the sides of the box that it is beyond,
    ARRAY(bool) met;      // and whether an edge starts there.
    Quickhull* quickhull;
    Triangulation hull;
} Workshop;

// Clouds are in fixed point, for exact hulls.
#define CLOUD_SCALE 0x1p20

INLINE Point cloud_point(GridPoint p) {
    return (Point){vec3d_scale(grid_position(p), 1 / CLOUD_SCALE)};
}

void cloud_add(Workshop* shop, Point p);
void cloud_add_vertices(Workshop* shop, const GridPoint* vertices, int32_t count);

// Adds the corners of a box that are in the solid. With the clipped surface, they span the solid's part of the box.
void cloud_add_corners(Workshop* shop, const Extent* box, bool exactly);

// Makes `hull` from the cloud, which is used up, and gives a piece its vertices and measures, but for box and error. It
// leaves out points within `slack` of it, and those beyond `budget`. A cloud without area gives no vertices.
void cloud_wrap(Workshop* shop, int32_t budget, double slack, Piece* piece);

// The same in full detail, with the error.
void cloud_finish(Workshop* shop, Piece* piece);

// Fills `edges`.
void clip_surface(Workshop* shop, const Extent* box);

void piece_from_box(Workshop* shop, Extent box, Piece* piece);

// Where to cut a piece in two, so that their hulls hold the least air. False if it is too small.
bool choose_cut(Workshop* shop, const Piece* piece, int32_t* axis, double* place);
