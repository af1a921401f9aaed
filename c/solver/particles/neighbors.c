// Sorts particles by cell, and lists those that are near each. A table has where each bucket of cells starts. It is
// never more than four times as long as the count, so a drop that is far away only makes the buckets larger.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/particles/cloud.h"

// In mean spacings, for a liquid and between grains. Those within the first are listed first, so a full list leaves out
// only those that hardly act. None is listed beyond the second. For grains both are gaps.
// Benchmark: dam-break, grains.
static const float LIQUID_REACHES[2] = {1.6F, 1.94F};
static const float GRAIN_REACHES[2] = {0.03F, 0.25F};

// In spacings: more than the radius of any grain.
#define GREATEST_RADIUS 0.57F

// A cap on the particles that are tried for one block. Only among much smaller ones could there be more.
#define MOST_CANDIDATES 512

// Cells along one axis, as a power of two. Twice the range is an eighth of them.
#define CELL_BITS 18

// For each mask, the lanes that are set.
static const I4 SET_LANES[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                 {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};

INLINE I4 cell_of(const Cloud* cloud, F4 place) {
    F4 half = f4(1 << (CELL_BITS - 2));
    F4 scaled = f4_clamp(f4_finite(place * (1 / (CELL_SPACINGS * cloud->spacing))), -half, half);
    I4 cell = __builtin_convertvector(scaled, I4);
    return cell + (scaled < __builtin_convertvector(cell, F4)) - cloud->first_cell;
}

INLINE uint64_t key_of(const Cloud* cloud, int32_t x, int32_t y, int32_t z) {
    return ((uint64_t)x * (uint64_t)(cloud->last_cell[1] + 1) + (uint64_t)y) * (uint64_t)(cloud->last_cell[2] + 1) +
           (uint64_t)z;
}

INLINE F4 place_ahead(const Cloud* cloud, int32_t i, float ahead) {
    const StoredParticle* particle = particle_at(&cloud->own, i);
    return (f4_load(&particle->position) + f4_load(&particle->velocity) * ahead) * XYZ;
}

void cloud_sort(Cloud* cloud, float ahead) {
    Box box = EMPTY_BOX;
    for (int32_t i = 0; i < cloud->count; i++) {
        F4 place = place_ahead(cloud, i, ahead);
        box = box_union(box, (Box){place, place});
    }
    cloud->first_cell = i4(0);
    cloud->first_cell = cell_of(cloud, box.low);
    cloud->last_cell = cell_of(cloud, box.high);
    I4 last = cloud->last_cell;
    uint64_t greatest = cloud->count == 0 ? 0 : key_of(cloud, last[0], last[1], last[2]);
    int32_t shift = 0;
    while (greatest >> shift > LANES * (uint64_t)cloud->count) shift++;
    cloud->bucket_shift = shift;
    int32_t buckets = (int32_t)(greatest >> shift) + 1;
    // A counting sort. The planes are not yet in use.
    uint64_t* keys = (uint64_t*)cloud->planes;
    int32_t* starts = memset(cloud->spare, 0, ((size_t)buckets + 2) * sizeof *starts);
    for (int32_t i = 0; i < cloud->count; i++) {
        I4 cell = cell_of(cloud, place_ahead(cloud, i, ahead));
        keys[i] = key_of(cloud, cell[0], cell[1], cell[2]);
        starts[(keys[i] >> shift) + 2]++;
    }
    for (int32_t i = 2; i <= buckets; i++) starts[i + 1] += starts[i];
    for (int32_t i = 0; i < cloud->count; i++)
        cloud->order[starts[(keys[i] >> shift) + 1]++] = (SortEntry){keys[i], i, 0};
    for (int32_t i = 0; i < buckets && shift > 0; i++) {
        if (starts[i + 1] - starts[i] > 1) sort_entries(cloud->order + starts[i], starts[i + 1] - starts[i]);
    }
    int32_t blocks = 0;
    for (int32_t i = 0; i < cloud->count; i++) {
        if (i == 0 || cloud->order[i].key != cloud->order[i - 1].key ||
            i - cloud->block_starts[blocks - 1] == BLOCK_PARTICLES)
            cloud->block_starts[blocks++] = i;
    }
    cloud->block_starts[blocks] = cloud->count;
    cloud->block_count = blocks;
    memset(cloud->allowances, 0, (size_t)blocks * sizeof(float));
}

// The first particle whose key is at least this, which is at most one past the greatest.
INLINE int32_t first_from(const Cloud* cloud, uint64_t key) {
    const int32_t* starts = (const int32_t*)cloud->spare + (key >> cloud->bucket_shift);
    int32_t low = starts[0];
    for (int32_t length = cloud->bucket_shift == 0 ? 0 : starts[1] - low; length > 0;) {
        int32_t half = length / 2;
        bool before = cloud->order[low + half].key < key;
        low += before ? half + 1 : 0;
        length = before ? length - half - 1 : half;
    }
    return low;
}

// Adds the places of the lanes that are set, and may write three more.
INLINE int32_t append_lanes(int32_t* list, int32_t count, int32_t first, Mask mask) {
    uint32_t bits = mask_bits(mask);
    I4 places = SET_LANES[bits] + first;
    memcpy(list + count, &places, sizeof places);
    return count + __builtin_popcount(bits);
}

// The particles of the source within `reach` of a box, which is in the source's frame.
static int32_t list_candidates(const Cloud* source, Box box, float reach, int32_t* candidates) {
    I4 low = cell_of(source, box.low - reach);
    I4 high = cell_of(source, box.high + reach);
    low = i4_select(low < 0, i4(0), low);
    high = i4_select(high > source->last_cell, source->last_cell, high);
    Wide3 near = wide3_of_row(box.low);
    Wide3 far = wide3_of_row(box.high);
    int32_t count = 0;
    for (int32_t x = low[0]; x <= high[0] && low[2] <= high[2] && source->count > 0; x++) {
        for (int32_t y = low[1]; y <= high[1]; y++) {
            int32_t start = first_from(source, key_of(source, x, y, low[2]));
            int32_t end = first_from(source, key_of(source, x, y, high[2]) + 1);
            for (int32_t j = start; j < end && count < MOST_CANDIDATES; j += LANES) {
                const F4* rows = &source->ahead[j];
                Wide3 at = wide3_from(f4_transpose(rows[0], rows[1], rows[2], rows[3]));
                Wide3 gap = {f4_max(f4(0), f4_max(near.x - at.x, at.x - far.x)),
                             f4_max(f4(0), f4_max(near.y - at.y, at.y - far.y)),
                             f4_max(f4(0), f4_max(near.z - at.z, at.z - far.z))};
                count = append_lanes(candidates, count, j,
                                     (wide3_dot(gap, gap) < f4(reach * reach)) & (j + (I4){0, 1, 2, 3} < end));
            }
        }
    }
    for (int32_t k = 0; k < LANES; k++) candidates[count + k] = source->count;
    return count;
}

// `rub` is a constant.
INLINE void list_block(const Cloud* cloud, const Neighborhood* near, int32_t first, int32_t end, Box box, bool rub) {
    const Cloud* source = near->source;
    const float* reaches = rub ? GRAIN_REACHES : LIQUID_REACHES;
    _Alignas(16) int32_t candidates[MOST_CANDIDATES + 2 * LANES];
    int32_t count = list_candidates(source, (Box){box.low + near->offset, box.high + near->offset},
                                    (reaches[1] + (rub ? 2 * GREATEST_RADIUS : 0)) * near->spacing, candidates);
    F4x4 places[MOST_CANDIDATES / LANES + 1];
    for (int32_t j = 0; j < count; j += LANES)
        places[j / LANES] = gather_rows(source->ahead, (const I4*)&candidates[j]);
    for (int32_t i = first; i < end; i++) {
        Wide3 own = wide3_of_row(cloud->ahead[i] + near->offset);
        F4 inner = f4(reaches[0] * near->spacing + (rub ? cloud->ahead[i][3] : 0));
        F4 outer = f4(reaches[1] * near->spacing + (rub ? cloud->ahead[i][3] : 0));
        int32_t found[2][MOST_CANDIDATES + 2 * LANES];
        int32_t counts[2] = {0, 0};
        for (int32_t j = 0; j < count; j += LANES) {
            Wide3 apart = wide3_sub(own, wide3_from(places[j / LANES]));
            F4 squared = wide3_dot(apart, apart);
            F4 close = rub ? inner + places[j / LANES].row[3] : inner;
            F4 reach = rub ? outer + places[j / LANES].row[3] : outer;
            Mask first_tier = squared < close * close;
            counts[0] = append_lanes(found[0], counts[0], j, rub ? first_tier & (squared > f4(0)) : first_tier);
            counts[1] = append_lanes(found[1], counts[1], j, (squared < reach * reach) & ~first_tier);
        }
        int32_t* list = (int32_t*)&near->lists[(size_t)i * (size_t)near->room];
        int32_t length = 0;
        for (int32_t tier = 0; tier < 2; tier++) {
            int32_t taken = counts[tier] < LANES * near->room - length ? counts[tier] : LANES * near->room - length;
            for (int32_t k = 0; k < taken; k++) list[length + k] = candidates[found[tier][k]];
            length += taken;
        }
        for (; length % LANES != 0; length++) list[length] = source->count;
        near->groups[i] = (uint8_t)(length / LANES);
    }
}

static void list_blocks(void* context, int32_t begin, int32_t end) {
    Cloud* cloud = context;
    float closing = 0;
    for (int32_t block = begin; block < end; block++) {
        int32_t first = cloud->block_starts[block];
        int32_t last = cloud->block_starts[block + 1];
        Box box = EMPTY_BOX;
        Box velocities = EMPTY_BOX;
        for (int32_t i = first; i < last; i++) {
            box = box_union(box, (Box){cloud->ahead[i], cloud->ahead[i]});
            velocities = box_union(velocities, (Box){cloud->velocity[i], cloud->velocity[i]});
        }
        closing = max_f(closing, f4_greatest(velocities.high - velocities.low));
        for (int32_t k = 0; k < cloud->neighborhood_count; k++) {
            const Neighborhood* near = &cloud->neighborhoods[k];
            if (near->springs != NULL) list_block(cloud, near, first, last, box, true);
            if (near->springs == NULL) list_block(cloud, near, first, last, box, false);
        }
        for (int32_t i = first; i < last && cloud->grains; i++) grains_take_springs(cloud, i);
    }
    raise_to(&cloud->member->fastest, closing);
}

void cloud_list_neighbors(Cloud* cloud) {
    cloud_run(cloud, list_blocks, cloud->block_count, BLOCK_GRAIN);
    cloud->own.data->closing = min_f(take_greatest(&cloud->member->fastest), CN_MAX_RATE);
}
