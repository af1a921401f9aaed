// Trigonometry from +, -, *, / and square roots alone, which IEEE 754 fixes to the bit. A C library's differs by
// platform.
#pragma once

typedef struct SinCos {
    double sin, cos;
} SinCos;

// Within about 2e-16 times (1 + |angle|). An angle beyond 1e15, which has no digits left, counts as zero.
SinCos trig_sin_cos(double angle);

// The angle of (x, y), from -pi to pi; zero at the origin.
double trig_atan2(double y, double x);
