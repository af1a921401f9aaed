// The four-lane type. Arithmetic uses the ordinary operators, and a comparison gives a Mask. Every operation is exactly
// rounded and defined alike on each platform, so all builds compute the same bits.
#pragma once

#include <string.h>

#include "base/memory.h"

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "Cairn needs SIMD128, SSE2 or 64-bit NEON"
#endif

#define LANES 4
#define ALL_LANES 15U // A bit for each.

typedef float F4 __attribute__((vector_size(16)));
typedef int32_t I4 __attribute__((vector_size(16)));
typedef I4 Mask; // All ones or all zeros in each lane.

INLINE F4 f4(float x) {
    return (F4){x, x, x, x};
}

INLINE I4 i4(int32_t x) {
    return (I4){x, x, x, x};
}

INLINE F4 f4_load(const void* from) {
    F4 x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void f4_store(void* to, F4 x) {
    memcpy(to, &x, sizeof x);
}

// f4_min is b < a ? b : a, and f4_max is a < b ? b : a: one instruction each, which keeps `a` if either is a NaN.
#if defined(__wasm_simd128__)
INLINE F4 f4_min(F4 a, F4 b) {
    return (F4)wasm_f32x4_pmin((v128_t)a, (v128_t)b);
}

INLINE F4 f4_max(F4 a, F4 b) {
    return (F4)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
}

INLINE F4 f4_sqrt(F4 x) {
    return (F4)wasm_f32x4_sqrt((v128_t)x);
}

INLINE uint32_t mask_bits(Mask mask) {
    return wasm_i32x4_bitmask((v128_t)mask);
}
#elif defined(__SSE2__)
INLINE F4 f4_min(F4 a, F4 b) {
    return _mm_min_ps(b, a);
}

INLINE F4 f4_max(F4 a, F4 b) {
    return _mm_max_ps(b, a);
}

INLINE F4 f4_sqrt(F4 x) {
    return _mm_sqrt_ps(x);
}

INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)_mm_movemask_ps((F4)mask);
}
#else
INLINE F4 f4_min(F4 a, F4 b) {
    return vbslq_f32(vcltq_f32(b, a), b, a);
}

INLINE F4 f4_max(F4 a, F4 b) {
    return vbslq_f32(vcltq_f32(a, b), b, a);
}

INLINE F4 f4_sqrt(F4 x) {
    return vsqrtq_f32(x);
}

INLINE uint32_t mask_bits(Mask mask) {
    return (uint32_t)vaddvq_s32(mask & (I4){1, 2, 4, 8});
}
#endif

// `x` where the mask is set, else zero.
INLINE F4 f4_keep(Mask mask, F4 x) {
    return (F4)(mask & (I4)x);
}

INLINE I4 i4_select(Mask mask, I4 yes, I4 no) {
    return (mask & yes) | (~mask & no);
}

INLINE F4 f4_select(Mask mask, F4 yes, F4 no) {
    return (F4)i4_select(mask, (I4)yes, (I4)no);
}

INLINE F4 f4_abs(F4 x) {
    return (F4)((I4)x & INT32_MAX);
}

// `x`, negated where `by` has its sign bit set.
INLINE F4 f4_flip_sign(F4 x, F4 by) {
    return (F4)((I4)x ^ ((I4)by & INT32_MIN));
}

// Zero in place of infinities and NaNs.
INLINE F4 f4_finite(F4 x) {
    return f4_keep(x * 0 == f4(0), x);
}

// A NaN becomes `low`.
INLINE F4 f4_clamp(F4 x, F4 low, F4 high) {
    return f4_min(high, f4_max(low, x));
}

// 1 / x, or zero where x is not clearly positive.
INLINE F4 f4_invert_positive(F4 x) {
    return f4_keep(x > f4(1e-36F), 1.0F / x);
}

// The least, the greatest and the sum of the lanes.
INLINE float f4_least(F4 x) {
    x = f4_min(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));
    return f4_min(x, __builtin_shufflevector(x, x, 1, 0, 3, 2))[0];
}

INLINE float f4_greatest(F4 x) {
    x = f4_max(x, __builtin_shufflevector(x, x, 2, 3, 0, 1));
    return f4_max(x, __builtin_shufflevector(x, x, 1, 0, 3, 2))[0];
}

INLINE float f4_sum(F4 x) {
    x += __builtin_shufflevector(x, x, 2, 3, 0, 1);
    return (x + __builtin_shufflevector(x, x, 1, 0, 3, 2))[0];
}

// The first lane that holds the greatest value; the last lane if there is a NaN.
INLINE int32_t f4_greatest_lane(F4 x) {
    return __builtin_ctz(mask_bits(x == f4(f4_greatest(x))) | 8);
}

typedef struct F4x4 {
    F4 row[4];
} F4x4;

// Clang rewrites a generic shuffle whose last lanes go unused, and V8 then needs three instructions for it in place of
// one. The intrinsic is left as it is.
INLINE F4 f4_interleave_high(F4 a, F4 b) {
#if defined(__wasm_simd128__)
    return (F4)wasm_i32x4_shuffle((v128_t)a, (v128_t)b, 2, 6, 3, 7);
#else
    return __builtin_shufflevector(a, b, 2, 6, 3, 7);
#endif
}

// Turns four records of four floats into four fields of four lanes, and back.
INLINE F4x4 f4_transpose(F4 a, F4 b, F4 c, F4 d) {
    F4 low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    F4 low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    F4 high_ab = f4_interleave_high(a, b);
    F4 high_cd = f4_interleave_high(c, d);
    // Shuffled as doubles, each pair of floats moves in a single instruction in JavaScript engines.
    typedef double Halves __attribute__((vector_size(16)));
    return (F4x4){{
        (F4)__builtin_shufflevector((Halves)low_ab, (Halves)low_cd, 0, 2),
        (F4)__builtin_shufflevector((Halves)low_ab, (Halves)low_cd, 1, 3),
        (F4)__builtin_shufflevector((Halves)high_ab, (Halves)high_cd, 0, 2),
        (F4)__builtin_shufflevector((Halves)high_ab, (Halves)high_cd, 1, 3),
    }};
}

// Transposes the four floats that start at `field` in each of four records.
#define f4_gather(records, field)                                                                                      \
    f4_transpose(f4_load(&(records)[0]->field), f4_load(&(records)[1]->field), f4_load(&(records)[2]->field),          \
                 f4_load(&(records)[3]->field))

// One field of each of four records.
#define f4_pick(records, field)                                                                                        \
    ((F4){(records)[0]->field, (records)[1]->field, (records)[2]->field, (records)[3]->field})

// Before a short loop whose values should stay in registers.
#define UNROLLED _Pragma("GCC unroll 4")
