// What every kind of shape has in common. Shapes are immutable, and counted by reference. Each kind answers questions
// through its ShapeClass (shape_class.h). Meshes and height fields are called surfaces (surface.h), and surfaces and
// compounds (compound.h) together are called assemblies.
//
// A convex shape is a core swollen by `radius`. Geometry is stored relative to the centroid, in the axes that it was
// given in, so that it keeps its precision however far from the origin it was made. A shape with no volume has its
// origin for a centroid.
#pragma once

#include <stdatomic.h>

#include "geometry/box.h"
#include "geometry/hull.h"
#include "math/rotation.h"
#include "shapes/shape_class.h"

typedef struct Surface Surface;
typedef struct Compound Compound;
typedef struct Sdf Sdf;
typedef struct RestMesh RestMesh;

struct cn_Shape {
    ShapeKind kind;
    float radius;
    // The radius of a ball about the centroid that fits inside a convex shape. A compound has the least of its convex
    // leaves' radii. It is FLT_MAX where there is no such ball, so that tolerances follow the other shape of a pair.
    float inner_radius;
    // The distance from the centroid to the farthest point of the core, which bounds how fast rotation moves it. Zero
    // for a plane.
    float core_radius;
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
    // A hash of all that defines the shape, and of nothing derived from that. Saved data holds it.
    uint64_t content_hash;
    // The content hash with 0.2 in place of each friction that was not given. Older saved states, which do not tell the
    // two apart, name shapes by this hash.
    uint64_t former_hash;
    _Atomic int32_t references;

    float cap_radii[2]; // Of a cone's core, at the bottom and the top.
    // A stretched shape is the whole of `source`, radius and all, under `map`. It is all core.
    Shape* source; // Never stretched itself.
    Mat3 map;

    Surface* surface;    // Meshes and height fields; see surface.h.
    Compound* compound;  // See compound.h.
    Sdf* sdf;            // See sdf/sdf.h.
    RestMesh* rest_mesh; // See deformable/rest_mesh.h.

    // The exact arguments that a kind with `from_sizes` was made from. The other fields have rounded them.
    float sizes[4];
};

INLINE const ShapeClass* shape_class(const Shape* shape) {
    return SHAPE_CLASSES[shape->kind];
}

INLINE bool shape_has(const Shape* shape, ShapeTrait trait) {
    return (shape_class(shape)->traits & trait) != 0;
}

INLINE bool shape_is_convex(const Shape* shape) {
    return shape_has(shape, TRAIT_CONVEX);
}

INLINE bool shape_is_surface(const Shape* shape) {
    return shape_has(shape, TRAIT_TRIANGLES);
}

// These test the kind directly, which spares inner loops a read of the ShapeClass.
INLINE bool core_is_segment(const Shape* shape) {
    return (shape->kind == SHAPE_SPHERE) | (shape->kind == SHAPE_CAPSULE);
}

INLINE bool core_is_own_box(const Shape* shape) {
    return core_is_segment(shape) | (shape->kind == SHAPE_BOX);
}

INLINE bool core_is_polytope(const Shape* shape) {
    return core_is_own_box(shape) | (shape->kind == SHAPE_HULL);
}

// Returns the source of a stretched shape, and any other shape unchanged.
INLINE const Shape* unstretched(const Shape* shape) {
    return shape->kind == SHAPE_STRETCHED ? shape->source : shape;
}

// Of a ball about the centroid that fits inside a convex shape's core.
INLINE float core_inner_radius(const Shape* shape) {
    return shape->inner_radius - shape->radius;
}

// In units of length: how far the box of a plane reaches. A body beyond that would fall through it.
// Test: physics/pairs "rests on a plane 1e7 from the origin".
#define PLANE_EXTENT 4e12F

// A box around the rotated shape, from its centroid: tight for a convex one. A plane reaches PLANE_EXTENT.
INLINE void shape_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    shape_class(shape)->extent(shape, rotation, low, high);
}

// As shape_extent, for a shape whose core is its own box. The rotation is given by its columns.
INLINE Box own_box_extent(const Shape* shape, F4 x, F4 y, F4 z) {
    Vec3 half = shape->half_extents;
    F4 high = f4_abs(x) * half.x + f4_abs(y) * half.y + f4_abs(z) * half.z + (F4){1, 1, 1, 0} * shape->radius;
    return (Box){-high, high};
}

// As shape_extent, for a step's inner loops.
INLINE Box shape_turned_box(const Shape* shape, const Mat3* rotation) {
    if (core_is_own_box(shape))
        return own_box_extent(shape, row_from_vec3(rotation->x), row_from_vec3(rotation->y),
                              row_from_vec3(rotation->z));
    Vec3 low;
    Vec3 high;
    shape_extent(shape, rotation, &low, &high);
    return (Box){row_from_vec3(low), row_from_vec3(high)};
}

// The box around a shape at a pose, padded for rounding.
INLINE Box shape_box_at(const Shape* shape, const Transform* pose) {
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &pose->rotation, &low, &high);
    Position origin = {pose->origin.x, pose->origin.y, pose->origin.z};
    return box_placed((Box){row_from_vec3(low), row_from_vec3(high)}, origin);
}
