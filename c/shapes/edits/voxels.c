#include "shapes/edits/voxels.h"

#include "base/sort.h"
#include "shapes/kinds.h"

// A chunk that is filled like a chessboard has the most boxes, 256, so a leaf's place in its page takes this many bits.
#define PAGE_SHIFT 8

// The shapes of the boxes, by their sizes in cells. Each is made when it is first needed, and versions share them.
struct Palette {
    _Atomic int32_t references;
    _Atomic(Shape*) boxes[CHUNK_CELLS];
};

void palette_release(Palette* palette) {
    if (palette == NULL || atomic_fetch_sub(&palette->references, 1) != 1) return;
    for (int32_t i = 0; i < CHUNK_CELLS; i++) {
        Shape* box = atomic_load(&palette->boxes[i]);
        if (box != NULL) cn_shape_release(box);
    }
    memory_free(palette);
}

// A new reference to the grid's palette, or a new one if it has none. Null when memory has run out.
static Palette* palette_share(Palette* palette) {
    if (palette == NULL) {
        palette = memory_allocate(sizeof *palette);
        if (palette == NULL) return NULL;
        memset(palette, 0, sizeof *palette);
    }
    atomic_fetch_add(&palette->references, 1);
    return palette;
}

// Null when memory has run out.
static Shape* palette_box(const Pages* grid, const uint8_t size[3]) {
    _Atomic(Shape*)* place = &grid->palette->boxes[((size[2] - 1) * CHUNK + size[1] - 1) * CHUNK + size[0] - 1];
    Shape* kept = atomic_load(place);
    Shape* made;
    float half = grid->pitch / 2;
    if (kept != NULL) return kept;
    if (cn_shape_box(half * (float)size[0], half * (float)size[1], half * (float)size[2], 0, &made) != CN_OK)
        return NULL;
    // Another thread may have made it meanwhile.
    if (atomic_compare_exchange_strong(place, &kept, made)) return made;
    cn_shape_release(made);
    return kept;
}

bool grid_is_valid(const uint32_t cells[3], float cell_size) {
    for (int32_t axis = 0; axis < 3; axis++) {
        if (!arg_inside(arg_in_range("", cells[axis], 1, CN_MAX_VOXEL_SIDE), "size", axis)) return false;
    }
    return arg_holds((uint64_t)cells[0] * cells[1] * cells[2] <= CN_MAX_VOXELS, "size", "makes too many cells") &&
           arg_in_range("cell_size", cell_size, 2 * CN_MIN_SIZE, CN_MAX_SIZE / CN_MAX_VOXEL_SIDE);
}

bool arg_voxels(const Shape* shape) {
    return arg_holds(shape_is_voxels(shape), "shape", "must be voxels that are not scaled");
}

Pages grid_pages(const uint32_t cells[3], float cell_size) {
    Pages grid = {.family = hash_number(hash_words(HASH_SEED, cells, 3), cell_size), .pitch = cell_size};
    grid.shift = PAGE_SHIFT;
    for (int32_t axis = 0; axis < 3; axis++) {
        grid.cells[axis] = (int32_t)cells[axis];
        grid.chunks[axis] = (grid.cells[axis] + CHUNK - 1) / CHUNK;
    }
    return grid;
}

bool grid_has(const Pages* grid, const int32_t at[3]) {
    return (uint32_t)at[0] < (uint32_t)grid->cells[0] && (uint32_t)at[1] < (uint32_t)grid->cells[1] &&
           (uint32_t)at[2] < (uint32_t)grid->cells[2];
}

uint32_t grid_place(const Pages* grid, const int32_t at[3]) {
    uint32_t chunk = trie_interleave((int32_t[]){at[0] / CHUNK, at[1] / CHUNK, at[2] / CHUNK}, grid->chunks);
    return chunk * CHUNK_CELLS + (uint32_t)((at[2] % CHUNK * CHUNK + at[1] % CHUNK) * CHUNK + at[0] % CHUNK);
}

void grid_cell(const Pages* grid, uint32_t place, int32_t at[3]) {
    trie_separate(place / CHUNK_CELLS, grid->chunks, at);
    for (int32_t axis = 0; axis < 3; axis++, place /= CHUNK) at[axis] = at[axis] * CHUNK + (int32_t)(place % CHUNK);
}

uint8_t grid_value(const Pages* grid, const int32_t at[3]) {
    if (!grid_has(grid, at)) return 0;
    uint32_t place = grid_place(grid, at);
    const Page* page = (const Page*)trie_find(grid->by_number, place / CHUNK_CELLS);
    return page != NULL ? page->cells[place % CHUNK_CELLS] : 0;
}

typedef struct CellBox {
    uint8_t at[3], size[3];
} CellBox;

// A bit for each byte of a word that is not zero. The product gathers the bytes' top bits.
static uint64_t filled_bytes(uint64_t word) {
    const uint64_t low_bits = 0x7f7f7f7f7f7f7f7fULL;
    return ((((word & low_bits) + low_bits) | word) & ~low_bits) * 0x0002040810204081ULL >> 56;
}

// Each box grows along x, then z and then y, so that floors come in wide slabs.
static int32_t merge_cells(const uint8_t* cells, CellBox* boxes) {
    uint64_t layers[CHUNK] = {0};
    for (size_t row = 0; row < (size_t)CHUNK * CHUNK; row++) {
        uint64_t word;
        memcpy(&word, cells + CHUNK * row, sizeof word);
        layers[row % CHUNK] |= filled_bytes(word) << row / CHUNK * CHUNK;
    }
    int32_t count = 0;
    for (int32_t y = 0; y < CHUNK; y++) {
        while (layers[y] != 0) {
            int32_t first = __builtin_ctzll(layers[y]);
            int32_t x = first % CHUNK;
            int32_t z = first / CHUNK;
            int32_t width = __builtin_ctzll(~(layers[y] >> first & 0xffU >> x));
            uint64_t row = ((1ULL << width) - 1) << first;
            uint64_t slab = row;
            int32_t depth = 1;
            for (; z + depth < CHUNK && (row << CHUNK * depth & ~layers[y]) == 0; depth++) slab |= row << CHUNK * depth;
            int32_t height = 0;
            for (; y + height < CHUNK && (slab & ~layers[y + height]) == 0; height++) layers[y + height] &= ~slab;
            boxes[count++] = (CellBox){{x, y, z}, {width, height, depth}};
        }
    }
    return count;
}

static void note_chunk(const Pages* grid, Vec3 centroid, uint32_t chunk, const uint8_t* cells, TrieUpdates* updates) {
    CellBox boxes[1 << PAGE_SHIFT];
    int32_t count = merge_cells(cells, boxes);
    Page* page =
        count > 0 ? page_create(trie_key(chunk), (int32_t)(chunk << PAGE_SHIFT), count, (size_t)CHUNK_CELLS) : NULL;
    updates->failed |= count > 0 && page == NULL;
    int32_t corner[3];
    grid_cell(grid, chunk * CHUNK_CELLS, corner);
    for (int32_t i = 0; page != NULL && i < count; i++) {
        const CellBox* box = &boxes[i];
        Vec3d middle = {corner[0] + box->at[0] + box->size[0] / 2.0, corner[1] + box->at[1] + box->size[1] / 2.0,
                        corner[2] + box->at[2] + box->size[2] / 2.0};
        Leaf* leaf = &page->leaves[i];
        CLEAR_STRUCT(leaf);
        leaf->shape = palette_box(grid, box->size);
        leaf->pose.rotation = TRANSFORM_IDENTITY.rotation;
        leaf->pose.origin = position_sub(vec3d_scale(middle, grid->pitch), vec3_widen(centroid));
        leaf->child = (int32_t)chunk;
        leaf->layer = NONE;
        updates->failed |= leaf->shape == NULL;
        if (updates->failed) break;
        page_take_leaf(page);
    }
    if (page != NULL) {
        memcpy(page->cells, cells, (size_t)CHUNK_CELLS);
        page->twig.hash = hash_words(hash_word(HASH_SEED, chunk), cells, CHUNK_CELLS / 4);
    }
    trie_note(updates, trie_key(chunk), (Twig*)page);
}

// `grid` has a reference to its palette, which this takes over, but none to its pages.
static cn_Result finish(Pages* grid, Vec3 centroid, TrieUpdates* updates, Shape** shape) {
    grid->by_number = trie_apply(grid->by_number, updates);
    grid->by_place = twig_retain(grid->by_number);
    if (!updates->failed) return pages_publish(grid, centroid, shape);
    pages_release(grid);
    return CN_OUT_OF_MEMORY;
}

cn_Result cn_shape_voxels(const uint8_t* cells, const uint32_t size[3], float cell_size, cn_Shape** shape) {
    if (!grid_is_valid(size, cell_size)) return CN_INVALID_ARGUMENT;
    Pages grid = grid_pages(size, cell_size);
    grid.palette = palette_share(NULL);
    Vec3 centroid = vec3_scale(vec3((float)size[0], (float)size[1], (float)size[2]), cell_size / 2);
    TrieUpdates updates = {.failed = grid.palette == NULL};
    for (int32_t i = 0; i < grid.chunks[0] * grid.chunks[1] * grid.chunks[2] && !updates.failed; i++) {
        int32_t at[] = {i % grid.chunks[0] * CHUNK, i / grid.chunks[0] % grid.chunks[1] * CHUNK,
                        i / grid.chunks[0] / grid.chunks[1] * CHUNK};
        uint8_t chunk[CHUNK_CELLS] = {0};
        size_t width = size[0] - at[0] < CHUNK ? size[0] - at[0] : CHUNK;
        for (size_t row = 0; row < (size_t)CHUNK * CHUNK; row++) {
            size_t y = at[1] + row % CHUNK;
            size_t z = at[2] + row / CHUNK;
            if (y < size[1] && z < size[2])
                memcpy(chunk + CHUNK * row, cells + (z * size[1] + y) * size[0] + at[0], width);
        }
        note_chunk(&grid, centroid, grid_place(&grid, at) / CHUNK_CELLS, chunk, &updates);
    }
    return finish(&grid, centroid, &updates, shape);
}

void cell_runs_add(CellRuns* runs, uint32_t place, uint8_t value) {
    CellRun* last = runs->list.count > 0 ? &runs->list.data[runs->list.count - 1] : NULL;
    if (last != NULL && last->place + last->length == place && last->value == value && place % CHUNK_CELLS != 0) {
        last->length++;
        return;
    }
    runs->failed |= !array_reserve(&runs->allocator, runs->list, runs->list.count + 1);
    if (!runs->failed) array_push(runs->list, (CellRun){place, 1, value, 0});
}

cn_Result voxels_edited(const Pages* grid, Vec3 centroid, CellRuns* runs, Shape** shape) {
    Pages edited = *grid;
    edited.palette = palette_share(grid->palette);
    SortArray order = {0};
    int32_t count = runs->list.count;
    TrieUpdates updates = {.failed = runs->failed || edited.palette == NULL ||
                                     !array_reserve(&runs->allocator, order, count)};
    for (int32_t i = 0; i < count && !updates.failed; i++)
        array_push(order, (SortEntry){runs->list.data[i].place / CHUNK_CELLS, i, 0});
    sort_entries(order.data, order.count);
    for (int32_t i = 0; i < order.count && !updates.failed;) {
        uint64_t chunk = order.data[i].key;
        const Page* old = (const Page*)trie_find(grid->by_number, chunk);
        uint8_t cells[CHUNK_CELLS] = {0};
        if (old != NULL) memcpy(cells, old->cells, sizeof cells);
        for (; i < order.count && order.data[i].key == chunk; i++) {
            const CellRun* run = &runs->list.data[order.data[i].value];
            memset(cells + run->place % CHUNK_CELLS, run->value, run->length);
        }
        note_chunk(&edited, centroid, (uint32_t)chunk, cells, &updates);
    }
    allocator_release(&runs->allocator);
    return finish(&edited, centroid, &updates, shape);
}

cn_Result cn_shape_with_voxels(cn_Shape* voxels, const int32_t* changes, uint32_t count, cn_Shape** shape) {
    if (!arg_voxels(voxels) || !arg_in_range("count", count, 0, CN_MAX_VOXELS)) return CN_INVALID_ARGUMENT;
    const Pages* grid = &voxels->compound->pages;
    for (size_t i = 0; i < count; i++) {
        if (!arg_holds(grid_has(grid, changes + 4 * i), "changes", "name a cell outside the grid") ||
            !arg_holds((uint32_t)changes[4 * i + 3] <= UINT8_MAX, "changes", "have a value that is not from 0 to 255"))
            return CN_INVALID_ARGUMENT;
    }
    CellRuns runs = {0};
    for (size_t i = 0; i < count; i++)
        cell_runs_add(&runs, grid_place(grid, changes + 4 * i), (uint8_t)changes[4 * i + 3]);
    return voxels_edited(grid, voxels->centroid, &runs, shape);
}

int32_t cn_shape_voxel(const cn_Shape* voxels, int32_t x, int32_t y, int32_t z) {
    return shape_is_voxels(voxels) ? grid_value(&voxels->compound->pages, (int32_t[]){x, y, z}) : NONE;
}

typedef struct Comparison {
    CellVisitor* visit;
    void* context;
} Comparison;

static void compare_chunks(void* context, const Twig* before, const Twig* after) {
    const Comparison* comparison = context;
    uint32_t first = (uint32_t)(after != NULL ? after : before)->key.words[0] * CHUNK_CELLS;
    for (uint32_t row = 0; row < CHUNK_CELLS; row += CHUNK) {
        uint64_t was = 0;
        uint64_t is = 0;
        if (before != NULL) memcpy(&was, ((const Page*)before)->cells + row, sizeof was);
        if (after != NULL) memcpy(&is, ((const Page*)after)->cells + row, sizeof is);
        for (uint32_t place = first + row; was != is; place++, was >>= 8, is >>= 8) {
            if ((uint8_t)was != (uint8_t)is) comparison->visit(comparison->context, place, (uint8_t)is);
        }
    }
}

void voxels_compare(const Shape* before, const Shape* after, CellVisitor* visit, void* context) {
    trie_compare(before != NULL ? before->compound->pages.by_number : NULL, after->compound->pages.by_number,
                 compare_chunks, &(Comparison){visit, context});
}
