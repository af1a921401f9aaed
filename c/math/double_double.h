// Numbers of about 106 bits, as the sum of two doubles (Dekker, 1971). They need no fused multiply-add.
#pragma once

typedef struct DoubleDouble {
    double high, low; // `high` is the nearest double to the sum.
} DoubleDouble;

static inline DoubleDouble dd(double value) {
    return (DoubleDouble){value, 0};
}

DoubleDouble dd_add(DoubleDouble a, DoubleDouble b);

// Factors must be below 1e300.
DoubleDouble dd_multiply(DoubleDouble a, DoubleDouble b);
DoubleDouble dd_divide(DoubleDouble a, DoubleDouble b);
