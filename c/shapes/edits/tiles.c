#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/tiles.h"

#include "base/sort.h"
#include "shapes/assemblies.h"
#include "shapes/edits/changes.h"
#include "shapes/kinds.h"
#include "shapes/surface_data.h"

static int32_t clamp_index(int32_t value, int32_t last) {
    return value < 0 ? 0 : value > last ? last : value;
}

// The tiles along an axis that has this many samples.
static int32_t tiles_along(int32_t samples) {
    return (samples - 2) / TILE + 1;
}

// The tile, along one axis, that a sample belongs to.
static int32_t tile_index(int32_t sample, int32_t samples) {
    return clamp_index(sample, samples - 2) / TILE;
}

static uint32_t tile_number(const SurfaceData* data, int32_t x, int32_t z) {
    return trie_interleave((int32_t[]){x, z, 0}, (int32_t[]){tiles_along(data->columns), tiles_along(data->rows), 1});
}

const Tile* tile_over(const SurfaceData* data, int32_t i, int32_t j) {
    return (const Tile*)trie_find(data->tiles,
                                  tile_number(data, tile_index(i, data->columns), tile_index(j, data->rows)));
}

static float height_at(const SurfaceData* data, const Tile* tile, int32_t i, int32_t j) {
    if (tile != NULL) return tile->ys[tile_sample(tile, i, j)];
    return i >= 0 && j >= 0 && i < data->columns && j < data->rows ? data->ys[j * data->columns + i] : 0;
}

float tiled_height(const SurfaceData* data, uint32_t vertex) {
    int32_t i = (int32_t)vertex % data->columns;
    int32_t j = (int32_t)vertex / data->columns;
    return height_at(data, tile_over(data, i, j), i, j);
}

uint32_t tiled_flags(const Surface* surface, int32_t slot) {
    int32_t i = slot / 2 % (surface->data.columns - 1);
    int32_t j = slot / 2 / (surface->data.columns - 1);
    // A view that changes angles has flags of its own for the whole field.
    bool own = surface->original != NULL && surface->flags != surface->original->surface->flags;
    const Tile* tile = own ? NULL : tile_over(&surface->data, i, j);
    return tile != NULL ? tile->flags[2 * (j % TILE * TILE + i % TILE) + slot % 2] : surface->flags[slot];
}

bool tiles_cover(const SurfaceData* data, int32_t leaf) {
    return tile_over(data, leaf % (data->columns - 1), leaf / (data->columns - 1)) != NULL;
}

int32_t tiles_next(const SurfaceData* data, TrieSearch* search, float limit) {
    if (!trie_search_next(search, limit)) return NONE;
    const Tile* tile = (const Tile*)search->item;
    return (tile->row + search->part / (TILE / 2) * 2) * (data->columns - 1) + tile->column +
           search->part % (TILE / 2) * 2;
}

// Finds the tile's sharp edges, in a small field of its window, and its boxes.
static void measure_tile(const Surface* surface, Tile* tile) {
    const SurfaceData* data = &surface->data;
    float xs[WINDOW];
    float zs[WINDOW];
    uint16_t flags[2 * (WINDOW - 1) * (WINDOW - 1)];
    for (int32_t k = 0; k < WINDOW; k++) {
        xs[k] = data->xs[clamp_index(tile->column + k - 1, data->columns - 1)];
        zs[k] = data->zs[clamp_index(tile->row + k - 1, data->rows - 1)];
    }
    Surface window = {.data = {.xs = xs, .ys = tile->ys, .zs = zs, .columns = WINDOW, .rows = WINDOW},
                      .swapped = surface->swapped,
                      .flags = flags};
    window.data.slot_count = sizeof flags / sizeof *flags;
    for (int32_t slot = 0; slot < window.data.slot_count; slot++) {
        int32_t i = tile->column + slot / 2 % (WINDOW - 1) - 1;
        int32_t j = tile->row + slot / 2 / (WINDOW - 1) - 1;
        bool inside = i >= 0 && j >= 0 && i < data->columns - 1 && j < data->rows - 1;
        flags[slot] = inside ? surface->flags[2 * (size_t)(j * (data->columns - 1) + i)] & FLAG_HOLE : FLAG_HOLE;
    }
    surface_find_sharp_edges(&window);

    Twig* twig = &tile->twig;
    twig->boxes = tile->boxes;
    twig->count = TILE * TILE / 4;
    twig->hash = hash_words(hash_word(HASH_SEED, twig->key.words[0]), tile->ys, (size_t)WINDOW * WINDOW);
    for (int32_t k = 0; k < twig->count; k++) tile->boxes[k] = EMPTY_BOX;
    for (size_t cell = 0; cell < (size_t)TILE * TILE; cell++) {
        size_t i = cell % TILE + 1;
        size_t j = cell / TILE + 1;
        memcpy(&tile->flags[2 * cell], &flags[2 * (j * (WINDOW - 1) + i)], 2 * sizeof *flags);
        Box* box = &tile->boxes[(j - 1) / 2 * (TILE / 2) + (i - 1) / 2];
        for (size_t k = 0; k < 4 && !(tile->flags[2 * cell] & FLAG_HOLE); k++) {
            F4 p = {xs[i + k % 2], tile->ys[(j + k / 2) * WINDOW + i + k % 2], zs[j + k / 2], 0};
            *box = box_union(*box, (Box){p, p});
        }
        twig->box = box_union(twig->box, *box);
    }
}

// The entries name the edits that lie in one tile's window. A tile that is as the field began is dropped.
static void note_tile(const Surface* surface, const SampleEdit* edits, const SortEntry* first, const SortEntry* end,
                      TrieUpdates* updates) {
    const SurfaceData* data = &surface->data;
    const Tile* old = (const Tile*)trie_find(data->tiles, first->key);
    Tile* tile = (Tile*)twig_create(sizeof *tile, trie_key(first->key));
    updates->failed |= tile == NULL;
    if (tile == NULL) return;
    tile->column = first->payload % tiles_along(data->columns) * TILE;
    tile->row = first->payload / tiles_along(data->columns) * TILE;
    for (int32_t k = 0; k < WINDOW * WINDOW; k++)
        tile->ys[k] = height_at(data, old, tile->column + k % WINDOW - 1, tile->row + k / WINDOW - 1);
    for (const SortEntry* entry = first; entry < end; entry++) {
        int32_t vertex = (int32_t)edits[entry->value].vertex;
        tile->ys[tile_sample(tile, vertex % data->columns, vertex / data->columns)] = edits[entry->value].y;
    }
    bool differs = false;
    for (int32_t k = 0; k < WINDOW * WINDOW; k++) {
        differs |= tile->ys[k] != height_at(data, NULL, tile->column + k % WINDOW - 1, tile->row + k / WINDOW - 1);
        // Adding zero turns -0 into 0, so that equal heights have equal hashes.
        tile->ys[k] += 0.0F;
    }
    if (differs) measure_tile(surface, tile);
    if (!differs) twig_release(&tile->twig);
    trie_note(updates, trie_key(first->key), differs ? &tile->twig : NULL);
}

static Twig* edited_tiles(const Surface* surface, const SampleEdit* edits, int32_t count, TrieUpdates* updates) {
    const SurfaceData* data = &surface->data;
    SortArray entries = {0};
    for (int32_t k = 0; k < count && !updates->failed; k++) {
        int32_t i = (int32_t)edits[k].vertex % data->columns;
        int32_t j = (int32_t)edits[k].vertex / data->columns;
        updates->failed = !array_reserve(&updates->allocator, entries, entries.count + 4);
        for (int32_t z = tile_index(j - 2, data->rows); z <= tile_index(j + 1, data->rows) && !updates->failed; z++) {
            for (int32_t x = tile_index(i - 2, data->columns); x <= tile_index(i + 1, data->columns); x++)
                array_push(entries, (SortEntry){tile_number(data, x, z), k, z * tiles_along(data->columns) + x});
        }
    }
    sort_entries(entries.data, entries.count);
    for (int32_t first = 0, end = 0; first < entries.count && !updates->failed; first = end) {
        while (end < entries.count && entries.data[end].key == entries.data[first].key) end++;
        note_tile(surface, edits, entries.data + first, entries.data + end, updates);
    }
    return trie_apply(data->tiles, updates);
}

static Shape* unedited(const Shape* field) {
    return field->surface->unedited != NULL ? field->surface->unedited : (Shape*)field;
}

bool field_is_editable(const Shape* shape) {
    return shape->kind == SHAPE_HEIGHT_FIELD && shape->surface->original == NULL;
}

bool fields_are_versions(const Shape* a, const Shape* b) {
    return field_is_editable(a) && field_is_editable(b) && unedited(a)->content_hash == unedited(b)->content_hash &&
           a->surface->data.columns == b->surface->data.columns && a->surface->data.rows == b->surface->data.rows;
}

cn_Result field_edited(Shape* field, const SampleEdit* edits, int32_t count, Shape** result) {
    Shape* base = unedited(field);
    TrieUpdates updates = {0};
    Twig* tiles = edited_tiles(field->surface, edits, count, &updates);
    if (updates.failed) return CN_OUT_OF_MEMORY;
    cn_shape_retain(base);
    if (tiles == NULL) {
        *result = base;
        return CN_OK;
    }
    Surface* surface = memory_allocate(sizeof *surface);
    if (surface != NULL) {
        *surface = *base->surface;
        surface->data.tiles = tiles;
        surface->unedited = base;
        surface->bounds = box_union(surface->bounds, tiles->box);
        Shape outline = {.kind = SHAPE_HEIGHT_FIELD,
                         .inner_radius = FLT_MAX,
                         .core_radius = base->core_radius,
                         .inertia_rotation = QUAT_IDENTITY,
                         .content_hash = hash_word(base->content_hash, tiles->hash),
                         .former_hash = hash_word(base->former_hash, tiles->hash),
                         .surface = surface};
        // Tiles that lie wholly over holes have an empty box.
        F4 farthest = f4_max(f4(0), f4_max(-tiles->box.low, tiles->box.high));
        outline.core_radius = max_f(outline.core_radius, vec3_length(vec3_from_row(farthest)));
        shape_set_box(&outline, &surface->bounds);
        if (shape_publish(&outline, result) == CN_OK) return CN_OK;
    }
    memory_free(surface);
    twig_release(tiles);
    cn_shape_release(base);
    return CN_OUT_OF_MEMORY;
}

cn_Result cn_shape_with_heights(cn_Shape* field, uint32_t column, uint32_t row, uint32_t columns, uint32_t rows,
                                const float* heights, cn_Shape** shape) {
    if (!arg_holds(field_is_editable(field), "shape", "must be a height field that is not scaled"))
        return CN_INVALID_ARGUMENT;
    const SurfaceData* data = &field->surface->data;
    if (!arg_in_range("i", column, 0, data->columns - 1) || !arg_in_range("j", row, 0, data->rows - 1) ||
        !arg_in_range("width", columns, 1, data->columns - column) ||
        !arg_holds(rows >= 1 && rows <= data->rows - row, "heights",
                   "must have at least one row, and end within the field"))
        return CN_INVALID_ARGUMENT;
    uint32_t count = columns * rows;
    SampleEdit* edits = memory_allocate(count * sizeof *edits);
    if (edits == NULL) return CN_OUT_OF_MEMORY;
    bool valid = true;
    for (uint32_t k = 0; valid && k < count; k++) {
        double y = data->height_offset + data->height_scale * (double)heights[k];
        valid = arg_holds(in_range(y, -CN_MAX_SIZE, CN_MAX_SIZE), "heights", "are not finite, or lie too far out");
        if (valid) edits[k] = (SampleEdit){(row + k / columns) * data->columns + column + k % columns, (float)y};
    }
    cn_Result result = valid ? field_edited(field, edits, (int32_t)count, shape) : CN_INVALID_ARGUMENT;
    memory_free(edits);
    return result;
}

typedef struct Comparison {
    const SurfaceData* data;
    SampleVisitor* visit;
    void* context;
} Comparison;

static void compare_samples(void* context, const Twig* before, const Twig* after) {
    const Comparison* comparison = context;
    const SurfaceData* data = comparison->data;
    const Tile* tile = (const Tile*)(after != NULL ? after : before);
    for (int32_t j = tile->row; j < data->rows && tile_index(j, data->rows) == tile->row / TILE; j++) {
        for (int32_t i = tile->column; i < data->columns && tile_index(i, data->columns) == tile->column / TILE; i++) {
            float y = height_at(data, (const Tile*)after, i, j);
            if (y != height_at(data, (const Tile*)before, i, j))
                comparison->visit(comparison->context, (SampleEdit){(uint32_t)(j * data->columns + i), y});
        }
    }
}

void field_compare(const Shape* before, const Shape* after, SampleVisitor* visit, void* context) {
    const SurfaceData* data = &after->surface->data;
    trie_compare(before->surface->data.tiles, data->tiles, compare_samples, &(Comparison){data, visit, context});
}

// The corners of cell (i, j), in the order of its two triangles.
static void cell_corners(const SurfaceData* data, const Twig* tile, int32_t i, int32_t j, Vec3 corners[4]) {
    for (int32_t k = 0; k < 4; k++) {
        int32_t x = i + k / 2;
        int32_t z = j + (k == 1 || k == 2);
        corners[k] = vec3(data->xs[x], height_at(data, (const Tile*)tile, x, z), data->zs[z]);
    }
}

static void compare_cells(void* context, const Twig* before, const Twig* after) {
    const Comparison* comparison = context;
    const SurfaceData* data = comparison->data;
    const Tile* tile = (const Tile*)(after != NULL ? after : before);
    Box box = EMPTY_BOX;
    for (int32_t j = tile->row; j < tile->row + TILE && j < data->rows - 1; j++) {
        for (int32_t i = tile->column; i < tile->column + TILE && i < data->columns - 1; i++) {
            Vec3 corners[8];
            cell_corners(data, before, i, j, corners);
            cell_corners(data, after, i, j, corners + 4);
            bool differs = false;
            for (int32_t k = 0; k < 4; k++) differs |= corners[k].y != corners[k + 4].y;
            for (int32_t k = 0; differs && k < 8; k++)
                box = box_union(box, (Box){row_from_vec3(corners[k]), row_from_vec3(corners[k])});
        }
    }
    if (box.low[0] <= box.high[0])
        changes_add(comparison->context, tile->row / TILE * tiles_along(data->columns) + tile->column / TILE, &box);
}

bool field_changes(const Shape* before, const Shape* after, Changes* changes) {
    if (!fields_are_versions(before != NULL ? before : after, after)) return false;
    const SurfaceData* data = &after->surface->data;
    if (before != NULL)
        trie_compare(before->surface->data.tiles, data->tiles, compare_cells, &(Comparison){data, NULL, changes});
    for (int32_t patch = 0; before == NULL && patch < tiles_along(data->columns) * tiles_along(data->rows); patch++)
        changes_add(changes, patch, &EMPTY_BOX);
    return true;
}

void field_patch(const Shape* shape, int32_t patch, PatchMesh* mesh) {
    const Surface* surface = shape->surface;
    const SurfaceData* data = &surface->data;
    if (!field_is_editable(shape) || patch / tiles_along(data->columns) >= tiles_along(data->rows)) return;
    int32_t column = patch % tiles_along(data->columns) * TILE;
    int32_t row = patch / tiles_along(data->columns) * TILE;
    const Twig* tile = (const Twig*)tile_over(data, column, row);
    for (int32_t j = row; j < row + TILE && j < data->rows - 1; j++) {
        for (int32_t i = column; i < column + TILE && i < data->columns - 1; i++) {
            if (surface->flags[2 * (size_t)(j * (data->columns - 1) + i)] & FLAG_HOLE) continue;
            Vec3 p[4];
            cell_corners(data, tile, i, j, p);
            patch_add_quad(mesh, surface->swapped ? (Vec3[]){p[0], p[3], p[2], p[1]} : p);
        }
    }
}
