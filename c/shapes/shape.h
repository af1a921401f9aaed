// What every kind of shape has in common.
//
// A shape is a core (a point, a segment along y or a hull) swollen by `radius`. Its geometry is stored relative to its
// centroid, in the axes that it was given in, so that it keeps its precision however far from the origin it was made.
#pragma once

#include <stdatomic.h>

#include "geometry/hull.h"
#include "math/rotation.h"

typedef enum ShapeKind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_HULL,
} ShapeKind;

struct cn_Shape {
    ShapeKind kind;
    float radius;       // Zero for boxes and hulls.
    float inner_radius; // Of the largest ball about the centroid that fits inside the shape.
    float core_radius;  // From the centroid to the farthest point of the core: no point of it swings faster.
    Vec3 half_extents;  // Of the box around the core: (0, half, 0) for a capsule, and a box's own.
    Vec3 box_center;    // Of that box, from the centroid. Zero except for hulls.
    Hull* hull;         // Boxes and hulls only. A box's faces are -x, +x, -y, +y, -z, +z; bits 0, 1 and 2 of the index
                        // of one of its vertices are set where x, y and z are positive.
    Vec3 centroid;      // From the shape's origin.
    Vec3
        unit_inertia; // Principal moments about the centroid at a mass of 1. Equal to the bit where symmetry has it so.
    Quat inertia_rotation; // Turns the principal axes into the shape's.
    double volume;
    uint64_t content_hash; // Of the kind and geometry.
    _Atomic int32_t references;
};

typedef struct cn_Shape Shape;

void shape_retain(Shape* shape);

// The tight box around the rotated shape, from its centroid.
void shape_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high);
