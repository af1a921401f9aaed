// Contacts on a flat face, where either shape may be curved.
#pragma once

#include "collide/axes.h"

// As clip_faces, for any convex kinds, with faces numbered as in outline.h. A may be a plane.
void clip_outlines(const CollideInput* input, const Axis* axis, Manifold* manifold);

// The same on a flat quadrilateral, as A, that is given in the shape's own frame and faces it.
void clip_to_quad(const Shape* shape, const Vec3 corners[4], Vec3 normal, float margin, float slop, Manifold* manifold);

// Four points of a rim, a quarter turn apart, as multiples of its two radii u and v.
typedef struct RimPoints {
    F4 u, v;
    I4 features;
} RimPoints;

// Takes how far the rim falls along each radius. The deepest point is first, unless the rim is level. Until it is
// clearly tilted the points are named for where they are on the rim, and then for where they are from the deepest.
RimPoints rim_points(float fall_u, float fall_v, float radius, float slop);
