// Which cells of a lattice a mesh fills.
#pragma once

#include "shapes/deformable/derive.h"

// It spans the mesh's box exactly, so that a box is filled exactly.
typedef struct Grid {
    F4 low, pitch;
    I4 counts;
    ARRAY(uint8_t) filled;
    Allocator allocator;
} Grid;

INLINE int32_t grid_index(I4 counts, I4 at) {
    return at[0] + counts[0] * (at[1] + counts[1] * at[2]);
}

INLINE I4 grid_place(I4 counts, int32_t index) {
    return (I4){index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1], 0};
}

INLINE bool grid_has(I4 counts, I4 at) {
    return (mask_bits((at < i4(0)) | (at >= counts)) & 7) == 0;
}

// The 27 places around and at one.
INLINE I4 grid_neighbor(I4 at, int32_t which) {
    return at + grid_place(i4(3), which) - (I4){1, 1, 1, 0};
}

// Fills the cells whose middles are inside the mesh, and those that its thin parts pass through. `surface` is the mesh
// as a shape. False when memory has run out.
bool grid_fill(Grid* grid, const CleanMesh* mesh, const Shape* surface);
