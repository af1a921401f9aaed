// One rigid transform, with each vector in a row of lanes whose fourth is zero. It is several times quicker than a
// Transform where poses are made and combined.
#pragma once

#include "math/wide.h"

typedef struct Pose {
    F4 x, y, z; // Its axes.
    F4 origin;
} Pose;

// Loads sixteen bytes, so the four bytes after the vector must be readable.
INLINE F4 row_load(const Vec3* v) {
    return __builtin_shufflevector(f4_load(v), f4(0), 0, 1, 2, 7);
}

INLINE F4 row_yzx(F4 row) {
    return __builtin_shufflevector(row, row, 1, 2, 0, 3);
}

INLINE F4 row_zxy(F4 row) {
    return __builtin_shufflevector(row, row, 2, 0, 1, 3);
}

// With s = 2 (y z, z x, x y) and t = 2 w (x, y, z), the matrix has s + t and s - t on either side of its diagonal.
INLINE Pose pose_from_quat(F4 q) {
    F4 doubled = q + q;
    F4 squares = q * doubled;
    F4 diagonal = 1 - (row_yzx(squares) + row_zxy(squares));
    F4 products = row_yzx(q) * row_zxy(doubled);
    F4 plus = row_yzx(products + doubled * q[3]);
    F4 minus = row_zxy(products - doubled * q[3]);
    return (Pose){f4_select((Mask){-1, 0, 0, 0}, diagonal, __builtin_shufflevector(minus, plus, 0, 5, 2, 3)),
                  f4_select((Mask){0, -1, 0, 0}, diagonal, __builtin_shufflevector(minus, plus, 0, 1, 6, 3)),
                  f4_select((Mask){0, 0, -1, 0}, diagonal, __builtin_shufflevector(minus, plus, 4, 1, 2, 3)), f4(0)};
}

INLINE F4 pose_rotate(const Pose* pose, F4 v) {
    return pose->x * v[0] + pose->y * v[1] + pose->z * v[2];
}

INLINE F4 pose_point(const Pose* pose, F4 point) {
    return pose_rotate(pose, point) + pose->origin;
}

INLINE Vec3 pose_rotate_vec3(const Pose* pose, Vec3 v) {
    return vec3_from_row(pose->x * v.x + pose->y * v.y + pose->z * v.z);
}

// The opposite rotation, with no origin.
INLINE Pose pose_turned_back(const Pose* pose) {
    F4x4 rows = f4_transpose(pose->x, pose->y, pose->z, f4(0));
    return (Pose){rows.row[0], rows.row[1], rows.row[2], f4(0)};
}

// Pose b, then a.
INLINE Pose pose_mul(const Pose* a, const Pose* b) {
    return (Pose){pose_rotate(a, b->x), pose_rotate(a, b->y), pose_rotate(a, b->z), pose_point(a, b->origin)};
}

INLINE Pose pose_from_transform(const Transform* t) {
    // The origin ends the record, so its row is read a float early.
    F4 origin = __builtin_shufflevector(f4_load((const char*)&t->origin - sizeof(float)), f4(0), 1, 2, 3, 4);
    return (Pose){row_load(&t->rotation.x), row_load(&t->rotation.y), row_load(&t->rotation.z), origin};
}

// Each store's fourth float is overwritten by the next.
INLINE void pose_to_transform(const Pose* pose, Transform* t) {
    f4_store((char*)t, pose->x);
    f4_store((char*)t + sizeof(Vec3), pose->y);
    f4_store((char*)t + 2 * sizeof(Vec3), pose->z);
    t->origin = vec3_from_row(pose->origin);
}
