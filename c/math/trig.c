#include "math/trig.h"

#include "math/vector.h"

SinCos trig_sin_cos(double angle) {
    if (!in_range(angle, -1e15, 1e15)) return (SinCos){0, 1};
    double quarters = floor(angle * (2 / PI) + 0.5);
    double x = angle - quarters * (PI / 2);

    // Taylor series in Horner form: sin x = x (1 - x²/(2·3) (1 - x²/(4·5) (...))), and likewise cos x.
    // The two series share their divisions, as a pair of lanes.
    typedef double Pair __attribute__((vector_size(16)));
    Pair sums = {1, 1};
    for (Pair k = {16, 16}; k[0] > 0; k -= 2) sums = 1 - x * x / (k * (k + (Pair){1, -1})) * sums;
    double sine = sums[0] * x;
    double cosine = sums[1];
    switch ((int64_t)quarters & 3) {
    case 0:
        return (SinCos){sine, cosine};
    case 1:
        return (SinCos){cosine, -sine};
    case 2:
        return (SinCos){-sine, -cosine};
    default:
        return (SinCos){-cosine, sine};
    }
}

// For t in [0, 1]. Halving the angle twice, by tan(a/2) = t / (1 + sqrt(1 + t²)), makes t - t³/3 + ... converge fast.
static double atan_of_fraction(double t) {
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    static const double terms[] = {1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                   1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    double sum = 0;
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) sum = terms[i] - t * t * sum;
    return 4 * t * sum;
}

double trig_atan2(double y, double x) {
    double across = fabs(x);
    double up = fabs(y);
    if (across == 0 && up == 0) return 0;
    double angle = up <= across ? atan_of_fraction(up / across) : PI / 2 - atan_of_fraction(across / up);
    if (x < 0) angle = PI - angle;
    return y < 0 ? -angle : angle;
}
