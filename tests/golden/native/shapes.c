#include "replay.h"

static cn_Shape** next_shape(Replay* replay) {
    require(replay->shape_count < MAX_SHAPES, "too many shapes");
    return &replay->shapes[replay->shape_count++];
}

static cn_Result add_material(Replay* replay, const float* f) {
    require(replay->material_count < MAX_PARTS, "too many materials");
    cn_Material* material = &replay->materials[replay->material_count++];
    cn_material_defaults(material);
    material->friction = f[0];
    material->restitution = f[1];
    material->id = (uint32_t)f[2];
    return CN_OK;
}

// Triangles and cells take the materials in turn.
static cn_SurfaceMaterials take_materials(Replay* replay) {
    uint32_t count = replay->material_count;
    if (count == 0) return (cn_SurfaceMaterials){0};
    replay->material_count = 0;
    for (uint32_t i = 0; i < MAX_NUMBERS; i++) replay->material_indices[i] = (uint16_t)(i % count);
    return (cn_SurfaceMaterials){replay->materials, count, replay->material_indices};
}

static cn_Result make_mesh(Replay* replay, const Command* command) {
    cn_MeshDef def = {.vertices = command->rounded + 1,
                      .vertex_count = command->count / 3,
                      .triangle_count = command->count / 9,
                      .materials = take_materials(replay),
                      .double_sided = command->exact[0] != 0};
    return cn_shape_mesh(&def, next_shape(replay));
}

static cn_Result make_decomposition(Replay* replay, const Command* command) {
    cn_MeshDef def = {
        .vertices = command->rounded + 1, .vertex_count = command->count / 3, .triangle_count = command->count / 9};
    return cn_shape_decompose(&def, (uint32_t)command->exact[0], 0, next_shape(replay));
}

static cn_Result make_sdf(Replay* replay, const Command* command) {
    cn_MeshDef def = {
        .vertices = command->rounded + 1, .vertex_count = command->count / 3, .triangle_count = command->count / 9};
    return cn_shape_sdf(&def, command->rounded[0], next_shape(replay));
}

static cn_Result make_height_field(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    uint8_t holes[MAX_NUMBERS];
    for (uint32_t i = 0; i < MAX_NUMBERS; i++) holes[i] = i % (uint32_t)f[1] == 0;
    cn_HeightFieldDef def = {.heights = f + 4,
                             .columns = (uint32_t)f[0],
                             .rows = (command->count - 4) / (uint32_t)f[0],
                             .offset = {f[2], 0, f[2]},
                             .scale = {f[3], 1, f[3]},
                             .holes = holes,
                             .materials = take_materials(replay)};
    return cn_shape_height_field(&def, next_shape(replay));
}

static cn_Result add_child(Replay* replay, const float* f) {
    require(replay->child_count < MAX_PARTS, "too many children");
    replay->children[replay->child_count++] = (cn_ChildDef){.shape = replay->shapes[(uint32_t)f[0]],
                                                            .density = f[1],
                                                            .layer = (int32_t)f[2],
                                                            .position = {f[3], f[4], f[5]},
                                                            .rotation = {f[6], f[7], f[8], f[9]},
                                                            .material = replay->materials[0],
                                                            .has_material = replay->material_count > 0};
    replay->material_count = 0;
    return CN_OK;
}

static cn_Result make_compound(Replay* replay) {
    uint32_t count = replay->child_count;
    replay->child_count = 0;
    return cn_shape_compound(replay->children, count, next_shape(replay));
}

static cn_Result make_voxels(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    uint8_t cells[MAX_NUMBERS];
    for (uint32_t i = 4; i < command->count; i++) cells[i - 4] = (uint8_t)f[i];
    return cn_shape_voxels(cells, (uint32_t[]){(uint32_t)f[0], (uint32_t)f[1], (uint32_t)f[2]}, f[3],
                           next_shape(replay));
}

static cn_Result make_edit(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    cn_Shape* source = replay->shapes[(uint32_t)f[0]];
    if (is(command, "withHeights"))
        return cn_shape_with_heights(source, (uint32_t)f[1], (uint32_t)f[2], (uint32_t)f[3],
                                     (command->count - 4) / (uint32_t)f[3], f + 4, next_shape(replay));
    if (is(command, "withChildren")) {
        uint32_t count = replay->child_count;
        replay->child_count = 0;
        return cn_shape_with_children(source, replay->children, count, &(uint32_t){(uint32_t)f[1]}, 1,
                                      next_shape(replay));
    }
    if (is(command, "withVoxels")) {
        int32_t changes[MAX_NUMBERS];
        for (uint32_t i = 1; i < command->count; i++) changes[i - 1] = (int32_t)f[i];
        return cn_shape_with_voxels(source, changes, command->count / 4, next_shape(replay));
    }
    return (is(command, "carved") ? cn_shape_carved : cn_shape_joined)(
        source, replay->shapes[(uint32_t)f[1]], &(cn_Vec3){f[2], f[3], f[4]}, NULL, next_shape(replay));
}

cn_Result follow_shape(Replay* replay, const Command* command) {
    const float* f = command->rounded;
    if (is(command, "sphere")) return cn_shape_sphere(f[0], next_shape(replay));
    if (is(command, "capsule")) return cn_shape_capsule(f[0], f[1], next_shape(replay));
    if (is(command, "box")) return cn_shape_box(f[0], f[1], f[2], f[3], next_shape(replay));
    if (is(command, "cylinder")) return cn_shape_cylinder(f[0], f[1], f[2], next_shape(replay));
    if (is(command, "cone")) return cn_shape_cone(f[0], f[1], f[2], next_shape(replay));
    if (is(command, "ellipsoid")) return cn_shape_ellipsoid(f[0], f[1], f[2], next_shape(replay));
    if (is(command, "hull")) return cn_shape_hull(f + 1, command->count / 3, f[0], next_shape(replay));
    if (is(command, "plane")) return cn_shape_plane(next_shape(replay));
    if (is(command, "scaled"))
        return cn_shape_scaled(replay->shapes[(uint32_t)f[0]], f[1], f[2], f[3], next_shape(replay));
    if (is(command, "material")) return add_material(replay, f);
    if (is(command, "mesh")) return make_mesh(replay, command);
    if (is(command, "decompose")) return make_decomposition(replay, command);
    if (is(command, "sdf")) return make_sdf(replay, command);
    if (is(command, "heightField")) return make_height_field(replay, command);
    if (is(command, "child")) return add_child(replay, f);
    if (is(command, "compound")) return make_compound(replay);
    if (is(command, "voxels")) return make_voxels(replay, command);
    if (is(command, "withHeights") || is(command, "withChildren") || is(command, "withVoxels") ||
        is(command, "carved") || is(command, "joined"))
        return make_edit(replay, command);
    return follow_body(replay, command);
}
