// The plane that touches a convex obstacle nearest to a point or a segment, which may be inside it. The obstacle is all
// behind such a plane, so one is a contact, and also a bound on the distance from anywhere else.
#pragma once

#include "shapes/surface.h"

// A convex shape, a plane, or one triangle of a surface, which then has no inside. All is in its own frame.
typedef struct Obstacle {
    const Shape* shape;
    const Triangle* triangle; // Or null.
    Vec3 front;               // That triangle's normal.
} Obstacle;

typedef struct Tangent {
    Vec3 normal;    // Out of the obstacle.
    float distance; // Of the point above the plane.
    bool flat;      // The plane is that of a face.
    uint8_t edges;  // Of a triangle: a bit for each edge that the plane touches it on.
} Tangent;

Tangent tangent_near_point(const Obstacle* obstacle, Vec3 point);

// Given the tangents of a segment's ends, finds its own to within `tolerance`, and says how far along it is nearest.
Tangent tangent_near_segment(const Obstacle* obstacle, Vec3 start, Vec3 span, Tangent at_start, Tangent at_end,
                             float tolerance, float* along);

// The point that is farthest in a unit direction. It is not for a plane.
Vec3 obstacle_support(const Obstacle* obstacle, Vec3 direction);
