// What the files of this folder share.
#pragma once

#include "math/vector_double.h"
#include "shapes/shape.h"

INLINE bool size_is_valid(float size) {
    return in_range(size, CN_MIN_SIZE, CN_MAX_SIZE);
}

// Moves a finished draft to the heap, with its hash and one reference. Its hull is freed if that fails.
cn_Result shape_publish(const Shape* draft, Shape** shape);

// The moments of inertia at a mass of 1, from the mean squares of the coordinates along the principal axes.
Vec3 inertia_from_spread(Vec3d spread);

// Sets the volume, the moments and the principal axes from the hull.
void shape_weigh_hull(Shape* shape);

void hull_extent(const Hull* hull, const Mat3* rotation, Vec3* low, Vec3* high);
