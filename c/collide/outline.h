// The part of a convex core that faces one way: a point, a line, a polygon or a disc.
#pragma once

#include "geometry/segment.h"
#include "shapes/shape.h"

// Flat faces are a hull's, or a cone's bottom and top, whether stretched or not. These are in the shape's frame.
typedef struct Flat {
    Vec3 normal; // Zero where a cone ends in a point.
    float offset;
} Flat;

int32_t flat_count(const Shape* shape);
Flat flat_of(const Shape* shape, int32_t face);

// The face that is nearest to facing along a direction, or NONE.
int32_t flat_toward(const Shape* shape, Vec3 direction);

typedef enum OutlineKind {
    OUTLINE_CORNERS,
    OUTLINE_DISC,
    OUTLINE_PLANE,
} OutlineKind;

typedef struct Outline {
    OutlineKind kind;
    Flat flat;         // Its normal is zero for a point or a line.
    Vec3 center, u, v; // A disc's rim is center + u cos t + v sin t.
    int32_t count;
    Vec3 corners[HULL_MAX_VERTICES]; // In order around the outline, either way.
    uint16_t ids[HULL_MAX_VERTICES];
} Outline;

// A shape in the frame that outlines are wanted in. Directions are in that frame too, and of unit length.
typedef struct Posed {
    const Shape* shape;
    const Transform* pose;
} Posed;

void outline_of_face(Posed posed, int32_t face, Outline* outline);

// The feature that would rest on a plane which the shape moved into along `direction`. It includes the shape's farthest
// point in that direction.
void outline_toward(Posed posed, Vec3 direction, Outline* outline);

// The straight line on a shape's surface that passes through its farthest point in a direction, and is nearest to
// square to that direction. It may have no length.
typedef struct Ridge {
    Segment line;
    float bends[2]; // At each end, a lower bound on the core's radius of curvature across the line.
} Ridge;

Ridge ridge_toward(Posed posed, Vec3 direction);
