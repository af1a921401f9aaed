#include "math/double_double.h"

static DoubleDouble exact_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (DoubleDouble){sum, (a - (sum - from_b)) + (b - from_b)};
}

// The upper 26 bits, so that products of halves are exact.
static double upper_half(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

DoubleDouble dd_add(DoubleDouble a, DoubleDouble b) {
    DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b) {
    double a_upper = upper_half(a.high);
    double b_upper = upper_half(b.high);
    double a_lower = a.high - a_upper;
    double b_lower = b.high - b_upper;
    double product = a.high * b.high;
    double error = a_upper * b_upper - product + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower;
    return exact_sum(product, error + (a.high * b.low + a.low * b.high));
}

DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b) {
    double quotient = a.high / b.high;
    DoubleDouble remainder = dd_add(a, dd_multiply(b, dd(-quotient)));
    return exact_sum(quotient, remainder.high / b.high);
}
