// Contact points between two convex shapes. Everything is in the frame of shape A, whose origin is its centroid.
//
// A convex shape is a core, such as a point, a segment or a polyhedron, swollen by a radius. collide_shapes picks a
// method for the two kinds (pairings.h), which finds a normal, clips the features that face each other, and reduces the
// points to a manifold. Most tolerances are in slops (world/tolerances.h), so that they follow the shapes' size.
//
// toi.h adds the motion of the coming step, and surface_contacts.h collides a shape with the triangles of a mesh or
// height field. casts.h has shape casts and overlap tests for queries. Nothing in this folder knows of bodies.
#pragma once

#include "shapes/shape.h"

// A larger patch is reduced to this many points.
#define MANIFOLD_MAX_POINTS 4

typedef struct ManifoldPoint {
    Vec3 position;    // Midway between the two surfaces.
    float separation; // Along the normal; negative in overlap.
    uint32_t feature; // Names the features that made the point, so that it can inherit its impulse.
} ManifoldPoint;

typedef struct Manifold {
    Vec3 normal; // From A to B. Set even when there are no points.
    // With points, this is the least of their separations. Without points, it is a lower bound on the gap along the
    // normal.
    float separation;
    // How far the shapes may move against each other before a corner that was left out could matter.
    float headroom;
    int32_t count;
    ManifoldPoint points[MANIFOLD_MAX_POINTS];
} Manifold;

typedef enum AxisKind {
    AXIS_NONE,
    AXIS_FACE_A,
    AXIS_FACE_B,
    AXIS_EDGES,
} AxisKind;

// The features that gave the last answer for a pair, which are tried first next time. All zero is empty. It may come
// from saved data, so its indices are checked where they are used.
typedef struct CollideCache {
    uint16_t kind; // An AxisKind.
    uint16_t index_a, index_b;
    float separation; // At the last full search.
} CollideCache;

typedef struct CollideInput {
    const Shape* a;
    const Shape* b;
    Transform b_in_a;
    float margin; // Points are made where the gap is less than this.
    float slop;   // Differences smaller than this are not worth a change of features.
} CollideInput;

INLINE float pair_radius(const CollideInput* input) {
    return input->a->radius + input->b->radius;
}

// The margin as a gap between the cores.
INLINE float core_margin(const CollideInput* input) {
    return input->margin + pair_radius(input);
}

// Takes convex shapes in any order of kinds, or a plane as A. A hull may be a flat triangle with two faces, whose inner
// radius is zero. A contact on a flat face has exactly that face's normal. Near the centre of a curved shape, the way
// out may be a little longer than the shortest.
void collide_shapes(const CollideInput* input, CollideCache* cache, Manifold* manifold);
