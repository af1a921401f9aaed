// The commands of ropes, cloth and soft bodies, and the check of their data. The solver moves them.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/deformables/deformable_kinds.h"

#include "schema/schema.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/proxies.h"
#include "world/deformables/point_loads.h"
#include "world/islands/islands.h"

static const FloatRule HEAD_RULES[] = {
    FLOAT_RULE(cn_Deformable, low, high, -4 * CN_MAX_SIZE, 4 * CN_MAX_SIZE),
    FLOAT_RULE(cn_Deformable, speed, rate, 0, 4 * CN_MAX_RATE),
    FLOAT_RULE(cn_Deformable, paid_out, bend_stiffness, -FLT_MAX, FLT_MAX),
};

static const FloatRule POINT_RULES[] = {
    FLOAT_RULE(cn_DeformablePoint, position, position, -4 * CN_MAX_SIZE, 4 * CN_MAX_SIZE),
    FLOAT_RULE(cn_DeformablePoint, load, load, 0, CN_MAX_LOAD),
    FLOAT_RULE(cn_DeformablePoint, velocity, velocity, -4 * CN_MAX_RATE, 4 * CN_MAX_RATE),
    FLOAT_RULE(cn_DeformablePoint, tension, tension, -CN_MAX_LOAD, CN_MAX_LOAD),
};

static const FloatRule LOAD_RULES[] = {FLOAT_RULE(CarriedLoad, force, torque, -CN_MAX_LOAD, CN_MAX_LOAD)};

static const FloatRule APPLIED_RULES[] = {
    FLOAT_RULE(PointLoad, force, force, -2 * CN_MAX_LOAD, 2 * CN_MAX_LOAD),
    FLOAT_RULE(PointLoad, place, place, -2 * CN_MAX_SIZE, 2 * CN_MAX_SIZE),
};

static const Schema* const OPTIONS_SCHEMAS[DEFORMABLE_KIND_COUNT] = {&ROPE_OPTIONS_SCHEMA, &CLOTH_OPTIONS_SCHEMA,
                                                                     &SOFT_BODY_OPTIONS_SCHEMA};

static void* options_of(cn_Deformable* data, DeformableKind kind) {
    return kind == DEFORMABLE_ROPE    ? (void*)&data->rope
           : kind == DEFORMABLE_CLOTH ? (void*)&data->cloth
                                      : &data->soft_body;
}

// Every number of the options has been derived, and only a pressure may be negative.
static bool options_are_valid(cn_Deformable data, DeformableKind kind) {
    data.cloth.pressure = fabsf(data.cloth.pressure);
    size_t numbers =
        (kind == DEFORMABLE_CLOTH ? offsetof(cn_ClothOptions, self_collision) : OPTIONS_SCHEMAS[kind]->size) /
        sizeof(float);
    return (kind == DEFORMABLE_CLOTH || *(const uint8_t*)&data.cloth.self_collision == 0) &&
           floats_follow(options_of(&data, kind), &(FloatRule){0, (uint16_t)numbers, 0, FLT_MAX}, 1) &&
           schema_check(OPTIONS_SCHEMAS[kind], options_of(&data, kind)) &&
           (kind != DEFORMABLE_ROPE || in_range(data.paid_out, CN_MIN_SIZE, CN_MAX_SIZE));
}

static bool check(const PartHeader* head, const void* bytes) {
    DeformableKind kind = head->kind - CN_PART_ROPE;
    cn_Deformable* data = (cn_Deformable*)bytes;
    if (head->size < sizeof *data || head->bodies.count != 1 || head->hosts[0] == 0 || head->hosts[1] != 0 ||
        data->point_count > CN_MAX_DEFORMABLE_POINTS || head->size != deformable_size(data, kind) ||
        !FOLLOWS_RULES(data, HEAD_RULES) || !options_are_valid(*data, kind) ||
        data->count != (kind == DEFORMABLE_CLOTH ? data->vertex_count : data->point_count) ||
        data->vertex_count > CN_MAX_DRAWN_VERTICES || data->triangle_count > CN_MAX_DRAWN_VERTICES)
        return false;
    Deformable deformable;
    deformable_cut(&deformable, data, kind);
    for (uint32_t i = 0; i < data->point_count; i++) {
        if (!FOLLOWS_RULES(&deformable.points[i], POINT_RULES)) return false;
    }
    // A dent's metric may be any numbers, but a NaN could differ in its bits from one platform to the next.
    for (const float* number = deformable.metrics;
         number != NULL && (const char*)number < (const char*)data + head->size; number++) {
        if (isnan(*number)) return false;
    }
    for (int32_t i = 0; i < carried_load_count(data); i++) {
        if (!FOLLOWS_RULES(&deformable.loads[i], LOAD_RULES)) return false;
    }
    for (int32_t i = 0; i < POINT_LOAD_COUNT; i++) {
        if (!FOLLOWS_RULES(&deformable.applied[i], APPLIED_RULES)) return false;
    }
    return true;
}

static cn_Result set_options(World* world, const Deformable* deformable, void* options, uint32_t size) {
    DeformableKind kind = deformable->mesh->kind;
    const cn_Deformable* data = deformable->data;
    if (!part_size_is(size, OPTIONS_SCHEMAS[kind]->size) || !schema_check(OPTIONS_SCHEMAS[kind], options))
        return CN_INVALID_ARGUMENT;
    cn_Deformable changed = *data;
    memcpy(options_of(&changed, kind), options, size);
    if (changed.rope.length < 0) changed.rope.length = data->rope.length;
    if (!arg_holds(changed.soft_body.cell == data->soft_body.cell, "cell", "cannot change") ||
        !arg_holds((changed.soft_body.yield_stress > 0) == (data->soft_body.yield_stress > 0), "yield_stress",
                   "cannot change to or from zero"))
        return CN_INVALID_ARGUMENT;
    cn_Deformable before = *data;
    float old_mass = deformable_derive_options(world, &before, kind, deformable->mesh);
    float mass = deformable_derive_options(world, &changed, kind, deformable->mesh);
    if (memcmp(options_of(&changed, kind), options_of(&before, kind), size) == 0) return CN_OK;
    *deformable->data = changed;
    cn_BodyOptions body = world->bodies.records.data[deformable->slot].options;
    if (mass != old_mass) body.mass = mass;
    return body_set_options(world, deformable->slot, &body) ? CN_OK : CN_OUT_OF_MEMORY;
}

static cn_Result cut(World* world, const Deformable* deformable, const uint32_t* index, uint32_t size) {
    const RestMesh* mesh = deformable->mesh;
    bool rope = mesh->kind == DEFORMABLE_ROPE;
    if (!arg_holds(mesh->kind != DEFORMABLE_SOLID, "id", "must name a rope or a cloth") ||
        !part_size_is(size, sizeof *index) ||
        !arg_in_range("index", *index, 0, (rope ? mesh->element_count : mesh->triangles.count) - 1))
        return CN_INVALID_ARGUMENT;
    int32_t element = rope ? (int32_t)*index : mesh->triangles.data[*index].element;
    if (element != NONE) deformable_break(deformable, element);
    if (rope) deformable->points[element].tension = 0;
    body_wake(world, deformable->slot);
    return CN_OK;
}

// A pin that was on its way to new targets would first drag the points back to the old ones.
static void end_pin_moves(World* world, int32_t slot) {
    for (const GamePart* part = NULL; (part = body_next_pin(world, slot, part)) != NULL;) {
        cn_Pin* pin = part_data(world, part);
        for (uint32_t i = 0; i < pin->def.count; i++) pin_points(pin)[i].move = vec3(0, 0, 0);
    }
}

static cn_Result set_positions(World* world, const Deformable* deformable, const Position* positions, uint32_t size) {
    cn_Deformable* data = deformable->data;
    const RestMesh* mesh = deformable->mesh;
    if (!part_size_is(size, (uint64_t)data->count * sizeof *positions)) return CN_INVALID_ARGUMENT;
    for (uint32_t i = 0; i < data->count; i++) {
        if (!arg_holds(position_is_valid(&positions[i]) &&
                           vec3_within(position_sub(positions[i], *positions), CN_MAX_SIZE / 2),
                       "positions", "must be in range"))
            return CN_INVALID_ARGUMENT;
    }
    for (uint32_t i = 0; i < data->count; i++) {
        if (mesh->kind != DEFORMABLE_CLOTH || vec3_is_zero(mesh->vertices.data[i].offset))
            deformable->points[deformable_point(deformable, i)] =
                (cn_DeformablePoint){.position = position_sub(positions[i], *positions)};
    }
    Vec3d sum = {0};
    for (int32_t i = 0; i < mesh->points.count; i++)
        sum = vec3d_add_scaled(sum, vec3_widen(deformable->points[i].position), mesh->shares.data[i]);
    Vec3 center = vec3d_round(sum);
    for (int32_t i = 0; i < mesh->points.count; i++)
        deformable->points[i].position = vec3_sub(deformable->points[i].position, center);
    memset(deformable->loads, 0, (size_t)carried_load_count(data) * sizeof *deformable->loads);
    data->speed = 0;
    end_pin_moves(world, deformable->slot);
    deformable_fit_box(deformable);
    body_set_velocities(world, deformable->slot, vec3(0, 0, 0), vec3(0, 0, 0));
    body_teleport(world, deformable->slot, position_limited(position_add(*positions, center)), QUAT_IDENTITY);
    return CN_OK;
}

static cn_Result command(World* world, GamePart* part, uint32_t which, void* arguments, uint32_t size) {
    Deformable deformable;
    if (!part_command_is_below(which, CN_DEFORMABLE_COMMAND_SHOW_BROKEN + 1) ||
        !arg_holds(deformable_or_copy_of_part(world, part, &deformable), "id",
                   "names a deformable that has lost its body"))
        return CN_INVALID_ARGUMENT;
    if (which >= CN_DEFORMABLE_COMMAND_SHOW_POINTS)
        return deformable_copy_show(world, &deformable, which, arguments, size);
    return which == CN_DEFORMABLE_COMMAND_SET   ? set_options(world, &deformable, arguments, size)
           : which == CN_DEFORMABLE_COMMAND_CUT ? cut(world, &deformable, arguments, size)
                                                : set_positions(world, &deformable, arguments, size);
}

static bool switched(World* world, GamePart* part) {
    int32_t slot = part_host(world, part, 0);
    cn_BodyOptions options = world->bodies.records.data[slot].options;
    options.enabled = part->head.enabled;
    return body_set_options(world, slot, &options);
}

// A new deformable's body was boxed before it had a part.
static bool fit_boxes(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        int32_t slot = part_host(world, part_in(world, batch, i), 0);
        if (body_is_awake(world, slot) && world->bodies.histories.data[slot].moved_tick == NEVER)
            proxy_update(world, slot);
    }
    return true;
}

static bool take_forces(World* world, PartBatch batch) {
    for (int32_t i = 0; i < batch.count; i++) {
        Deformable deformable;
        if (deformable_of_part(world, part_in(world, batch, i), &deformable) &&
            !deformable_take_forces(world, &deformable))
            return false;
    }
    return true;
}

static cn_BodyId* named_body(void* bytes, uint32_t i) {
    Deformable deformable;
    // The loads lie alike for every kind.
    deformable_cut(&deformable, bytes, DEFORMABLE_ROPE);
    return i < (uint32_t)carried_load_count(bytes) ? &deformable.loads[i].body : NULL;
}

// A state without its caches has no box, and the body was given one before its points came.
static void arrived(World* world, GamePart* part) {
    int32_t slot = part_host(world, part, 0);
    Box reach = box_placed(deformable_reach(world, slot), world->bodies.placements.data[slot].center);
    if (!box_contains(&world->broad_phase.proxies.data[slot].box, &reach)) proxy_update(world, slot);
}

#define DEFORMABLE_KIND(maker, def_schema, options_schema)                                                             \
    {                                                                                                                  \
        .create = (maker), .command = command, .check = check, .switched = switched,                                   \
        .transfer = {.named_body = named_body, .arrived = arrived},                                                    \
        .hooks = {[PARTS_BEFORE_COLLISION] = fit_boxes, [PARTS_BEFORE_SOLVE] = take_forces},                           \
        .def = {.head = &(def_schema)}, .data = {.head = &DEFORMABLE_SCHEMA}, .settings = {.head = &(options_schema)}, \
        .set_command = CN_DEFORMABLE_COMMAND_SET                                                                       \
    }

const PartKind ROPE_KIND = DEFORMABLE_KIND(rope_create, ROPE_DEF_SCHEMA, ROPE_OPTIONS_SCHEMA);
const PartKind CLOTH_KIND = DEFORMABLE_KIND(cloth_create, CLOTH_DEF_SCHEMA, CLOTH_OPTIONS_SCHEMA);
const PartKind SOFT_BODY_KIND = DEFORMABLE_KIND(soft_body_create, SOFT_BODY_DEF_SCHEMA, SOFT_BODY_OPTIONS_SCHEMA);
