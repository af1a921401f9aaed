#include "random_edits.h"

#include "harness.h"
#include "shapes/shape.h"

#define SIDE 10 // Over one chunk.
#define CELL 0.15F
#define OLDEST 12
#define MOST_PARTS 4

static cn_Result make_voxels(Random* random, cn_Shape** shape) {
    uint8_t cells[SIDE * 3 * SIDE];
    for (int32_t i = 0; i < COUNT_OF(cells); i++) cells[i] = i % 37 != 5;
    cells[random_below(random, COUNT_OF(cells))] = 0;
    return cn_shape_voxels(cells, (uint32_t[]){SIDE, 3, SIDE}, CELL, shape);
}

static cn_Result make_field(cn_Shape** shape) {
    const float corners[] = {0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 2};
    cn_MeshDef mesh = {.vertices = corners,
                       .vertex_count = 4,
                       .indices = (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                       .triangle_count = 4};
    return cn_shape_sdf(&mesh, 0.25F, shape);
}

static cn_Result with_tool(Random* random, cn_Shape* source, cn_Shape* const shapes[SET_SIZE], cn_Shape** version) {
    Vec3 place = vec3_abs(vec3d_round(random_in_cube(random)));
    Quat rotation = random_quat(random);
    const cn_Shape* tool = shapes[random_below(random, SET_SOLIDS)];
    return (random_chance(random, 0.5) ? cn_shape_carved : cn_shape_joined)(source, tool, &place, &rotation, version);
}

// Cuts right across, and takes the rest or a piece.
static cn_Result cut_voxels(Random* random, cn_Shape* source, cn_Shape** version) {
    int32_t changes[3 * SIDE][4];
    int32_t x = random_below(random, SIDE + 1);
    for (int32_t i = 0; i < COUNT_OF(changes); i++)
        memcpy(changes[i], (int32_t[]){x, i % 3, i / 3, 0}, sizeof *changes);
    cn_Shape* cut;
    cn_Result result = cn_shape_with_voxels(source, *changes, COUNT_OF(changes), &cut);
    if (result != CN_OK) return result;
    cn_Shape* parts[MOST_PARTS];
    uint32_t count;
    const int32_t anchor[3] = {0};
    result = cn_shape_split(cut, source, random_chance(random, 0.5) ? anchor : NULL, parts, MOST_PARTS, &count);
    if (result == CN_OK) {
        if (count > MOST_PARTS) count = 0;
        cn_shape_retain(*version = count > 0 ? parts[random_below(random, (int32_t)count)] : cut);
        while (count > 0) cn_shape_release(parts[--count]);
    }
    cn_shape_release(cut);
    return result;
}

cn_Result random_version(Random* random, cn_Shape* source, cn_Shape* const shapes[SET_SIZE], cn_Shape** version) {
    uint32_t index = (uint32_t)random_below(random, 6);
    bool either = random_chance(random, 0.5);
    if (source->kind == SHAPE_HEIGHT_FIELD) {
        float heights[4];
        for (int32_t i = 0; i < COUNT_OF(heights); i++) heights[i] = (float)random_between(random, -0.5, 1.5);
        return cn_shape_with_heights(source, index, (uint32_t)random_below(random, 5), 2, 2, heights, version);
    }
    if (cn_shape_kind(source) == CN_SHAPE_VOXELS && either) return cut_voxels(random, source, version);
    if (cn_shape_kind(source) == CN_SHAPE_VOXELS || source->sdf != NULL)
        return with_tool(random, source, shapes, version);
    if (source->kind != SHAPE_COMPOUND) return index > 0 ? make_voxels(random, version) : make_field(version);
    cn_ChildDef child = {.shape = shapes[random_below(random, SET_SOLIDS)], .layer = NONE};
    child.position = vec3d_round(random_in_cube(random));
    child.rotation = random_quat(random);
    return cn_shape_with_children(source, &child, index != 0, &index, either || index == 0, version);
}

static bool has_versions(const cn_Shape* shape) {
    return shape != NULL && shape_class(shape)->changes != NULL;
}

cn_Result random_body_edit(Random* random, cn_World* world, cn_BodyId id, cn_Shape* const shapes[SET_SIZE]) {
    cn_BodyId oldest = 1;
    while (oldest < OLDEST && !has_versions(cn_body_shape(world, oldest))) oldest++;
    if (oldest < OLDEST && random_chance(random, 0.5)) id = oldest;
    cn_Shape* source = cn_body_shape(world, id);
    if (source == NULL) return CN_UNKNOWN_BODY;
    cn_Shape* version;
    cn_Result result = random_version(random, source, shapes, &version);
    if (result != CN_OK) return result;
    result = cn_body_set_shape(world, id, version);
    cn_shape_release(version);
    return result;
}
