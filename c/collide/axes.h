// The separating-axis test for boxes and hulls.
#pragma once

#include "collide/collide.h"
#include "geometry/segment.h"

// Edges nearer to parallel than this sine give no axis: it would be mostly rounding, and their faces give one as good.
#define PARALLEL_EDGE_SINE 0.002F

// A face of B must beat A's by this many slops, or rounding would choose between two that lie flush.
#define FACE_B_BIAS 0.1F

typedef struct Axis {
    AxisKind kind;
    int32_t index_a, index_b; // The face, or the two edges.
    float separation;
    Vec3 normal; // From A to B.
} Axis;

// Separations are between the cores. A search ends early, with no other promise, once it finds a gap of at least the
// margin.
typedef struct Axes {
    Axis face;
    Axis best;        // That face, or a pair of edges that beats it.
    Segment edges[2]; // Those edges, in the frame of A.
} Axes;

void find_box_axes(const CollideInput* input, Axes* axes);
void find_hull_axes(const CollideInput* input, Axes* axes);

// Measures the cached axis alone. False if there is none, or its edges no longer make one.
bool find_cached_axis(const CollideInput* input, const CollideCache* cache, Axes* axes);
