// A grid of samples, under a quadtree of the least and greatest heights of its blocks.
#include "base/hash.h"
#include "shapes/kinds.h"
#include "shapes/surface_data.h"

// The side of a leaf, in cells. It cannot be tuned: leaf_group reads a leaf's four cells as four lanes.
#define BLOCK 2

static bool def_is_valid(const cn_HeightFieldDef* def) {
    uint64_t cells = (uint64_t)(def->columns - 1) * (def->rows - 1);
    return arg_in_range("columns", def->columns, 2, CN_MAX_TRIANGLES) &&
           arg_in_range("rows", def->rows, 2, CN_MAX_TRIANGLES) &&
           arg_holds(cells <= CN_MAX_TRIANGLES / 2, "rows", "make too many triangles") &&
           arg_holds(vec3_within(def->offset, CN_MAX_SIZE), "offset", "is out of range") &&
           arg_holds(vec3_within(def->scale, CN_MAX_SIZE), "scale", "is out of range") &&
           size_is_valid("scale.x", fabsf(def->scale.x)) && size_is_valid("scale.z", fabsf(def->scale.z)) &&
           surface_materials_are_valid(&def->materials, (uint32_t)cells);
}

static bool place(float offset, float scale, double value, float* coordinate) {
    double exact = offset + scale * value;
    if (!in_range(exact, -CN_MAX_SIZE, CN_MAX_SIZE)) return false;
    *coordinate = (float)exact;
    return true;
}

// False also if two lines are so far out that they round to one.
static bool place_lines(float offset, float scale, int32_t count, float* lines) {
    for (int32_t i = 0; i < count; i++) {
        if (!place(offset, scale, i, &lines[i]) || (i > 0 && lines[i] == lines[i - 1])) return false;
    }
    return true;
}

// The heights come first, so that reading a row beyond them stays in the block.
static size_t sample_floats(const SurfaceData* data) {
    return (size_t)data->vertex_count + (size_t)data->columns + (size_t)data->rows + 1;
}

bool field_begin(SurfaceData* data, uint32_t columns, uint32_t rows) {
    data->columns = (int32_t)columns;
    data->rows = (int32_t)rows;
    data->height_scale = 1;
    data->vertex_count = data->columns * data->rows;
    data->slot_count = 2 * (data->columns - 1) * (data->rows - 1);
    data->ys = memory_allocate(sample_floats(data) * sizeof(float));
    if (data->ys == NULL) return false;
    data->xs = data->ys + data->vertex_count;
    data->zs = data->xs + data->columns;
    data->zs[data->rows] = 0;
    return true;
}

static bool place_samples(const cn_HeightFieldDef* def, SurfaceData* data) {
    data->height_offset = def->offset.y;
    data->height_scale = def->scale.y;
    bool valid = place_lines(def->offset.x, def->scale.x, data->columns, data->xs) &&
                 place_lines(def->offset.z, def->scale.z, data->rows, data->zs);
    for (int32_t i = 0; valid && i < data->vertex_count; i++) {
        valid = place(def->offset.y, def->scale.y, def->heights[i], &data->ys[i]);
    }
    return valid;
}

static cn_Result mark_holes(const uint8_t* holes, Surface* draft, uint64_t* hash) {
    draft->flags = memory_allocate((size_t)draft->data.slot_count * sizeof *draft->flags);
    if (draft->flags == NULL) return CN_OUT_OF_MEMORY;
    for (int32_t slot = 0; slot < draft->data.slot_count; slot++) {
        bool hole = holes != NULL && holes[slot / 2] != 0;
        draft->flags[slot] = hole ? FLAG_HOLE : 0;
        draft->data.triangle_count += !hole;
        if (hole) *hash = hash_word(*hash, (uint64_t)slot);
    }
    return draft->data.triangle_count > 0 ? CN_OK : CN_DEGENERATE_SHAPE;
}

static Box block_box(const Surface* draft, int32_t column, int32_t row) {
    const SurfaceData* data = &draft->data;
    Box box = EMPTY_BOX;
    for (int32_t j = row; j < row + BLOCK && j < data->rows - 1; j++) {
        for (int32_t i = column; i < column + BLOCK && i < data->columns - 1; i++) {
            if (draft->flags[2 * (j * (data->columns - 1) + i)] & FLAG_HOLE) continue;
            for (int32_t k = 0; k < 4; k++) {
                F4 p = {data->xs[i + k % 2], data->ys[(j + k / 2) * data->columns + i + k % 2], data->zs[j + k / 2], 0};
                box = box_union(box, (Box){p, p});
            }
        }
    }
    return box;
}

// Adds the node or leaf for the square of `side` cells that starts at cell (i, j), and gives the box around it.
// NOLINTNEXTLINE(misc-no-recursion): the side halves
static int32_t build_square(Surface* draft, int32_t* node_count, int32_t i, int32_t j, int32_t side, Box* bounds) {
    SurfaceData* data = &draft->data;
    *bounds = EMPTY_BOX;
    if (i >= data->columns - 1 || j >= data->rows - 1) return NONE;
    if (side == BLOCK) {
        *bounds = block_box(draft, i, j);
        return ~(j * (data->columns - 1) + i);
    }
    int32_t index = (*node_count)++;
    int32_t half = side / 2;
    for (int32_t lane = 0; lane < LANES; lane++) {
        Box box;
        int32_t child = build_square(draft, node_count, i + lane % 2 * half, j + lane / 2 * half, half, &box);
        packed_node_set(&data->nodes[index], lane, child, &box);
        *bounds = box_union(*bounds, box);
    }
    return index;
}

static cn_Result make_tree(Surface* draft) {
    SurfaceData* data = &draft->data;
    int32_t side = BLOCK;
    size_t needed = 0;
    for (int32_t squares = 0; squares != 1; needed += (size_t)squares) {
        side *= 2;
        squares = ((data->columns - 2) / side + 1) * ((data->rows - 2) / side + 1);
    }
    data->nodes = memory_allocate(needed * sizeof *data->nodes);
    if (data->nodes == NULL) return CN_OUT_OF_MEMORY;
    int32_t node_count = 0;
    Box bounds;
    build_square(draft, &node_count, 0, 0, side, &bounds);
    return CN_OK;
}

cn_Result field_publish(Surface* draft, const uint8_t* holes, const cn_SurfaceMaterials* materials,
                        const uint8_t* sharp, Shape** shape) {
    SurfaceData* data = &draft->data;
    data->clockwise = (data->xs[1] < data->xs[0]) != (data->zs[1] < data->zs[0]);
    uint64_t hash = hash_word(HASH_SEED, (uint32_t)data->columns);
    cn_Result result = mark_holes(holes, draft, &hash);
    if (result == CN_OK) result = make_tree(draft);
    if (result != CN_OK) {
        surface_free_arrays(draft);
        return result;
    }
    hash = hash_words(hash, data->ys, sample_floats(data));
    return surface_publish(draft, materials, (uint32_t)data->slot_count / 2, hash, sharp, shape);
}

cn_Result cn_shape_height_field(const cn_HeightFieldDef* def, cn_Shape** shape) {
    if (!def_is_valid(def)) return CN_INVALID_ARGUMENT;
    Surface draft = {0};
    if (!field_begin(&draft.data, def->columns, def->rows)) return CN_OUT_OF_MEMORY;
    if (arg_holds(place_samples(def, &draft.data), "heights", "are not finite, or lie too far out"))
        return field_publish(&draft, def->holes, &def->materials, NULL, shape);
    surface_free_arrays(&draft);
    return CN_INVALID_ARGUMENT;
}
