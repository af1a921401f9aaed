// Vectors, rotations and symmetric matrices, four at a time: each lane holds a separate value.
#pragma once

#include "math/lanes.h"
#include "math/rotation.h"

typedef struct Wide3 {
    F4 x, y, z;
} Wide3;

typedef struct WideQuat {
    Wide3 v;
    F4 w;
} WideQuat;

typedef struct WideMat3 {
    Wide3 x, y, z; // Columns.
} WideMat3;

typedef struct WideSym3 {
    F4 xx, xy, xz, yy, yz, zz;
} WideSym3;

INLINE Wide3 wide3(Vec3 v) {
    return (Wide3){f4(v.x), f4(v.y), f4(v.z)};
}

// The first three fields of a transposed record.
INLINE Wide3 wide3_from(F4x4 fields) {
    return (Wide3){fields.row[0], fields.row[1], fields.row[2]};
}

// Transposes into one row for each vector. The fourth float of each row is unspecified.
INLINE F4x4 wide3_rows(Wide3 v) {
    return f4_transpose(v.x, v.y, v.z, v.z);
}

#define WIDE3_ZERO ((Wide3){{0}, {0}, {0}})

INLINE Vec3 wide3_lane(const Wide3* v, int32_t lane) {
    return vec3(v->x[lane], v->y[lane], v->z[lane]);
}

INLINE void wide3_set_lane(Wide3* wide, int32_t lane, Vec3 v) {
    wide->x[lane] = v.x;
    wide->y[lane] = v.y;
    wide->z[lane] = v.z;
}

INLINE F4 row_from_vec3(Vec3 v) {
    return (F4){v.x, v.y, v.z, 0};
}

INLINE Vec3 vec3_from_row(F4 row) {
    return vec3(row[0], row[1], row[2]);
}

INLINE Wide3 wide3_add(Wide3 a, Wide3 b) {
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Wide3 wide3_sub(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Wide3 wide3_mul(Wide3 a, Wide3 b) {
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE Wide3 wide3_div(Wide3 a, Wide3 b) {
    return (Wide3){a.x / b.x, a.y / b.y, a.z / b.z};
}

INLINE Wide3 wide3_scale(Wide3 a, F4 s) {
    return (Wide3){a.x * s, a.y * s, a.z * s};
}

// a + b s
INLINE Wide3 wide3_add_scaled(Wide3 a, Wide3 b, F4 s) {
    return wide3_add(a, wide3_scale(b, s));
}

INLINE Wide3 wide3_abs(Wide3 a) {
    return (Wide3){f4_abs(a.x), f4_abs(a.y), f4_abs(a.z)};
}

INLINE F4 wide3_dot(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE F4 wide3_length(Wide3 a) {
    return f4_sqrt(wide3_dot(a, a));
}

INLINE Wide3 wide3_cross(Wide3 a, Wide3 b) {
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE Wide3 wide3_keep(Mask mask, Wide3 a) {
    return (Wide3){f4_keep(mask, a.x), f4_keep(mask, a.y), f4_keep(mask, a.z)};
}

INLINE Wide3 wide3_select(Mask mask, Wide3 yes, Wide3 no) {
    return (Wide3){f4_select(mask, yes.x, no.x), f4_select(mask, yes.y, no.y), f4_select(mask, yes.z, no.z)};
}

// As vec3_normalize_or does, with zero for the fallback.
INLINE Wide3 wide3_normalize(Wide3 a) {
    F4 squared = wide3_dot(a, a);
    F4 length = f4_sqrt(squared);
    return wide3_keep(squared > f4(1e-35F), (Wide3){a.x / length, a.y / length, a.z / length});
}

// Holds each component within ±limit. A NaN becomes -limit.
INLINE Wide3 wide3_clamp(Wide3 a, float limit) {
    F4 high = f4(limit);
    F4 low = f4(-limit);
    return (Wide3){f4_min(high, f4_max(low, a.x)), f4_min(high, f4_max(low, a.y)), f4_min(high, f4_max(low, a.z))};
}

// The factor, at most 1, that brings a vector of this squared length within `limit`.
INLINE F4 f4_limit_factor(F4 length_squared, F4 limit) {
    return f4_min(f4(1), limit / f4_sqrt(length_squared));
}

INLINE WideQuat wide_quat(Quat q) {
    return (WideQuat){wide3(quat_vector(q)), f4(q.w)};
}

INLINE WideQuat wide_quat_from(F4x4 fields) {
    return (WideQuat){wide3_from(fields), fields.row[3]};
}

INLINE WideQuat wide_quat_conjugate(WideQuat q) {
    return (WideQuat){{-q.v.x, -q.v.y, -q.v.z}, q.w};
}

// Rotation b, then a.
INLINE WideQuat wide_quat_mul(WideQuat a, WideQuat b) {
    return (WideQuat){wide3_add(wide3_add_scaled(wide3_scale(b.v, a.w), a.v, b.w), wide3_cross(a.v, b.v)),
                      a.w * b.w - wide3_dot(a.v, b.v)};
}

INLINE Wide3 wide_quat_rotate(WideQuat q, Wide3 v) {
    Wide3 half = wide3_cross(q.v, wide3_add_scaled(wide3_cross(q.v, v), v, q.w));
    return wide3_add(v, wide3_add(half, half));
}

INLINE WideMat3 wide_mat3(const Mat3* m) {
    return (WideMat3){wide3(m->x), wide3(m->y), wide3(m->z)};
}

INLINE WideMat3 wide_mat3_from_quat(WideQuat q) {
    Wide3 v = q.v;
    Wide3 d = wide3_add(v, v);
    return (WideMat3){
        {1 - (v.y * d.y + v.z * d.z), v.x * d.y + q.w * d.z, v.x * d.z - q.w * d.y},
        {v.x * d.y - q.w * d.z, 1 - (v.x * d.x + v.z * d.z), v.y * d.z + q.w * d.x},
        {v.x * d.z + q.w * d.y, v.y * d.z - q.w * d.x, 1 - (v.x * d.x + v.y * d.y)},
    };
}

INLINE Wide3 wide_mat3_mul(const WideMat3* m, Wide3 v) {
    return wide3_add_scaled(wide3_add_scaled(wide3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

INLINE Wide3 wide_mat3_transpose_mul(const WideMat3* m, Wide3 v) {
    return (Wide3){wide3_dot(m->x, v), wide3_dot(m->y, v), wide3_dot(m->z, v)};
}

INLINE Wide3 wide_sym3_mul(const WideSym3* m, Wide3 v) {
    return (Wide3){m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
                   m->xz * v.x + m->yz * v.y + m->zz * v.z};
}

INLINE WideSym3 wide_sym3_add(WideSym3 a, WideSym3 b) {
    return (WideSym3){a.xx + b.xx, a.xy + b.xy, a.xz + b.xz, a.yy + b.yy, a.yz + b.yz, a.zz + b.zz};
}

INLINE F4 wide_sym3_trace(const WideSym3* m) {
    return m->xx + m->yy + m->zz;
}

// 1 / x, or zero unless x is over `least`.
INLINE F4 f4_invert_above(F4 x, F4 least) {
    return f4_keep(x > f4_max(f4(1e-36F), least), 1.0F / x);
}

// The inverse of a positive semidefinite matrix, as L⁻ᵀ D⁻¹ L⁻¹. Directions in which the matrix is at most `least`
// count as zero. The result is then a generalised inverse, which solves any system that has a solution.
INLINE WideSym3 wide_sym3_invert(const WideSym3* m, F4 least) {
    F4 dx = f4_invert_above(m->xx, least);
    F4 yx = m->xy * dx;
    F4 zx = m->xz * dx;
    F4 dy = f4_invert_above(m->yy - yx * m->xy, least + least * yx * yx);
    F4 yz = m->yz - yx * m->xz;
    F4 zy = yz * dy;
    F4 corner = yx * zy - zx;
    F4 dz = f4_invert_above(m->zz - zx * m->xz - zy * yz, least + least * (corner * corner + zy * zy));
    F4 xz = corner * dz;
    F4 y_from_x = yx * dy;
    F4 z_from_y = zy * dz;
    return (WideSym3){dx + yx * y_from_x + corner * xz, -y_from_x - zy * xz, xz, dy + zy * z_from_y, -z_from_y, dz};
}

// m + s v vᵀ
INLINE WideSym3 wide_sym3_add_outer(WideSym3 m, Wide3 v, F4 s) {
    Wide3 u = wide3_scale(v, s);
    return (WideSym3){m.xx + u.x * v.x, m.xy + u.x * v.y, m.xz + u.x * v.z,
                      m.yy + u.y * v.y, m.yz + u.y * v.z, m.zz + u.z * v.z};
}
