// Vectors and matrices over a body's six degrees of freedom, as doubles in SIMD pairs.
#pragma once

#include "math/lanes.h"
#include "math/vector_double.h"

#define FREEDOMS 6
#define PAIRS 3

#define UNROLLED_FULLY _Pragma("GCC unroll 6")

typedef double D2 __attribute__((vector_size(16)));

// Linear, then angular.
typedef union Six {
    D2 pairs[PAIRS];
    Vec3d parts[2];
    double at[FREEDOMS];
} Six;

typedef struct Block {
    Six columns[FREEDOMS];
} Block;

#define SIX_ZERO ((Six){{{0, 0}, {0, 0}, {0, 0}}})

INLINE D2 d2(double x) {
    return (D2){x, x};
}

INLINE Six six_scale(const Six* a, double s) {
    return (Six){{a->pairs[0] * s, a->pairs[1] * s, a->pairs[2] * s}};
}

// sum += a s
INLINE void six_add_scaled(Six* sum, const Six* a, double s) {
    UNROLLED
    for (int32_t i = 0; i < PAIRS; i++) sum->pairs[i] += a->pairs[i] * s;
}

// The dot product, in two halves.
INLINE D2 six_products(const Six* a, const Six* b) {
    return a->pairs[0] * b->pairs[0] + a->pairs[1] * b->pairs[1] + a->pairs[2] * b->pairs[2];
}

INLINE double d2_sum(D2 x) {
    return x[0] + x[1];
}

INLINE double six_dot(const Six* a, const Six* b) {
    return d2_sum(six_products(a, b));
}

// block -= A Bᵀ, where A and B have `rank` columns. Two columns at a time is what fits in sixteen registers.
INLINE void block_subtract_product(Block* block, const Six* a, const Six* b, int32_t rank) {
    for (int32_t c = 0; c < FREEDOMS; c += 2) {
        Six first = block->columns[c];
        Six second = block->columns[c + 1];
        UNROLLED_FULLY
        for (int32_t t = 0; t < rank; t++) {
            UNROLLED
            for (int32_t i = 0; i < PAIRS; i++) {
                first.pairs[i] -= a[t].pairs[i] * b[t].at[c];
                second.pairs[i] -= a[t].pairs[i] * b[t].at[c + 1];
            }
        }
        block->columns[c] = first;
        block->columns[c + 1] = second;
    }
}
