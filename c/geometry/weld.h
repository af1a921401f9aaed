#pragma once

#include "math/vector.h"

INLINE Vec3 point_at(const float* points, uint32_t index) {
    const float* p = points + 3 * (size_t)index;
    return vec3(p[0], p[1], p[2]);
}

// Rewrites the corners of triangles so that points which are equal, or differ only by rounding, have one index. False
// when memory has run out.
bool weld_corners(const float* points, uint32_t point_count, uint32_t* corners, uint32_t triangle_count);
