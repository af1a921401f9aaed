// Casts and overlap tests between shapes of any kind, in the frame of the target, from its centroid.
#pragma once

#include "shapes/shape.h"

// A leaf of a compound counts if it names a layer in `mask`, or names none and `own` is set.
typedef struct LeafFilter {
    uint32_t mask;
    bool own;
} LeafFilter;

#define EVERY_LEAF ((LeafFilter){UINT32_MAX, true})

typedef struct ShapeCast {
    const Shape* target;
    LeafFilter filter;
    const Shape* moving; // A solid: see shape_is_solid.
    Transform start;
    Vec3 travel;
    float limit; // The greatest fraction of interest.
    // Whether to skip convex parts and triangles that overlap the shape at the start, instead of hitting them at
    // fraction 0.
    bool ignore_initial;
} ShapeCast;

// The nearest hit. A one-sided triangle is hit only from the front. Shapes that merely touch at the start may slide
// or part; an overlap gives the normal of the shortest way out.
bool shape_cast(const ShapeCast* cast, ShapeHit* hit);

// Whether two shapes overlap. If they do, `hit` gets some point of the overlap, unless it is null. `other` is a solid.
// A triangle counts from either side.
bool shapes_overlap(const Shape* target, LeafFilter filter, const Shape* other, const Transform* pose, ShapeHit* hit);
