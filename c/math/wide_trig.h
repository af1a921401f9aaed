// Angles and rotations in lanes, from exactly rounded operations alone.
#pragma once

#include "math/trig.h"
#include "math/wide.h"

// The angle of (x, y), from -pi to pi and within 3e-7; zero at the origin.
INLINE F4 f4_atan2(F4 y, F4 x) {
    F4 across = f4_abs(x);
    F4 up = f4_abs(y);
    F4 least = f4_min(across, up);
    F4 most = f4_max(across, up);
    // atan t = pi/4 + atan((t - 1) / (t + 1)) brings t within tan(pi/8), where t - t³/3 + ... converges fast.
    Mask folded = least > 0.41421356F * most;
    F4 t = (least - f4_keep(folded, most)) * f4_invert_positive(most + f4_keep(folded, least));
    F4 s = t * t;
    F4 tail = 1.0F / 9 - s * (1.0F / 11 - s * (1.0F / 13 - s * (1.0F / 15)));
    F4 angle =
        t * (1 - s * (1.0F / 3 - s * (1.0F / 5 - s * (1.0F / 7 - s * tail)))) + f4_keep(folded, f4((float)PI / 4));
    angle = f4_select(up > across, (float)PI / 2 - angle, angle);
    angle = f4_select(x < f4(0), (float)PI - angle, angle);
    return f4_select(y < f4(0), -angle, angle);
}

// The angle that is nearest to `near` among those a whole number of turns from `angle`.
INLINE F4 f4_angle_near(F4 angle, F4 near) {
    // A float this large has no fraction, so adding it rounds.
    const float rounder = 12582912;
    return angle + (float)(2 * PI) * (((near - angle) * (float)(0.5 / PI) + rounder) - rounder);
}

// The rotation by a rotation vector θ is (θ/2 · sin(x)/x, cos x), where x = |θ|/2.
INLINE WideQuat wide_quat_from_rotation_vector(Wide3 turn) {
    // Taylor series in x², good to a float's precision up to x = 1.
    F4 x2 = 0.25F * wide3_dot(turn, turn);
    F4 sinc = 1 + x2 * (-1.0F / 6 + x2 * (1.0F / 120 + x2 * (-1.0F / 5040 + x2 * (1.0F / 362880))));
    F4 cosine = 1 + x2 * (-0.5F + x2 * (1.0F / 24 + x2 * (-1.0F / 720 + x2 * (1.0F / 40320 + x2 * (-1.0F / 3628800)))));
    for (uint32_t large = mask_bits(x2 > f4(1)); large != 0; large &= large - 1) {
        int32_t lane = __builtin_ctz(large);
        double x = sqrt((double)x2[lane]);
        SinCos exact = trig_sin_cos(x);
        sinc[lane] = (float)(exact.sin / x);
        cosine[lane] = (float)exact.cos;
    }
    return (WideQuat){wide3_scale(turn, 0.5F * sinc), cosine};
}

// The axis times the angle of the shorter way round.
INLINE Wide3 wide_quat_to_rotation_vector(WideQuat q) {
    F4 sine = f4_sqrt(wide3_dot(q.v, q.v));
    F4 scale = 2 * f4_atan2(sine, f4_abs(q.w)) * f4_invert_positive(sine);
    return wide3_scale(q.v, f4_select(q.w < f4(0), -scale, scale));
}

// What is left of a rotation without its twist about a unit axis: q = swing twist. An axis of zero leaves all of it.
// The result has w >= 0.
INLINE WideQuat wide_quat_swing(WideQuat q, Wide3 axis) {
    F4 along = wide3_dot(q.v, axis);
    F4 length = f4_sqrt(along * along + q.w * q.w);
    Mask defined = length > f4(1e-6F);
    WideQuat untwist = {wide3_scale(axis, f4_keep(defined, -along / length)), f4_select(defined, q.w / length, f4(1))};
    return wide_quat_mul(q, untwist);
}
