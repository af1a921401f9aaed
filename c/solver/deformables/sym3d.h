// Symmetric 3 × 3 matrices of doubles, which are the blocks of a rope's solve.
#pragma once

#include "math/matrix_double.h"

typedef struct Sym3d {
    double xx, xy, xz, yy, yz, zz;
} Sym3d;

INLINE Vec3d sym_mul(const Sym3d* m, Vec3d v) {
    return vec3d(m->xx * v.x + m->xy * v.y + m->xz * v.z, m->xy * v.x + m->yy * v.y + m->yz * v.z,
                 m->xz * v.x + m->yz * v.y + m->zz * v.z);
}

INLINE Sym3d sym_add_scaled(Sym3d a, const Sym3d* b, double s) {
    return (Sym3d){a.xx + b->xx * s, a.xy + b->xy * s, a.xz + b->xz * s,
                   a.yy + b->yy * s, a.yz + b->yz * s, a.zz + b->zz * s};
}

INLINE Sym3d sym_add_identity(Sym3d a, double s) {
    return (Sym3d){a.xx + s, a.xy, a.xz, a.yy + s, a.yz, a.zz + s};
}

// m + a bᵀ + b aᵀ
INLINE Sym3d sym_add_products(Sym3d m, Vec3d a, Vec3d b) {
    return (Sym3d){m.xx + 2 * a.x * b.x, m.xy + a.x * b.y + a.y * b.x, m.xz + a.x * b.z + a.z * b.x,
                   m.yy + 2 * a.y * b.y, m.yz + a.y * b.z + a.z * b.y, m.zz + 2 * a.z * b.z};
}

// By L D Lᵀ, with the pivots scaled so that no division waits for another. Cofactors would lose twice the digits.
INLINE Sym3d sym_invert(Sym3d m) {
    double yy = m.xx * m.yy - m.xy * m.xy;
    double yz = m.xx * m.yz - m.xy * m.xz;
    double zz = m.xx * m.zz - m.xz * m.xz;
    double dx = 1 / m.xx;
    double per_yy = 1 / yy;
    double dz = m.xx * yy / (yy * zz - yz * yz);
    double dy = m.xx * per_yy;
    double yx = m.xy * dx;
    double zy = yz * per_yy;
    double corner = yx * zy - m.xz * dx;
    double xz = corner * dz;
    return (Sym3d){dx + yx * yx * dy + corner * xz, -yx * dy - zy * xz, xz, dy + zy * zy * dz, -zy * dz, dz};
}
