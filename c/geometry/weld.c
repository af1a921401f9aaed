#include "geometry/weld.h"

#include "base/hash.h"
#include "math/vector_double.h"

#define UNSEEN UINT32_MAX

// Points are one if they are within this share of the mesh's largest coordinate,
#define ROUNDING (4 * FLT_EPSILON)
// and within this share of the smallest triangle at either, so that fine detail far from the origin survives.
#define DETAIL (1.0F / 128)

// The side of a cell of the search grid, in tolerances. Few points are near enough to a side to look beyond it.
#define CELL 64

// Bounds the search where a cell is crowded. Equal points have been welded by then.
#define MAX_COMPARISONS 32

typedef struct Welder {
    const float* points;
    uint32_t* targets; // What each point becomes. UNSEEN if no triangle uses it.
    uint32_t* table;
    uint32_t table_size;
    uint32_t* next; // The point before it in its bucket.
    float* sizes;   // Of the smallest triangle at each point.
    float tolerance;
} Welder;

INLINE uint32_t bucket_of(const Welder* welder, uint64_t hash) {
    return (uint32_t)((hash >> 32) * welder->table_size >> 32);
}

static uint32_t first_equal(Welder* welder, uint32_t index) {
    Vec3 p = point_at(welder->points, index);
    float key[] = {p.x + 0.0F, p.y + 0.0F, p.z + 0.0F}; // Without minus zero.
    uint32_t* bucket = &welder->table[bucket_of(welder, hash_words(HASH_SEED, key, 3))];
    for (uint32_t other = *bucket; other != UNSEEN; other = welder->next[other]) {
        if (vec3_is_zero(vec3_sub(p, point_at(welder->points, other)))) return other;
    }
    welder->next[index] = *bucket;
    *bucket = index;
    return index;
}

INLINE float greatest(Vec3 v) {
    return max_f(fabsf(v.x), max_f(fabsf(v.y), fabsf(v.z)));
}

static void find_tolerances(Welder* welder, const uint32_t* corners, uint32_t triangle_count) {
    float reach = 0;
    double total = 0;
    for (uint32_t t = 0; t < triangle_count; t++, corners += 3) {
        Vec3 a = point_at(welder->points, corners[0]);
        Vec3 b = point_at(welder->points, corners[1]);
        Vec3 c = point_at(welder->points, corners[2]);
        Vec3 low = vec3_min(a, vec3_min(b, c));
        Vec3 high = vec3_max(a, vec3_max(b, c));
        float size = greatest(vec3_sub(high, low));
        reach = max_f(reach, max_f(greatest(low), greatest(high)));
        total += size;
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
        for (int32_t k = 0; k < 3; k++) welder->sizes[corners[k]] = min_f(welder->sizes[corners[k]], size);
    }
    welder->tolerance = min_f(ROUNDING * reach, DETAIL * (float)(total / triangle_count));
}

// The shift keeps round coordinates away from the sides.
INLINE Vec3d cell_of(Vec3 p, double offset, double scale) {
    double shift = 0.381966 + offset;
    return vec3d(floor(p.x * scale + shift), floor(p.y * scale + shift), floor(p.z * scale + shift));
}

INLINE uint32_t* cell_bucket(const Welder* welder, Vec3d cell) {
    return &welder->table[bucket_of(welder, hash_number(hash_number(hash_number(HASH_SEED, cell.x), cell.y), cell.z))];
}

static uint32_t first_near(Welder* welder, uint32_t index) {
    Vec3 p = point_at(welder->points, index);
    double scale = 1 / ((double)CELL * welder->tolerance);
    Vec3d low = cell_of(p, -1.0 / CELL, scale);
    Vec3d high = cell_of(p, 1.0 / CELL, scale);
    uint32_t straddled = (low.x != high.x) | (low.y != high.y) << 1 | (low.z != high.z) << 2;
    for (uint32_t k = 0; k <= straddled; k++) {
        if ((k & ~straddled) != 0) continue;
        Vec3d cell = vec3d(k & 1 ? high.x : low.x, k & 2 ? high.y : low.y, k & 4 ? high.z : low.z);
        uint32_t other = *cell_bucket(welder, cell);
        for (int32_t i = 0; other != UNSEEN && i < MAX_COMPARISONS; i++, other = welder->next[other]) {
            float gap = greatest(vec3_sub(p, point_at(welder->points, other)));
            if (gap <= welder->tolerance && gap <= DETAIL * min_f(welder->sizes[index], welder->sizes[other])) {
                return other;
            }
        }
    }
    uint32_t* bucket = cell_bucket(welder, cell_of(p, 0, scale));
    welder->next[index] = *bucket;
    *bucket = index;
    return index;
}

typedef uint32_t Finder(Welder* welder, uint32_t index);

INLINE void weld_with(Welder* welder, Finder* find, uint32_t point_count, uint32_t* corners, uint32_t corner_count) {
    memset(welder->table, 0xff, welder->table_size * sizeof(uint32_t));
    memset(welder->targets, 0xff, point_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < corner_count; i++) {
        uint32_t* target = &welder->targets[corners[i]];
        if (*target == UNSEEN) *target = find(welder, corners[i]);
        corners[i] = *target;
    }
}

bool weld_corners(const float* points, uint32_t point_count, uint32_t* corners, uint32_t triangle_count) {
    size_t count = point_count;
    uint32_t* block = memory_allocate(4 * count * sizeof *block);
    if (block == NULL) return false;
    Welder welder = {points, block, block + count, point_count, block + 2 * count, (float*)(block + 3 * count), 0};
    weld_with(&welder, first_equal, point_count, corners, 3 * triangle_count);
    for (uint32_t i = 0; i < point_count; i++) welder.sizes[i] = FLT_MAX;
    find_tolerances(&welder, corners, triangle_count);
    if (welder.tolerance > 0) weld_with(&welder, first_near, point_count, corners, 3 * triangle_count);
    memory_free(block);
    return true;
}
