// Distances between convex shapes by brute force, in doubles. It reads a hull's vertices, edges and faces, but not its
// planes, and shares no code with the engine's collision. Where a shape is curved it searches over directions, and
// may fall a little short of the true gap.
#pragma once

#include "random.h"
#include "shapes/shape.h"

// A shape in place: a point, a segment or a polyhedron, swollen by a radius. A cone is a segment with a rim at
// each end, and a stretched shape has an ellipsoid within its core.
typedef struct Solid {
    bool is_curved;
    Basis map; // Of the unit ball, and of the unit circle in x and z.
    double rims[2], ball;
    double radius;
    int32_t vertex_count, edge_count, triangle_count;
    Vec3d vertices[HULL_MAX_VERTICES];
    int32_t edges[HULL_MAX_EDGES][2]; // A point has one edge, of no length.
    int32_t triangles[HULL_MAX_FACES][3];
} Solid;

typedef struct Gap {
    double distance;   // In overlap, minus the shortest move that parts them.
    double separation; // The best along any face normal or cross product of edges. Never more than the distance.
    Vec3d normal;      // From the first solid to the second. Zero where the cores just touch.
} Gap;

void solid_place(Solid* solid, const Shape* shape, const Basis* rotation, Vec3d centroid);

// The point of the core that is farthest along a direction.
Vec3d solid_support(const Solid* solid, Vec3d direction);

// From a point to the surface; negative inside.
double solid_distance(const Solid* solid, Vec3d point);

// The gap between the shadows of two solids on a unit axis that points from `a` to `b`.
double solids_gap_along(const Solid* a, const Solid* b, Vec3d axis);

// The best gap along those face normals and cross products of edges that are within `cosine` of a direction.
// Every direction counts for curved shapes.
double solids_separation_near(const Solid* a, const Solid* b, Vec3d direction, double cosine);

Gap solids_gap(const Solid* a, const Solid* b);

// The same two, with a direction that the search on curved shapes tries besides its own. A rough distance
// will do if it is at least `enough`.
Gap solids_gap_from(const Solid* a, const Solid* b, Vec3d hint);
double solid_distance_from(const Solid* solid, Vec3d point, Vec3d hint, double enough);
