#include "shapes/sdf/bends.h"

// In 1 / cells: the sum of the curvatures of a ball whose radius is three cells. More is an edge, which must not roll.
// Test: physics/sdf "slides over a field".
#define MOST_CURVATURE 0.7F

// A share of the mean curvature, by which that at a cell's corners may differ. With more, a face that is near an edge
// would pass for round. With less, a small ball would not, since its field bends more inside than outside.
// Test: physics/sdf-curves "keeps rolling".
#define CURVATURE_SPREAD 0.6F

INLINE const int16_t* corner_of(const int16_t* lowest, ptrdiff_t side, int32_t corner) {
    return lowest + (corner & 1) + side * ((corner >> 1 & 1) + side * (corner >> 2));
}

float sdf_even_curvature(const int16_t* corner, ptrdiff_t side) {
    float least = FLT_MAX;
    float most = -FLT_MAX;
    for (int32_t i = 0; i < 8; i++) {
        const int16_t* s = corner_of(corner, side, i);
        float sum = (float)(s[-1] + s[1] + s[-side] + s[side] + s[-side * side] + s[side * side] - 6 * s[0]);
        least = min_f(least, sum / SDF_STEPS);
        most = max_f(most, sum / SDF_STEPS);
    }
    float mean = (least + most) / 2;
    return fabsf(mean) < MOST_CURVATURE && most - least < CURVATURE_SPREAD * fabsf(mean) + LEAST_CURVATURE ? mean : NAN;
}

// Central differences at the cell's corners are interpolated, as the distances are.
bool sdf_bend_at(const Sdf* sdf, Vec3 point, SdfBend* bend) {
    F4 p = row_from_vec3(point);
    if (!(f4_greatest(f4_max(sdf->root->box.low - p, p - sdf->root->box.high)) < SDF_BAND)) return false;
    I4 cell = __builtin_convertvector(p, I4);
    cell += __builtin_convertvector(cell, F4) > p;
    int16_t block[4 * 4 * 4];
    // A row of a brick ends with its neighbour's first sample, so each half of a row of the block is in one brick.
    for (int32_t i = 0; i < 32; i++) {
        I4 at = cell + (I4){2 * (i & 1) - 1, (i >> 1 & 3) - 1, (i >> 3) - 1, 0};
        const int16_t* samples = sdf_samples_at(sdf->root, at);
        at &= BRICK_CELLS - 1;
        memcpy(block + 2 * (ptrdiff_t)i, samples + at[0] + (ptrdiff_t)BRICK_SIDE * (at[1] + BRICK_SIDE * at[2]), 4);
    }
    const int16_t* lowest = block + 1 + 4 + 16;
    if (isnan(sdf_even_curvature(lowest, 4))) return false;
    F4 at = p - __builtin_convertvector(cell, F4);
    SdfSample parts[4]; // The gradient's three, and the distance.
    for (int32_t k = 0; k < 4; k++) {
        float values[8];
        for (int32_t i = 0; i < 8; i++) {
            const int16_t* s = corner_of(lowest, 4, i);
            values[i] = k < 3 ? (float)(s[1 << 2 * k] - s[-(1 << 2 * k)]) / 2 : (float)*s;
        }
        parts[k] = sdf_interpolate(f4_load(values), f4_load(values + 4), at);
    }
    Vec3 gradient = {parts[0].distance, parts[1].distance, parts[2].distance};
    float length = vec3_length(gradient);
    if (!(length > 0)) return false;
    // A chord lies above its arc by f'' t (1 - t) / 2.
    F4 chords = (F4){parts[0].gradient.x, parts[1].gradient.y, parts[2].gradient.z, 0} * at * (1 - at);
    float scale = 1 / length;
    *bend = (SdfBend){(parts[3].distance - f4_sum(chords) / 2) * scale,
                      vec3_scale(gradient, scale),
                      {vec3_scale(parts[0].gradient, scale), vec3_scale(parts[1].gradient, scale),
                       vec3_scale(parts[2].gradient, scale)}};
    return true;
}
