// Maths that gives the same bits on every platform, which a C library's does not. Special cases are JavaScript's.
#ifndef CAIRN_EXACT_H
#define CAIRN_EXACT_H

#include "base.h"

CN_BEGIN

CN_API double cn_exact_sin(double angle);
CN_API double cn_exact_cos(double angle);
CN_API double cn_exact_atan2(double y, double x);
CN_API double cn_exact_exp(double x);
CN_API double cn_exact_log(double x);
CN_API double cn_exact_pow(double base, double exponent);

/// From 0 up to 1, and a function of its two finite arguments alone.
CN_API double cn_exact_random(double seed, double index);

CN_END

#endif
