// Each site is the best of a few random candidates (Mitchell, "Spectrally Optimal Sampling for Distribution Ray
// Tracing", 1991), which keeps cells from being slivers.
#include "base/hash.h"
#include "shapes/cells.h"

// In candidates for a site, and in draws for a candidate at full focus, of which the nearest to the point is taken.
// With fewer, cells would be more uneven, and no smaller at the point.
// Test: physics/fracture "cells are even without focus, and smaller at the point with it".
#define CANDIDATES 3
#define FOCUSED_DRAWS 24

// In cells. A leaf with fewer than this across its thickness is cut straight through. Otherwise a pane would split into
// wedges that lock each other in.
// Test: physics/fracture "a pane is cut straight through".
#define LEAST_LAYERS 1.5

// A cap on cost. A convex shape fills a sixth of its box or so, so this many tries all but never fail.
#define MOST_TRIES 64

// The box around a leaf in its principal axes, which is where points are drawn.
typedef struct Region {
    Mat3 axes;
    Vec3 low, size;
    double volume_so_far;
} Region;

typedef struct Sampler {
    const Leaf* leaves;
    Region* regions;
    int32_t count;
    uint64_t state;
} Sampler;

float leaf_distance(const Leaf* leaf, Vec3d point) {
    Vec3d local = mat3_transpose_mul_wide(&leaf->pose.rotation, vec3d_sub(point, vec3_widen(leaf->pose.origin)));
    return max_f(shape_class(leaf->shape)->nearest(leaf->shape, vec3d_round(local), FLT_MAX).fraction, 0);
}

static Region region_of(const Shape* shape, double cells) {
    Region region = {.axes = mat3_from_quat(shape->inertia_rotation)};
    Mat3 back = mat3_transpose(&region.axes);
    Vec3 high;
    shape_extent(shape, &back, &region.low, &high);
    Vec3 size = vec3_sub(high, region.low);
    // A layer of n cells over an area A is √(A / n) thick.
    double thickness = min_f(size.x, min_f(size.y, size.z));
    double area = (double)size.x * size.y * size.z / thickness;
    bool thin = thickness * thickness * cells < LEAST_LAYERS * LEAST_LAYERS * area;
    int32_t flat = !thin ? NONE : size.x == thickness ? 0 : size.y == thickness ? 1 : 2;
    Vec3 kept = vec3(flat != 0, flat != 1, flat != 2);
    region.low = vec3_mul(region.low, kept);
    region.size = vec3_mul(size, kept);
    return region;
}

// Three numbers from 0 to 1.
static Vec3 draw_fractions(Sampler* sampler) {
    uint64_t bits = sampler->state = hash_word(sampler->state, 0);
    uint32_t mask = (1U << 21) - 1;
    return vec3_scale(vec3((float)((uint32_t)bits & mask), (float)((uint32_t)(bits >> 21) & mask),
                           (float)((uint32_t)(bits >> 42) & mask)),
                      0x1p-21F);
}

static bool contains(const Shape* shape, Vec3 point) {
    if (shape->hull == NULL || shape->radius > 0)
        return shape_class(shape)->nearest(shape, point, FLT_MAX).fraction <= 0;
    for (int32_t face = 0; face < shape->hull->face_count; face++) {
        if (vec3_dot(hull_normal(shape->hull, face), point) > hull_offset(shape->hull, face)) return false;
    }
    return true;
}

static Vec3d draw_point(Sampler* sampler) {
    int32_t low = 0;
    int32_t high = sampler->count - 1;
    double volume = high > 0 ? draw_fractions(sampler).x * sampler->regions[high].volume_so_far : 0;
    while (low < high) {
        int32_t middle = (low + high) / 2;
        if (sampler->regions[middle].volume_so_far > volume) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    const Region* region = &sampler->regions[low];
    const Leaf* leaf = &sampler->leaves[low];
    Vec3 point = {0};
    for (int32_t tries = 0; tries < MOST_TRIES; tries++) {
        point = mat3_mul(&region->axes, vec3_add(region->low, vec3_mul(region->size, draw_fractions(sampler))));
        if (contains(leaf->shape, point)) break;
    }
    return position_add(mat3_mul_wide(&leaf->pose.rotation, vec3_widen(point)), leaf->pose.origin);
}

static double distance_squared(Vec3d a, Vec3d b) {
    return vec3d_length_squared(vec3d_sub(a, b));
}

static Vec3d draw_nearest(Sampler* sampler, Vec3d point, int32_t draws) {
    Vec3d nearest = draw_point(sampler);
    for (int32_t i = 1; i < draws; i++) {
        Vec3d next = draw_point(sampler);
        if (distance_squared(next, point) < distance_squared(nearest, point)) nearest = next;
    }
    return nearest;
}

bool cells_place_sites(const Leaf* leaves, int32_t leaf_count, const CellPattern* pattern, Vec3d* sites) {
    Sampler sampler = {leaves, memory_allocate((size_t)leaf_count * sizeof(Region)), leaf_count,
                       hash_word(HASH_SEED, pattern->seed)};
    if (sampler.regions == NULL) return false;
    double volume = 0;
    for (int32_t i = 0; i < leaf_count; i++) volume += leaves[i].shape->volume;
    for (int32_t i = 0; i < leaf_count; i++) {
        sampler.regions[i] = region_of(leaves[i].shape, pattern->count * leaves[i].shape->volume / volume);
        sampler.regions[i].volume_so_far = leaves[i].shape->volume + (i > 0 ? sampler.regions[i - 1].volume_so_far : 0);
    }
    for (int32_t i = 0; i < pattern->count; i++) {
        // Early sites crowd the point, and late ones fill in the rest.
        double crowding = pattern->focus * (1 - (double)i / pattern->count);
        double best = -1;
        for (int32_t k = 0; k < CANDIDATES; k++) {
            Vec3d candidate =
                draw_nearest(&sampler, pattern->point, 1 + (int32_t)(FOCUSED_DRAWS * crowding * crowding));
            double room = DBL_MAX;
            for (int32_t j = 0; j < i; j++) room = min_d(room, distance_squared(candidate, sites[j]));
            if (room > best) sites[i] = candidate;
            best = max_d(best, room);
        }
    }
    memory_free(sampler.regions);
    return true;
}
