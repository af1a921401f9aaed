// Matrices in double precision.
#pragma once

#include "math/rotation.h"
#include "math/vector_double.h"

// The columns of a 3 x 3 matrix.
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

INLINE Vec3d mat3d_column(const Mat3d* m, int32_t index) {
    return index == 0 ? m->x : index == 1 ? m->y : m->z;
}

INLINE void mat3d_add(Mat3d* sum, const Mat3d* m) {
    *sum = (Mat3d){vec3d_add(sum->x, m->x), vec3d_add(sum->y, m->y), vec3d_add(sum->z, m->z)};
}

// sum += s v vᵀ
INLINE void mat3d_add_outer(Mat3d* sum, Vec3d v, double s) {
    Vec3d u = vec3d_scale(v, s);
    mat3d_add(sum, &(Mat3d){{u.x * v.x, u.x * v.y, u.x * v.z},
                            {u.x * v.y, u.y * v.y, u.y * v.z},
                            {u.x * v.z, u.y * v.z, u.z * v.z}});
}

INLINE Mat3d mat3d_scale(const Mat3d* m, double s) {
    return (Mat3d){vec3d_scale(m->x, s), vec3d_scale(m->y, s), vec3d_scale(m->z, s)};
}

INLINE double mat3d_trace(const Mat3d* m) {
    return m->x.x + m->y.y + m->z.z;
}
