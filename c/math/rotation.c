#include "math/rotation.h"

#include "math/trig.h"

bool quat_normalize(Quat* q) {
    double squared = (double)q->x * q->x + (double)q->y * q->y + (double)q->z * q->z + (double)q->w * q->w;
    if (!in_range(squared, DBL_MIN, DBL_MAX)) return false;
    if (fabs(squared - 1) < 4 * FLT_EPSILON) return true;
    double length = sqrt(squared);
    *q = (Quat){(float)(q->x / length), (float)(q->y / length), (float)(q->z / length), (float)(q->w / length)};
    return true;
}

// 4 q qᵀ is linear in the matrix, and each of its rows is a multiple of q. The row with the largest diagonal entry
// suffers least from rounding.
Quat quat_from_mat3(const Mat3* m) {
    Vec3 sums = {m->y.z + m->z.y, m->z.x + m->x.z, m->x.y + m->y.x};
    Vec3 skew = {m->y.z - m->z.y, m->z.x - m->x.z, m->x.y - m->y.x};
    float trace = m->x.x + m->y.y + m->z.z;
    Quat q = {skew.x, skew.y, skew.z, 1 + trace};
    float most = max_f(m->x.x, max_f(m->y.y, m->z.z));
    float diagonal = 1 + 2 * most - trace;
    if (most > trace) {
        q = most == m->x.x   ? (Quat){diagonal, sums.z, sums.y, skew.x}
            : most == m->y.y ? (Quat){sums.z, diagonal, sums.x, skew.y}
                             : (Quat){sums.y, sums.x, diagonal, skew.z};
    }
    quat_normalize(&q);
    return q;
}

Vec3 quat_to_rotation_vector(Quat q) {
    Vec3 axis = q.w < 0 ? vec3_neg(quat_vector(q)) : quat_vector(q);
    float sine = vec3_length(axis);
    return sine > 0 ? vec3_scale(axis, (float)(2 * trig_atan2(sine, fabsf(q.w)) / sine)) : vec3(0, 0, 0);
}

Quat quat_from_rotation_vector(Vec3 turn) {
    float angle = vec3_length(turn);
    if (angle == 0) return QUAT_IDENTITY;
    SinCos half = trig_sin_cos(0.5 * angle);
    Vec3 v = vec3_scale(turn, (float)(half.sin / angle));
    return (Quat){v.x, v.y, v.z, (float)half.cos};
}
