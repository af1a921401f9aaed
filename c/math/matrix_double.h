// Matrices in double precision.
#pragma once

#include "math/rotation.h"
#include "math/vector_double.h"

// Columns.
typedef struct Mat3d {
    Vec3d x, y, z;
} Mat3d;

#define MAT3D_IDENTITY ((Mat3d){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

INLINE Mat3d mat3_widen(const Mat3* m) {
    return (Mat3d){vec3_widen(m->x), vec3_widen(m->y), vec3_widen(m->z)};
}

INLINE Mat3 mat3d_round(const Mat3d* m) {
    return (Mat3){vec3d_round(m->x), vec3d_round(m->y), vec3d_round(m->z)};
}

INLINE Mat3d mat3d_abs(const Mat3d* m) {
    return (Mat3d){vec3d_abs(m->x), vec3d_abs(m->y), vec3d_abs(m->z)};
}

INLINE Mat3d mat3d_transpose(const Mat3d* m) {
    return (Mat3d){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

INLINE Vec3d mat3d_mul(const Mat3d* m, Vec3d v) {
    return vec3d_add_scaled(vec3d_add_scaled(vec3d_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

// Map b, then a.
INLINE Mat3d mat3d_product(const Mat3d* a, const Mat3d* b) {
    return (Mat3d){mat3d_mul(a, b->x), mat3d_mul(a, b->y), mat3d_mul(a, b->z)};
}

INLINE double mat3d_determinant(const Mat3d* m) {
    return vec3d_dot(m->x, vec3d_cross(m->y, m->z));
}

// The determinant must not be zero.
INLINE Mat3d mat3d_inverse(const Mat3d* m) {
    double factor = 1 / mat3d_determinant(m);
    Mat3d rows = {vec3d_scale(vec3d_cross(m->y, m->z), factor), vec3d_scale(vec3d_cross(m->z, m->x), factor),
                  vec3d_scale(vec3d_cross(m->x, m->y), factor)};
    return mat3d_transpose(&rows);
}
