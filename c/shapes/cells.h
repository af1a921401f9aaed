// Cuts a solid into Voronoi cells: each is all that is nearer to its site than to any other. Points and poses are in
// the solid's frame, from its centroid.
#pragma once

#include "include/cairn/fracture.h"
#include "math/vector_double.h"
#include "shapes/compound.h"

// A fragment is the part of one leaf in one cell, which is its `child`. They are in the order of their cells, and each
// holds a reference to its shape.
typedef struct Fragments {
    ARRAY(Leaf) list;
    Allocator allocator; // For its user's arrays too.
} Fragments;

typedef struct CellPattern {
    Vec3d point;
    int32_t count; // With none, the cells are a compound's children.
    uint32_t seed;
    float focus;
} CellPattern;

// Whether it is convex, or a compound of only convex shapes.
bool shape_can_break(const Shape* shape);

// Whether a solid may be cut into this many cells. A refusal is recorded for cn_last_error.
bool cells_allow(const Shape* solid, uint32_t count);

// Whatever the result, the fragments, which start as zeros, are to be released.
cn_Result cells_cut(Shape* solid, const CellPattern* pattern, Fragments* fragments);
void fragments_release(Fragments* fragments);

// Writes the pattern's sites, which lie in the leaves. False when memory has run out.
bool cells_place_sites(const Leaf* leaves, int32_t leaf_count, const CellPattern* pattern, Vec3d* sites);

// From a point to a leaf: zero inside it.
float leaf_distance(const Leaf* leaf, Vec3d point);
