// What a soup of triangles encloses, and how far away that is, sampled at the nodes of a grid. Lengths are in cells.
#pragma once

#include "math/vector_double.h"

typedef union Point {
    Vec3d v;
    double at[3];
} Point;

typedef struct Extent {
    Point low, high;
} Extent;

#define EMPTY_EXTENT ((Extent){{{DBL_MAX, DBL_MAX, DBL_MAX}}, {{-DBL_MAX, -DBL_MAX, -DBL_MAX}}})

INLINE void extent_add(Extent* extent, Point p) {
    for (int32_t axis = 0; axis < 3; axis++) {
        extent->low.at[axis] = min_d(extent->low.at[axis], p.at[axis]);
        extent->high.at[axis] = max_d(extent->high.at[axis], p.at[axis]);
    }
}

INLINE Vec3d extent_size(const Extent* extent) {
    return vec3d_sub(extent->high.v, extent->low.v);
}

typedef struct SolidNode {
    Vec3 nearest;   // A point of the surface.
    float distance; // To the solid or the surface, whichever is nearer.
    int8_t winding; // While lines are cast: the signed crossings since the node before.
    bool crossed;   // Whether those are an odd number.
    uint8_t votes;  // Votes that the node is inside.
    bool solid, seen;
} SolidNode;

#define BLANK_NODE ((SolidNode){.distance = FLT_MAX})

typedef struct Solid {
    Point* points;
    uint32_t* corners;
    int32_t point_count, triangle_count;
    const uint32_t* welded; // The corners again, numbered alike wherever they are at one place.
    Extent extent;
    Vec3d origin; // Where node (0, 0, 0) is, in the units that the points came in.
    double cell;  // In those units. If it is zero, one is chosen.
    int32_t counts[3], strides[3];
    SolidNode* nodes; // A block for memory_free.
} Solid;

// Given the triangles, and an extent that has a size, chooses a grid and moves points and extent into its units. It
// may turn triangles over. False when memory has run out.
bool solid_sample(Solid* solid);

// Adds each crossing of a triangle by a line along an axis to the node after it.
void solid_mark_crossings(Solid* solid, int32_t axis);

// In cells: how far the sampled distances may overstate the true ones. No tolerance is set below this, or pieces would
// be cut for errors that are only sampling. With less, sampling is slower, and with much more, hulls fit loosely.
// Test: decomposition/decompose "parts that run through each other weigh once".
#define SOLID_NOISE 0.5
// Estimates the distance from a point to the solid, and returns `least` if that is greater. The estimate is usually a
// little low, and never more than SOLID_NOISE too high.
double solid_clearance(const Solid* solid, Point p, double least);

// Whether all the nodes around a point are in the solid.
bool solid_buries(const Solid* solid, Point p);

// Whether a point of the extent is enclosed. Near the surface, this visits every triangle.
bool solid_contains(const Solid* solid, Point p);

// Whether the node that a point rounds down to is in the solid.
bool solid_has_node(const Solid* solid, Point p);

// Calls `visit` for points all over a triangle, at most `spacing` apart.
void sample_triangle(const Point corners[3], double spacing, void (*visit)(void* context, Point p), void* context);
