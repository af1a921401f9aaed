// Approximate convex decomposition.
//
// repeats.h resolves duplicated triangles, and solid.h samples what the mesh encloses on a grid. pieces.h makes the
// hull of the part of that solid within a box, and measures its error. cuts.c chooses where to split a box, and
// decompose.c splits and merges pieces until they meet the tolerance or the budget.
#pragma once

#include "math/vector.h"

typedef struct Decomposition {
    const float* vertices;
    uint32_t vertex_count;
    const uint32_t* indices; // Null: the vertices in order.
    uint32_t triangle_count; // At least 1.
    int32_t max_hulls;
    float tolerance; // Zero: a share of the mesh's size.
    // Called with the points of each hull in turn. Any result but CN_OK ends the work.
    cn_Result (*take)(void* context, const float* points, int32_t count);
    void* context;
} Decomposition;

cn_Result decompose(const Decomposition* job);
