// Samples a field at four points at once, all in its grid and in cells.
#pragma once

#include "shapes/sdf/sdf.h"

typedef struct WideSample {
    F4 distance; // Beyond the band it is only a bound.
    Wide3 gradient;
} WideSample;

// 1.5 × 2²³. Adding it rounds a float to a whole number, which is then in its low bits.
#define ROUNDER 12582912.0F

// Along one axis: returns the cell that a point is in, and writes its place within that. `outside` is raised to how far
// the point is beyond the surface's box.
INLINE I4 cell_along(const Sdf* sdf, int32_t axis, F4 p, F4* at, F4* outside) {
    F4 low = f4(sdf->root->box.low[axis]);
    F4 high = f4(sdf->root->box.high[axis]);
    *outside = f4_max(*outside, f4_max(low - p, p - high));
    p = f4_min(high + SDF_BAND, f4_max(low - SDF_BAND, p));
    F4 rounded = (p - 0.5F) + ROUNDER;
    *at = p - (rounded - ROUNDER);
    return (I4)rounded - (I4)f4(ROUNDER);
}

// Each lane holds two samples. The first is the value at x = 0, and `slope` gets the change from there to the second.
INLINE F4 along_pair(I4 pair, F4 x, F4* slope) {
    typedef uint32_t U4 __attribute__((vector_size(16)));
    F4 first = __builtin_convertvector((I4)((U4)pair << 16) >> 16, F4);
    *slope = __builtin_convertvector(pair >> 16, F4) - first;
    return first + *slope * x;
}

INLINE WideSample sdf_sample_wide(const Sdf* sdf, Wide3 p) {
    Wide3 at;
    F4 outside = f4(0);
    I4 x = cell_along(sdf, 0, p.x, &at.x, &outside);
    I4 y = cell_along(sdf, 1, p.y, &at.y, &outside);
    I4 z = cell_along(sdf, 2, p.z, &at.z, &outside);
    const int16_t* bricks[LANES];
    if (sdf->listed > 0) {
        I4 entries = (x >> 3) + (y >> 3) * sdf->row + (z >> 3) * sdf->layer + sdf->middle;
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) bricks[lane] = sdf->directory[entries[lane]];
    } else {
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++)
            bricks[lane] = sdf_samples_at(sdf->root, (I4){x[lane], y[lane], z[lane], 0});
    }
    I4 places = (x & 7) + BRICK_SIDE * ((y & 7) + BRICK_SIDE * (z & 7));
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) bricks[lane] += places[lane];
    F4 rows[4];
    F4 slopes[4];
    UNROLLED
    for (int32_t row = 0; row < 4; row++) {
        I4 pairs = i4(0);
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            int32_t pair;
            memcpy(&pair, bricks[lane] + (ptrdiff_t)BRICK_SIDE * ((row & 1) + BRICK_SIDE * (row >> 1)), sizeof pair);
            pairs[lane] = pair;
        }
        rows[row] = along_pair(pairs, at.x, &slopes[row]);
    }
    F4 low = rows[0] + (rows[1] - rows[0]) * at.y;
    F4 high = rows[2] + (rows[3] - rows[2]) * at.y;
    F4 low_slope = slopes[0] + (slopes[1] - slopes[0]) * at.y;
    F4 high_slope = slopes[2] + (slopes[3] - slopes[2]) * at.y;
    Wide3 gradient = {low_slope + (high_slope - low_slope) * at.z,
                      (rows[1] - rows[0]) * (1 - at.z) + (rows[3] - rows[2]) * at.z, high - low};
    return (WideSample){f4_select(outside < f4(SDF_BAND), (low + gradient.z * at.z) * (1.0F / SDF_STEPS), outside),
                        gradient};
}
