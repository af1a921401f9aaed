// The smooth surface that a field's samples were taken from, to second order. All is in the grid and in cells.
#pragma once

#include "shapes/sdf/sdf.h"

typedef struct SdfBend {
    float distance;
    Vec3 normal;
    Mat3 change; // Of the normal, for a step along each axis.
} SdfBend;

// The sum of the curvatures in a cell, or NaN if an edge is near. `corner` is the cell's lowest sample in a block with
// this many along each side, which has one more beyond the cell on every side.
float sdf_even_curvature(const int16_t* corner, ptrdiff_t side);

// False if an edge is near, or the band's end.
bool sdf_bend_at(const Sdf* sdf, Vec3 point, SdfBend* bend);

// In 1 / cells. A surface that bends less is flat: its facets are then too shallow to brake what rolls on them.
// Test: physics/sdf-curves "keeps rolling".
#define LEAST_CURVATURE 0.004F
