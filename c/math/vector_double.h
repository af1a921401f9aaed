// Vectors in double precision, for what is worked out once and then rounded.
#pragma once

#include "math/lanes.h"
#include "math/rotation.h"

typedef cn_Position Vec3d;

#if defined(__wasm_simd128__)
// Through a lane, or V8 would branch.
INLINE double min_d(double a, double b) {
    return wasm_f64x2_extract_lane(wasm_f64x2_pmin(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}

INLINE double max_d(double a, double b) {
    return wasm_f64x2_extract_lane(wasm_f64x2_pmax(wasm_f64x2_splat(a), wasm_f64x2_splat(b)), 0);
}
#else
INLINE double min_d(double a, double b) {
    return b < a ? b : a;
}

INLINE double max_d(double a, double b) {
    return a < b ? b : a;
}
#endif

INLINE double clamp_d(double x, double low, double high) {
    return min_d(max_d(x, low), high);
}

INLINE Vec3d vec3d(double x, double y, double z) {
    return (Vec3d){x, y, z};
}

INLINE Vec3d vec3_widen(Vec3 a) {
    return vec3d(a.x, a.y, a.z);
}

INLINE Vec3 vec3d_round(Vec3d a) {
    return vec3((float)a.x, (float)a.y, (float)a.z);
}

INLINE Vec3d vec3d_add(Vec3d a, Vec3d b) {
    return vec3d(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec3d vec3d_sub(Vec3d a, Vec3d b) {
    return vec3d(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec3d vec3d_scale(Vec3d a, double s) {
    return vec3d(a.x * s, a.y * s, a.z * s);
}

// a + b s
INLINE Vec3d vec3d_add_scaled(Vec3d a, Vec3d b, double s) {
    return vec3d_add(a, vec3d_scale(b, s));
}

INLINE Vec3d vec3d_abs(Vec3d a) {
    return vec3d(fabs(a.x), fabs(a.y), fabs(a.z));
}

INLINE double vec3d_dot(Vec3d a, Vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec3d vec3d_cross(Vec3d a, Vec3d b) {
    return vec3d(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE double vec3d_length_squared(Vec3d a) {
    return vec3d_dot(a, a);
}

INLINE double vec3d_length(Vec3d a) {
    return sqrt(vec3d_dot(a, a));
}

// Zero stays zero.
INLINE Vec3d vec3d_normalize(Vec3d a) {
    double length = vec3d_length(a);
    return length > 0 ? vec3d(a.x / length, a.y / length, a.z / length) : a;
}

// Shortens a vector to `limit` if it is longer.
INLINE Vec3d vec3d_capped(Vec3d a, double limit) {
    double squared = vec3d_dot(a, a);
    return squared > limit * limit ? vec3d_scale(a, limit / sqrt(squared)) : a;
}

// Shortens a vector to `limit` if it is longer, and rounds it to floats.
INLINE Vec3 vec3d_round_within(Vec3d a, double limit) {
    return vec3d_round(vec3d_capped(a, limit));
}

INLINE Vec3d mat3_mul_wide(const Mat3* m, Vec3d v) {
    return vec3d_add_scaled(vec3d_add_scaled(vec3d_scale(vec3_widen(m->x), v.x), vec3_widen(m->y), v.y),
                            vec3_widen(m->z), v.z);
}

INLINE Vec3d mat3_transpose_mul_wide(const Mat3* m, Vec3d v) {
    return vec3d(vec3d_dot(vec3_widen(m->x), v), vec3d_dot(vec3_widen(m->y), v), vec3d_dot(vec3_widen(m->z), v));
}

// The determinant, which is negative for a map that mirrors.
INLINE double mat3_volume(const Mat3* m) {
    return vec3d_dot(vec3_widen(m->x), vec3d_cross(vec3_widen(m->y), vec3_widen(m->z)));
}
