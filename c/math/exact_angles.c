// The engine's own trigonometry, with the range and the special cases that callers expect of a library's.
#include <math.h>

#include "include/cairn/exact.h"
#include "math/double_double.h"
#include "math/trig.h"
#include "math/vector.h"

#define LIMBS 6
#define LEADING_ZEROS 64

static const DoubleDouble HALF_PI = {PI / 2, 6.123233995736766e-17};

// The bits of 2 / pi after the point, behind LEADING_ZEROS zeros: as many as the largest double needs.
static const uint32_t TWO_OVER_PI[] = {
    0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
};

static uint64_t table_word(int bit) {
    const uint32_t* words = &TWO_OVER_PI[bit / 32];
    return (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - bit % 32));
}

// Payne and Hanek's reduction: splits an angle above pi / 4 into the nearest number of quarter turns and what is left.
// The bits of 2 / pi that would only add whole turns are skipped, so the product needs few limbs at any size.
static DoubleDouble reduce(double angle, uint32_t* quarters) {
    int exponent = 0;
    uint64_t digits = (uint64_t)(frexp(angle, &exponent) * 0x1p53);
    int first_bit = LEADING_ZEROS + exponent - 55;

    // The fraction of a whole turn, lowest limb first.
    uint32_t turn[LIMBS] = {0};
    for (int half = 0; half < 2; half++) {
        uint64_t carry = 0;
        for (int i = half; i < LIMBS; i++) {
            carry += turn[i] + (uint32_t)(digits >> (32 * half)) * table_word(first_bit + 32 * (LIMBS - 1 - i + half));
            turn[i] = (uint32_t)carry;
            carry >>= 32;
        }
    }

    *quarters = (turn[LIMBS - 1] + (1U << 29)) >> 30;
    turn[LIMBS - 1] -= *quarters << 30;
    bool negative = turn[LIMBS - 1] >> 31;
    DoubleDouble rest = {0, 0};
    double weight = negative ? -0x1p-190 : 0x1p-190;
    for (int i = 0; i < LIMBS; i++) {
        rest = dd_add(rest, dd((negative ? ~turn[i] : turn[i]) * weight));
        weight *= 0x1p32;
    }
    return dd_multiply(rest, HALF_PI);
}

// The sine of an angle that is not negative, advanced by a number of quarter turns.
static double sine_after(double angle, uint32_t advance) {
    if (!isfinite(angle)) return NAN;
    uint32_t quarters = 0;
    DoubleDouble rest = angle > PI / 4 ? reduce(angle, &quarters) : dd(angle);
    quarters += advance;
    SinCos near = trig_sin_cos(rest.high);
    double value = quarters & 1 ? near.cos - rest.low * near.sin : near.sin + rest.low * near.cos;
    return quarters & 2 ? -value : value;
}

double cn_exact_sin(double angle) {
    return sine_after(fabs(angle), signbit(angle) ? 2 : 0);
}

double cn_exact_cos(double angle) {
    return sine_after(fabs(angle), 1);
}

double cn_exact_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    if (y == 0) return copysign(signbit(x) ? PI : 0, y);
    if (isinf(x) && isinf(y)) return trig_atan2(copysign(1, y), copysign(1, x));
    // Such an angle is its own tangent, and halving it could underflow.
    if (x > 0 && fabs(y / x) < 1e-9) return y / x;
    return trig_atan2(y, x);
}
