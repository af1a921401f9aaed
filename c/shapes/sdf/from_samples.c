// Makes a field from distances that the caller has sampled.
#include "shapes/sdf/building.h"

// A share of the samples at the surface. With fewer in thin walls, those are taken for the rims of sound ones.
// Test: api/sdf "keeps a sharp tip".
#define THIN_SHARE 0.04

// In cells: the slope of the distance along an axis, on either side of a wall that lies across that axis. Every wall
// has 1 / √3 along some axis.
#define WALL_SLOPE 0.55F

typedef struct Grid {
    const cn_SdfDef* def;
    I4 last, middle;
    F4 size; // Of the box, in cells.
} Grid;

// In cells. Beyond the grid it is the nearest sample.
static float value_at(const Grid* grid, I4 at) {
    at = i4_select(at > grid->last, grid->last, at & (at > 0));
    const cn_SdfDef* def = grid->def;
    return def->distances[at[0] + (grid->last[0] + 1) * (at[1] + (grid->last[1] + 1) * at[2])] / def->cell;
}

static I4 step_along(int32_t axis) {
    return (I4){axis == 0, axis == 1, axis == 2, 0};
}

// A function that changes faster than a distance can is scaled down by its slope.
static float distance_at(const Grid* grid, I4 at) {
    float squared = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        float slope = (value_at(grid, at + step_along(axis)) - value_at(grid, at - step_along(axis))) / 2;
        squared += slope * slope;
    }
    return value_at(grid, at) / sqrtf(clamp_f(squared, 1, FLT_MAX));
}

static int32_t sample_grid(const void* context, I4 at, int32_t old) {
    (void)old;
    const Grid* grid = context;
    at += grid->middle;
    F4 point = __builtin_convertvector(at, F4);
    Vec3 beyond = vec3_from_row(f4_max(-point, point - grid->size));
    float outside = vec3_length(vec3_max(beyond, vec3(0, 0, 0)));
    float distance = distance_at(grid, at);
    if (distance > 0) return sdf_quantize(sqrtf(distance * distance + outside * outside));
    return sdf_quantize(outside > 0 ? outside : max_f(distance, max_f(beyond.x, max_f(beyond.y, beyond.z))));
}

// In cells: half the thickness of a wall whose middle is by a sample, or zero. Across a wall the distance is a V, whose
// lowest point follows from the samples on its two arms.
static float wall_depth_at(const Grid* grid, I4 at) {
    float depth = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        I4 step = step_along(axis);
        float before = value_at(grid, at - step);
        float after = value_at(grid, at + step);
        float down = value_at(grid, at - 2 * step) - before;
        float up = value_at(grid, at + 2 * step) - after;
        if (min_f(down, up) > WALL_SLOPE && value_at(grid, at) <= min_f(before, after))
            depth = max_f(depth, (down + up - before - after) / 2);
    }
    return depth;
}

// The same, but zero if the solid is thick enough anywhere near.
static float thin_wall_at(const Grid* grid, I4 at) {
    float depth = wall_depth_at(grid, at);
    for (int32_t i = 0; depth > 0 && i < 125; i++) {
        I4 near = at + (I4){i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2, 0};
        float value = value_at(grid, near);
        if (value < -SDF_THIN_WALL / 2 || (value < 0 && wall_depth_at(grid, near) > SDF_THIN_WALL / 2)) return 0;
    }
    return depth;
}

// In cells: the mean thickness of the thin walls, or zero if there are too few to count.
static double thin_walls(const Grid* grid) {
    int32_t at_surface = 0;
    int32_t thin = 0;
    double sum = 0;
    I4 at = i4(0);
    for (at[2] = 0; at[2] <= grid->last[2]; at[2]++) {
        for (at[1] = 0; at[1] <= grid->last[1]; at[1]++) {
            for (at[0] = 0; at[0] <= grid->last[0]; at[0]++) {
                float distance = fabsf(value_at(grid, at));
                float depth = distance < 1 ? thin_wall_at(grid, at) : 0;
                at_surface += distance <= 0.5F;
                thin += depth > 0;
                sum += 2 * depth;
            }
        }
    }
    return thin > THIN_SHARE * at_surface ? sum / thin : 0;
}

float sdf_finest_cell(Vec3 size) {
    float cell = max_f(f4_greatest(row_from_vec3(size)) / CN_MAX_SDF_SIDE, CN_MIN_SIZE);
    while ((size.x / cell + 5) * (size.y / cell + 5) * (size.z / cell + 5) > CN_MAX_SDF_SAMPLES) cell *= 1.01F;
    return cell;
}

cn_Result cn_sdf_counts(const cn_SdfDef* def, uint32_t counts[3]) {
    Vec3 size = vec3_sub(def->max, def->min);
    if (!arg_holds(vec3_within(def->min, CN_MAX_SIZE), "min", "is out of range") ||
        !arg_holds(vec3_within(def->max, CN_MAX_SIZE), "max", "is out of range") ||
        !arg_holds(size.x > 0 && size.y > 0 && size.z > 0, "max", "must be above min along each axis") ||
        !arg_in_range("cell", def->cell, sdf_finest_cell(size), CN_MAX_SIZE))
        return CN_INVALID_ARGUMENT;
    for (int32_t axis = 0; axis < 3; axis++) counts[axis] = (uint32_t)ceilf(row_from_vec3(size)[axis] / def->cell) + 1;
    return CN_OK;
}

cn_Result cn_shape_sdf_samples(const cn_SdfDef* def, cn_Shape** shape) {
    uint32_t counts[3];
    if (cn_sdf_counts(def, counts) != CN_OK) return CN_INVALID_ARGUMENT;
    arg_holds(def->distances != NULL, "distances", "must not be null");
    if (def->distances == NULL) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        if (!coordinate_is_valid("distances", i, def->distances[i])) return CN_INVALID_ARGUMENT;
    }
    I4 last = (I4){(int32_t)counts[0], (int32_t)counts[1], (int32_t)counts[2], 1} - 1;
    Grid grid = {def, last, last / 2, row_from_vec3(vec3_sub(def->max, def->min)) / def->cell};
    double wall = thin_walls(&grid);
    if (wall > 0)
        return sdf_refuse_cell(def->cell, sdf_finest_cell(vec3_sub(def->max, def->min)),
                               def->cell * wall / SDF_LEAST_WALL);
    I4 band = (I4){1, 1, 1, 0} * SDF_BAND;
    SdfSource source = {sample_grid, &grid, -band - grid.middle, last + band - grid.middle};
    Vec3 middle = vec3_from_row(__builtin_convertvector(grid.middle, F4));
    return sdf_build(NULL, &source, (SdfFrame){def->cell, vec3_add_scaled(def->min, middle, def->cell), NULL}, shape);
}
