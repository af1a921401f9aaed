// Approximate convex decomposition.
#pragma once

#include "math/vector.h"

typedef struct Decomposition {
    const float* vertices;
    uint32_t vertex_count;
    const uint32_t* indices; // Null: the vertices in order.
    uint32_t triangle_count; // At least 1.
    int32_t max_hulls;
    float tolerance; // Zero: a share of the mesh's size.
    // Is given the points of each hull in turn. Any result but CN_OK ends the work.
    cn_Result (*take)(void* context, const float* points, int32_t count);
    void* context;
} Decomposition;

cn_Result decompose(const Decomposition* job);
