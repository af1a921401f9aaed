// Finds the pieces that an edit has cut off. A flood starts from each cell that has lost a neighbour. The floods take
// turns and merge where they meet, and the search ends when only the largest is still spreading. So it costs what the
// smaller pieces hold, and not what the whole does (Even and Shiloach, "An On-Line Edge-Deletion Problem", 1981).
#define CN_OPTIMIZE_FOR_SIZE

#include "base/id_map.h"
#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"

// A cell that a flood has reached. The first cell of a flood also stands for it.
typedef struct Reached {
    uint32_t place;
    int32_t parent;     // Leads to the first cell of its flood.
    int32_t next;       // In the flood's queue.
    int32_t head, tail; // Of that queue.
    int32_t size;
} Reached;

typedef struct Floods {
    const Pages* grid;
    Allocator allocator;
    ARRAY(Reached) cells;
    IdMap by_place;
    IndexArray spreading;
    int32_t largest; // Of the floods that have ended, or NONE.
    bool failed;
} Floods;

static int32_t flood_of(const Floods* floods, int32_t cell) {
    Reached* cells = floods->cells.data;
    while (cells[cell].parent != cell) cell = cells[cell].parent = cells[cells[cell].parent].parent;
    return cell;
}

static void merge(const Floods* floods, int32_t flood, int32_t other) {
    Reached* cells = floods->cells.data;
    if (flood == other) return;
    cells[other].parent = flood;
    cells[flood].size += cells[other].size;
    if (cells[other].head == NONE) return;
    *(cells[flood].head == NONE ? &cells[flood].head : &cells[cells[flood].tail].next) = cells[other].head;
    cells[flood].tail = cells[other].tail;
}

// Takes a filled cell into a flood, or starts one with it if `flood` is NONE.
static void reach(Floods* floods, const int32_t at[3], int32_t flood) {
    if (floods->failed || grid_value(floods->grid, at) == 0) return;
    uint32_t place = grid_place(floods->grid, at);
    int32_t cell = id_map_find(&floods->by_place, place + 1);
    if (cell == NONE) {
        cell = floods->cells.count;
        floods->failed = !array_reserve(&floods->allocator, floods->cells, cell + 1) ||
                         !id_map_reserve(&floods->allocator, &floods->by_place, cell + 1);
        if (floods->failed) return;
        id_map_add(&floods->by_place, place + 1, cell);
        array_push(floods->cells, (Reached){place, cell, NONE, cell, cell, 1});
    }
    if (flood != NONE) merge(floods, flood, flood_of(floods, cell));
}

static void reach_around(Floods* floods, uint32_t place, int32_t flood) {
    int32_t at[3];
    grid_cell(floods->grid, place, at);
    for (int32_t face = 0; face < 6; face++) {
        int32_t next[] = {at[0], at[1], at[2]};
        next[face / 2] += face % 2 ? 1 : -1;
        reach(floods, next, flood);
    }
}

static void start_floods(void* floods, uint32_t place, uint8_t value) {
    if (value == 0) reach_around(floods, place, NONE);
}

// Lets each flood spread from one cell. False once all but the largest have ended.
static bool spread(Floods* floods) {
    IndexArray* spreading = &floods->spreading;
    int32_t count = 0;
    for (int32_t i = 0; i < spreading->count; i++) {
        int32_t flood = spreading->data[i];
        Reached* own = &floods->cells.data[flood];
        if (own->parent != flood) continue;
        if (own->head == NONE) {
            if (floods->largest == NONE || own->size > floods->cells.data[floods->largest].size)
                floods->largest = flood;
            continue;
        }
        const Reached* cell = &floods->cells.data[own->head];
        own->head = cell->next;
        reach_around(floods, cell->place, flood);
        spreading->data[count++] = flood;
    }
    spreading->count = count;
    if (count != 1) return count > 1;
    int32_t last = spreading->data[0];
    if (floods->largest != NONE && floods->cells.data[last].size <= floods->cells.data[floods->largest].size)
        return true;
    floods->largest = last;
    return false;
}

// If a flood that has ended holds the anchor, that one stays, and the largest is flooded to its end as a piece.
static void keep_anchor(Floods* floods, const int32_t anchor[3]) {
    int32_t cell = id_map_find(&floods->by_place, grid_place(floods->grid, anchor) + 1);
    if (cell == NONE || flood_of(floods, cell) == floods->largest) return;
    for (int32_t next; !floods->failed && (next = floods->cells.data[floods->largest].head) != NONE;) {
        floods->cells.data[floods->largest].head = floods->cells.data[next].next;
        reach_around(floods, floods->cells.data[next].place, floods->largest);
    }
    floods->largest = flood_of(floods, cell);
}

// The cells of a piece are linked by `next`. Its centroid is the middle of its box, since it will turn about that.
static cn_Result make_piece(const Floods* floods, int32_t first, CellRuns* removed, Shape** piece) {
    Pages empty = *floods->grid;
    empty.by_number = empty.by_place = NULL;
    CellRuns runs = {0};
    Box box = EMPTY_BOX;
    for (int32_t i = first; i != NONE; i = floods->cells.data[i].next) {
        uint32_t place = floods->cells.data[i].place;
        int32_t at[3];
        grid_cell(&empty, place, at);
        F4 low = {(float)at[0], (float)at[1], (float)at[2], 0};
        box = box_union(box, (Box){low, low + (F4){1, 1, 1, 0}});
        cell_runs_add(&runs, place, grid_value(floods->grid, at));
        cell_runs_add(removed, place, 0);
    }
    return voxels_edited(&empty, vec3_from_row((box.low + box.high) * (empty.pitch / 2)), &runs, piece);
}

static cn_Result make_shapes(const Floods* floods, const Shape* voxels, Shape** shapes, uint32_t capacity,
                             uint32_t* count) {
    Reached* cells = floods->cells.data;
    uint32_t needed = 1;
    for (int32_t i = 0; i < floods->cells.count; i++) {
        int32_t flood = flood_of(floods, i);
        if (flood == floods->largest) continue;
        needed += flood == i;
        cells[i].next = cells[flood].head;
        cells[flood].head = i;
    }
    *count = needed;
    if (needed > capacity) return CN_OK;
    CellRuns removed = {0};
    cn_Result result = CN_OK;
    uint32_t made = 1;
    for (int32_t i = 0; i < floods->cells.count && result == CN_OK; i++) {
        if (cells[i].parent != i || i == floods->largest) continue;
        result = make_piece(floods, cells[i].head, &removed, &shapes[made]);
        made += result == CN_OK;
    }
    removed.failed |= result != CN_OK;
    result = voxels_edited(floods->grid, voxels->centroid, &removed, shapes);
    while (result != CN_OK && --made > 0) cn_shape_release(shapes[made]);
    return result;
}

cn_Result cn_shape_split(const cn_Shape* voxels, const cn_Shape* since, const int32_t anchor[3], cn_Shape** shapes,
                         uint32_t capacity, uint32_t* count) {
    if (!arg_voxels(voxels) ||
        !arg_holds(compounds_are_versions(since, voxels), "since", "must be a version of the shape") ||
        !arg_holds(anchor == NULL || grid_has(&voxels->compound->pages, anchor), "anchor",
                   "must be a cell of the grid"))
        return CN_INVALID_ARGUMENT;
    Floods floods = {.grid = &voxels->compound->pages, .largest = NONE};
    voxels_compare(since, voxels, start_floods, &floods);
    floods.failed |= !array_reserve(&floods.allocator, floods.spreading, floods.cells.count);
    for (int32_t i = 0; i < floods.cells.count && !floods.failed; i++) array_push(floods.spreading, i);
    while (!floods.failed && spread(&floods)) continue;
    if (!floods.failed && anchor != NULL) keep_anchor(&floods, anchor);
    cn_Result result = floods.failed ? CN_OUT_OF_MEMORY : make_shapes(&floods, voxels, shapes, capacity, count);
    allocator_release(&floods.allocator);
    return result;
}
