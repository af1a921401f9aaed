// Contacts on a flat face, where either shape may be curved.
#pragma once

#include "collide/axes.h"

// As clip_faces, for any convex kinds, with faces numbered as in outline.h. A may be a plane.
void clip_outlines(const CollideInput* input, const Axis* axis, Manifold* manifold);

// As clip_outlines, with a flat quadrilateral for A. The quadrilateral is given in the shape's own frame, and faces the
// shape.
void clip_to_quad(const Shape* shape, const Vec3 corners[4], Vec3 normal, float margin, float slop, Manifold* manifold);

// Four points of a rim, a quarter turn apart, as multiples of its two radii u and v.
typedef struct RimPoints {
    F4 u, v;
    I4 features;
} RimPoints;

// `fall_u` and `fall_v` are how far the rim falls along each radius. The deepest point is first, unless the rim is
// level. While the rim is nearly level, feature ids follow the points' places on the rim. Once it is clearly tilted,
// they count from the deepest point.
RimPoints rim_points(float fall_u, float fall_v, float radius, float slop);
