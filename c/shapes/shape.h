// What every kind of shape has in common.
//
// A convex shape is a core swollen by `radius`. Geometry is stored relative to the centroid, in the axes that it was
// given in, so that it keeps its precision however far from the origin it was made. A shape with no volume has its
// origin for a centroid.
#pragma once

#include <stdatomic.h>

#include "geometry/hull.h"
#include "include/cairn/shapes.h"
#include "math/rotation.h"

typedef enum ShapeKind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_HULL,
    SHAPE_CONE,      // A cylinder, a cone or anything between.
    SHAPE_STRETCHED, // Another convex shape under a linear map that no other kind can stand for.
    SHAPE_PLANE,
    SHAPE_MESH,
    SHAPE_HEIGHT_FIELD,
    SHAPE_COMPOUND,
} ShapeKind;

typedef struct cn_Shape Shape;
typedef struct Surface Surface;
typedef struct Compound Compound;

struct cn_Shape {
    ShapeKind kind;
    float radius;
    // Of a ball about the centroid that fits inside a convex shape; the least of a compound's convex children; FLT_MAX
    // where there is none, so that tolerances follow the other shape of a pair.
    float inner_radius;
    float core_radius; // From the centroid to the farthest point of the core: no point of it swings faster. 0 for a
                       // plane.
    Vec3 half_extents; // Of the box around the core: (0, half, 0) for a capsule, and a box's own.
    Vec3 box_center;   // Of that box, from the centroid.
    // The core of a box or hull. A box's faces are -x, +x, -y, +y, -z, +z; bits 0, 1 and 2 of the index of one of its
    // vertices are set where x, y and z are positive.
    Hull* hull;
    Vec3 centroid; // From the shape's origin.
    // Principal moments about the centroid at a mass of 1. Equal to the bit where symmetry has it so.
    Vec3 unit_inertia;
    Quat inertia_rotation; // Turns the principal axes into the shape's.
    double volume;
    uint64_t content_hash; // Of everything that defines it, and nothing that was built for it. Saved data holds it.
    // The same with 0.2 for each friction that was not given. States name it so if they are older than that
    // distinction.
    uint64_t former_hash;
    _Atomic int32_t references;

    float cap_radii[2]; // Of a cone's core, at the bottom and the top.
    // A stretched shape is the whole of `source`, radius and all, under `map`. It is all core.
    Shape* source; // Never stretched itself.
    Mat3 map;

    Surface* surface;   // Meshes and height fields; see surface.h.
    Compound* compound; // See compound.h.

    float sizes[4]; // What a sphere, capsule, box or cone was made from, which rounding has blurred in the rest.
};

// Planes are not: they have no bounds and no support.
INLINE bool shape_is_convex(const Shape* shape) {
    return shape->kind < SHAPE_PLANE;
}

INLINE bool shape_is_surface(const Shape* shape) {
    return shape->kind == SHAPE_MESH || shape->kind == SHAPE_HEIGHT_FIELD;
}

// Of a ball about the centroid that fits inside a convex shape's core.
INLINE float core_inner_radius(const Shape* shape) {
    return shape->inner_radius - shape->radius;
}

// A box around the rotated shape, from its centroid: tight for a convex one. A plane reaches PLANE_EXTENT.
#define PLANE_EXTENT 4e12F
void shape_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high);
