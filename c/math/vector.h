// Scalars, vectors and world positions.
//
// Everything in this folder gives the same bits on every platform. Vec3, Quat and Mat3 (rotation.h) hold floats, and
// the types that end in "d" hold doubles. F4 (lanes.h) is a SIMD vector of four lanes. A Wide type (wide.h) holds four
// separate values, one to a lane, whereas a row (pose.h) holds one vector across the lanes. trig.h and the exact_ files
// stand in for the C library's transcendental functions.
#pragma once

#include <float.h>
#include <math.h>

#include "include/cairn/base.h"
#include "math/lanes.h"

typedef cn_Vec3 Vec3;
typedef cn_Position Position;

#define PI 3.14159265358979323846

// Unlike fminf and fmaxf, these give the same bits everywhere when the arguments are zeros of either sign. They go
// through a lane because V8 turns a choice between two floats into a branch.
INLINE float min_f(float a, float b) {
    return f4_min(f4(a), f4(b))[0];
}

INLINE float max_f(float a, float b) {
    return f4_max(f4(a), f4(b))[0];
}

INLINE float clamp_f(float x, float low, float high) {
    return min_f(max_f(x, low), high);
}

// False for a NaN.
INLINE bool in_range(double x, double low, double high) {
    return x >= low && x <= high;
}

INLINE Vec3 vec3(float x, float y, float z) {
    return (Vec3){x, y, z};
}

INLINE Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec3 vec3_neg(Vec3 a) {
    return vec3(-a.x, -a.y, -a.z);
}

INLINE Vec3 vec3_scale(Vec3 a, float s) {
    return vec3(a.x * s, a.y * s, a.z * s);
}

INLINE Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

// a + b s
INLINE Vec3 vec3_add_scaled(Vec3 a, Vec3 b, float s) {
    return vec3_add(a, vec3_scale(b, s));
}

INLINE Vec3 vec3_abs(Vec3 a) {
    return vec3(fabsf(a.x), fabsf(a.y), fabsf(a.z));
}

INLINE Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

INLINE Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

INLINE float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

INLINE float vec3_length_squared(Vec3 a) {
    return vec3_dot(a, a);
}

INLINE float vec3_length(Vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

INLINE bool vec3_is_zero(Vec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

// Whether every component is finite and no larger than `limit`.
INLINE bool vec3_within(Vec3 a, float limit) {
    return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

// The unit vector along `a`, or `fallback` if it is too short to have a direction.
INLINE Vec3 vec3_normalize_or(Vec3 a, Vec3 fallback) {
    float squared = vec3_length_squared(a);
    if (!(squared > 1e-35F)) return fallback;
    float length = sqrtf(squared);
    return vec3(a.x / length, a.y / length, a.z / length);
}

// Completes unit `n` to a frame with t1 x t2 = n. From Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
INLINE void vec3_tangents(Vec3 n, Vec3* t1, Vec3* t2) {
    float sign = copysignf(1, n.z + 0.0F);
    float a = -1.0F / (sign + n.z);
    float b = n.x * n.y * a;
    *t1 = vec3(1.0F + sign * n.x * n.x * a, sign * b, -sign * n.x);
    *t2 = vec3(b, sign + n.y * n.y * a, -n.y);
}

// a - b, rounded only after the subtraction.
INLINE Vec3 position_sub(Position a, Position b) {
    return vec3((float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z));
}

INLINE Position position_add(Position a, Vec3 b) {
    return (Position){a.x + b.x, a.y + b.y, a.z + b.z};
}
