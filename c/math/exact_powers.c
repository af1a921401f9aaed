// Exponentials and logarithms from arithmetic that IEEE 754 fixes to the bit. frexp and ldexp only move the point.
#include <math.h>

#include "include/cairn/exact.h"
#include "math/double_double.h"

// Beyond this, e^x has overflowed or vanished.
#define LARGEST_EXPONENT 750

static const DoubleDouble LN_2 = {0.6931471805599453, 2.3190468138462996e-17};

// e^x = 2^k e^r, where r is at most half of ln 2 and its Taylor series is short.
static double exponential(DoubleDouble x) {
    if (fabs(x.high) > LARGEST_EXPONENT) return x.high > 0 ? INFINITY : 0;
    double doublings = floor(x.high / LN_2.high + 0.5);
    DoubleDouble r = dd_add(x, dd_multiply(LN_2, dd(-doublings)));
    double tail = 1;
    for (int k = 15; k > 3; k--) tail = 1 + r.high / k * tail;
    DoubleDouble sum = dd_add(dd(0.5), dd(r.high / 6 * tail));
    for (int k = 0; k < 2; k++) sum = dd_add(dd(1), dd_multiply(r, sum));
    return ldexp(sum.high, (int)doublings);
}

// The logarithm of a positive finite number. It needs about 70 bits, since a power multiplies its error by up to
// LARGEST_EXPONENT. With x = 2^k m and s = (m - 1) / (m + 1), ln m = 2 (s + s³/3 + s⁵/5 + ...).
static DoubleDouble logarithm(double x) {
    int doublings = 0;
    double m = frexp(x, &doublings);
    if (m * m < 0.5) {
        m *= 2;
        doublings--;
    }
    DoubleDouble s = dd_divide(dd(m - 1), dd_add(dd(m), dd(1)));
    DoubleDouble square = dd_multiply(s, s);
    double tail = 0;
    for (int k = 27; k > 5; k -= 2) tail = 2.0 / k + square.high * tail;
    DoubleDouble sum = dd(tail);
    for (int k = 5; k > 0; k -= 2) sum = dd_add(dd_divide(dd(2), dd(k)), dd_multiply(square, sum));
    return dd_add(dd_multiply(LN_2, dd(doublings)), dd_multiply(s, sum));
}

double cn_exact_exp(double x) {
    return isnan(x) ? NAN : exponential(dd(x));
}

double cn_exact_log(double x) {
    if (isnan(x) || x < 0) return NAN;
    if (x == 0) return -INFINITY;
    return isinf(x) ? x : logarithm(x).high;
}

// The base must not be negative.
static double power(double base, double exponent) {
    if (base == 1) return isinf(exponent) ? NAN : 1;
    // Even the neighbours of 1 leave the range of doubles at this exponent.
    if (base == 0 || isinf(base) || fabs(exponent) > 1e19) return (base > 1) == (exponent > 0) ? INFINITY : 0;
    return exponential(dd_multiply(logarithm(base), dd(exponent)));
}

double cn_exact_pow(double base, double exponent) {
    if (exponent == 0) return 1;
    if (isnan(base) || isnan(exponent)) return NAN;
    bool whole = floor(exponent) == exponent;
    if (base < 0 && isfinite(base) && !whole) return NAN;
    bool odd = whole && floor(exponent / 2) != exponent / 2;
    double size = power(fabs(base), exponent);
    return odd && signbit(base) ? -size : size;
}
