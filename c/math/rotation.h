// Quaternions, matrices and rigid transforms.
#pragma once

#include "math/vector.h"

typedef cn_Quat Quat;

// The columns of a 3 x 3 matrix.
typedef struct Mat3 {
    Vec3 x, y, z;
} Mat3;

// Takes points from a local frame to its parent's.
typedef struct Transform {
    Mat3 rotation;
    Vec3 origin;
} Transform;

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})
#define TRANSFORM_IDENTITY ((Transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

INLINE Vec3 quat_vector(Quat q) {
    return vec3(q.x, q.y, q.z);
}

INLINE Quat quat_conjugate(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

INLINE float quat_dot(Quat a, Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Rotation b, then a.
INLINE Quat quat_mul(Quat a, Quat b) {
    Vec3 u = quat_vector(a);
    Vec3 v = quat_vector(b);
    Vec3 w = vec3_add(vec3_add(vec3_scale(v, a.w), vec3_scale(u, b.w)), vec3_cross(u, v));
    return (Quat){w.x, w.y, w.z, a.w * b.w - vec3_dot(u, v)};
}

// v + 2 u x (u x v + w v)
INLINE Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 u = quat_vector(q);
    return vec3_add_scaled(v, vec3_cross(u, vec3_add_scaled(vec3_cross(u, v), v, q.w)), 2);
}

INLINE Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_conjugate(q), v);
}

// Normalises a quaternion, and returns false if it is zero or not finite. A quaternion of unit length keeps its bits.
bool quat_normalize(Quat* q);

// The rotation whose matrix this is.
Quat quat_from_mat3(const Mat3* m);

// The axis times the angle of the shorter way round.
Vec3 quat_to_rotation_vector(Quat q);
Quat quat_from_rotation_vector(Vec3 turn);

INLINE Mat3 mat3_from_quat(Quat q) {
    float x2 = q.x + q.x;
    float y2 = q.y + q.y;
    float z2 = q.z + q.z;
    return (Mat3){
        {1 - (q.y * y2 + q.z * z2), q.x * y2 + q.w * z2, q.x * z2 - q.w * y2},
        {q.x * y2 - q.w * z2, 1 - (q.x * x2 + q.z * z2), q.y * z2 + q.w * x2},
        {q.x * z2 + q.w * y2, q.y * z2 - q.w * x2, 1 - (q.x * x2 + q.y * y2)},
    };
}

INLINE Vec3 mat3_mul(const Mat3* m, Vec3 v) {
    return vec3_add(vec3_add(vec3_scale(m->x, v.x), vec3_scale(m->y, v.y)), vec3_scale(m->z, v.z));
}

INLINE Vec3 mat3_transpose_mul(const Mat3* m, Vec3 v) {
    return vec3(vec3_dot(m->x, v), vec3_dot(m->y, v), vec3_dot(m->z, v));
}

// a b
INLINE Mat3 mat3_after(const Mat3* a, const Mat3* b) {
    return (Mat3){mat3_mul(a, b->x), mat3_mul(a, b->y), mat3_mul(a, b->z)};
}

// aᵀ b
INLINE Mat3 mat3_transpose_after(const Mat3* a, const Mat3* b) {
    return (Mat3){mat3_transpose_mul(a, b->x), mat3_transpose_mul(a, b->y), mat3_transpose_mul(a, b->z)};
}

INLINE Mat3 mat3_transpose(const Mat3* m) {
    return (Mat3){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

INLINE Vec3 transform_point(const Transform* t, Vec3 p) {
    return vec3_add(mat3_mul(&t->rotation, p), t->origin);
}

INLINE Vec3 transform_point_back(const Transform* t, Vec3 p) {
    return mat3_transpose_mul(&t->rotation, vec3_sub(p, t->origin));
}

// Transform b, then a.
INLINE Transform transform_mul(const Transform* a, const Transform* b) {
    return (Transform){mat3_after(&a->rotation, &b->rotation), transform_point(a, b->origin)};
}

INLINE Transform transform_inverse(const Transform* t) {
    return (Transform){mat3_transpose(&t->rotation), vec3_neg(mat3_transpose_mul(&t->rotation, t->origin))};
}
