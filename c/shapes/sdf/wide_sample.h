// Samples a field at four points at once, all in its grid and in cells.
#pragma once

#include "shapes/sdf/sdf.h"

// It remembers the last brick, which points that lie together mostly share.
typedef struct WideSampler {
    const SdfNode* root;
    int32_t key; // The place of `brick`, or NONE.
    const SdfNode* brick;
} WideSampler;

typedef struct WideSample {
    F4 distance; // No more than SDF_BAND.
    Wide3 gradient;
} WideSample;

INLINE I4 f4_floor_to_int(F4 x) {
    I4 whole = __builtin_convertvector(x, I4);
    return whole + (__builtin_convertvector(whole, F4) > x);
}

// Each lane holds two samples. The first is the value at x = 0, and `slope` gets the change from there to the second.
INLINE F4 along_pair(I4 pair, F4 x, F4* slope) {
    typedef uint32_t U4 __attribute__((vector_size(16)));
    F4 first = __builtin_convertvector((I4)((U4)pair << 16) >> 16, F4);
    *slope = __builtin_convertvector(pair >> 16, F4) - first;
    return first + *slope * x;
}

INLINE WideSample sdf_sample_wide(WideSampler* sampler, Wide3 p) {
    // No solid reaches the sides of the root, so a point beyond them may stand there.
    int32_t half = BRICK_CELLS << (sampler->root->level - 1);
    p = wide3_clamp(p, (float)half - 0.5F);
    I4 x = f4_floor_to_int(p.x);
    I4 y = f4_floor_to_int(p.y);
    I4 z = f4_floor_to_int(p.z);
    I4 keys = (x + half) >> 3 | (y + half) >> 3 << SDF_MAX_LEVEL | (z + half) >> 3 << 2 * SDF_MAX_LEVEL;
    I4 places = (x & 7) + BRICK_SIDE * ((y & 7) + BRICK_SIDE * (z & 7));
    I4 pairs[4];
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        if (keys[lane] != sampler->key) {
            sampler->key = keys[lane];
            sampler->brick = sdf_brick_at(sampler->root, (I4){x[lane], y[lane], z[lane], 0});
        }
        bool mixed = sdf_node_is_mixed(sampler->brick);
        UNROLLED
        for (int32_t row = 0; row < 4; row++) {
            int32_t pair = sampler->brick == NULL ? SDF_FAR * 0x10001 : -SDF_FAR * 0x10001 + 0x10000;
            int32_t place = places[lane] + BRICK_SIDE * ((row & 1) + BRICK_SIDE * (row >> 1));
            if (mixed) memcpy(&pair, ((const SdfBrick*)sampler->brick)->samples + place, sizeof pair);
            pairs[row][lane] = pair;
        }
    }
    Wide3 at = wide3_sub(
        p, (Wide3){__builtin_convertvector(x, F4), __builtin_convertvector(y, F4), __builtin_convertvector(z, F4)});
    F4 rows[4];
    F4 slopes[4];
    UNROLLED
    for (int32_t row = 0; row < 4; row++) rows[row] = along_pair(pairs[row], at.x, &slopes[row]);
    F4 low = rows[0] + (rows[1] - rows[0]) * at.y;
    F4 high = rows[2] + (rows[3] - rows[2]) * at.y;
    F4 low_slope = slopes[0] + (slopes[1] - slopes[0]) * at.y;
    F4 high_slope = slopes[2] + (slopes[3] - slopes[2]) * at.y;
    Wide3 gradient = {low_slope + (high_slope - low_slope) * at.z,
                      (rows[1] - rows[0]) * (1 - at.z) + (rows[3] - rows[2]) * at.z, high - low};
    return (WideSample){(low + gradient.z * at.z) * (1.0F / SDF_STEPS), gradient};
}
