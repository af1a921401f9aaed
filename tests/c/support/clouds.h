// Clouds of points to make hulls from.
#pragma once

#include "random.h"
#include "shapes/shape.h"

// Each lies within the cube from -1 to 1.
typedef enum CloudKind {
    CLOUD_FILLED_CUBE,
    CLOUD_SPHERE,
    CLOUD_LATTICE,  // On a 5 x 5 x 5 grid, so with repeated, collinear and coplanar points.
    CLOUD_BOX_SKIN, // The corners of the cube, then points on its edges and faces. Needs at least 8.
    CLOUD_PRISM,    // Two regular polygons, of count / 2 sides.
    CLOUD_CONE,
    CLOUD_CLUSTERS, // Six knots of points, each from 1e-8 to 1e-3 across.
    CLOUD_KIND_COUNT,
} CloudKind;

// Stretches, turns and moves a cloud, which is then rounded to floats.
typedef struct Placement {
    Vec3d scale;
    Basis rotation;
    Vec3d offset;
} Placement;

// Shuffled points as x, y, z, for free().
float* cloud_make(Random* random, CloudKind kind, int32_t count, const Placement* placement);

Vec3d cloud_point(const float* points, int64_t index);

// The hull of such a cloud, which must have one.
Shape* cloud_hull(Random* random, CloudKind kind, int32_t count, const Placement* placement);

// A shape of any proportions up to about 8 to 1, whose largest half extent is about `size`.
Shape* random_shape(Random* random, ShapeKind kind, double size);

// The same with rounded edges, at times all the way. A cone is then a cylinder.
Shape* random_rounded_shape(Random* random, ShapeKind kind, double size);

// Shrinks by up to about 3, and may shear and mirror.
Mat3 random_map(Random* random);
