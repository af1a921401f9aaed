// A *copy* shows a deformable that is simulated elsewhere. Its body is kinematic, so only commands move its points.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/deformables/deformable_kinds.h"
#include "schema/schema.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"

cn_Result deformable_copy_create(World* world, GamePart* part, void* def, uint32_t size) {
    (void)size;
    Shape* shape = *(Shape**)def;
    const RestMesh* mesh = shape->rest_mesh;
    float unit = world->settings.length_unit;
    cn_Deformable head = {0};
    if (mesh->kind == DEFORMABLE_ROPE) {
        double length = 0;
        for (int32_t i = 0; i < mesh->element_count; i++)
            length += vec3_length(vec3_sub(mesh->points.data[i + 1], mesh->points.data[i]));
        schema_defaults(&ROPE_OPTIONS_SCHEMA, unit, &head.rope);
        head.rope.length = (float)clamp_d(length, CN_MIN_SIZE, CN_MAX_SIZE);
    } else if (mesh->kind == DEFORMABLE_CLOTH) {
        schema_defaults(&CLOTH_OPTIONS_SCHEMA, unit, &head.cloth);
    } else {
        schema_defaults(&SOFT_BODY_OPTIONS_SCHEMA, unit, &head.soft_body);
        head.soft_body.cell = clamp_f(mesh->spacing, CN_MIN_SIZE, CN_MAX_SIZE);
    }
    cn_Result result = deformable_make(world, part, &head, shape, (Position){0});
    if (result != CN_OK) return result;
    int32_t slot = part_host(world, part, 0);
    cn_BodyOptions options = world->bodies.records.data[slot].options;
    options.motion = CN_KINEMATIC;
    return body_set_options(world, slot, &options) ? CN_OK : CN_OUT_OF_MEMORY;
}

static bool show_points(World* world, const Deformable* copy, const Vec3* positions, uint32_t size) {
    cn_Deformable* data = copy->data;
    if (!part_size_is(size, (uint64_t)data->point_count * sizeof *positions)) return false;
    for (uint32_t i = 0; i < data->point_count; i++) {
        if (!arg_holds(vec3_within(positions[i], CN_MAX_SIZE), "positions", "must be in range")) return false;
    }
    for (uint32_t i = 0; i < data->point_count; i++) copy->points[i].position = positions[i];
    data->paid_out = data->rope.length;
    deformable_fit_box(copy);
    body_teleport(world, copy->slot, world->bodies.states.data[copy->slot].position, QUAT_IDENTITY);
    return true;
}

static bool show_broken(const Deformable* copy, const uint32_t* bits, uint32_t size) {
    const RestMesh* mesh = copy->mesh;
    if (!part_size_is(size, broken_bytes(copy->data))) return false;
    memset(copy->broken, 0, size);
    copy->data->broken_count = 0;
    for (int32_t i = 0; i < mesh->element_count && mesh->kind != DEFORMABLE_SOLID; i++) {
        if (bit_is_set(bits, i)) deformable_break(copy, i);
    }
    return true;
}

cn_Result deformable_copy_show(World* world, const Deformable* copy, uint32_t command, const void* arguments,
                               uint32_t size) {
    bool shown = arg_holds(!body_is_dynamic(world, copy->slot), "id", "must name a copy") &&
                 (command == CN_DEFORMABLE_COMMAND_SHOW_POINTS ? show_points(world, copy, arguments, size)
                                                               : show_broken(copy, arguments, size));
    return shown ? CN_OK : CN_INVALID_ARGUMENT;
}
