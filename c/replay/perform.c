#define CN_OPTIMIZE_FOR_SIZE

#include "replay/perform.h"

#include "api/fracture.h"
#include "base/sort.h"
#include "include/cairn/things.h"
#include "include/cairn/transmissions.h"
#include "world/world.h"

// Results are matched by their bodies, since under another simulation id the contacts may be others.
static cn_Result resume(cn_World* world, const Call* call) {
    uint32_t count;
    cn_PreSolveContact* contacts = cn_world_pre_solve_contacts(world, &count);
    if (count == 0) return CN_OK;
    Reader results = {call->bytes, call->size, false};
    for (uint32_t i = 0; results.left >= sizeof(StoredPreSolve);) {
        StoredPreSolve stored;
        reader_copy(&results, &stored, sizeof stored);
        while (i < count && sort_key(contacts[i].a, contacts[i].b) < sort_key(stored.a, stored.b)) i++;
        if (i == count || contacts[i].a != stored.a || contacts[i].b != stored.b) continue;
        cn_PreSolveContact* contact = &contacts[i++];
        contact->surface_velocity = stored.surface_velocity;
        contact->friction = stored.friction;
        contact->static_friction = stored.static_friction;
        contact->restitution = stored.restitution;
        contact->enabled = stored.enabled != 0;
    }
    return cn_world_resume(world);
}

static cn_Result change_body(cn_World* world, const Call* call, const Sizes* sizes, const ShapeSet* shapes) {
    cn_BodyDef def = {.position = call->positions[0],
                      .rotation = call->rotations[0],
                      .velocity = call->vectors[0],
                      .angular_velocity = call->vectors[1]};
    schema_widen(&BODY_OPTIONS_SCHEMA, sizes, world->settings.length_unit, call->body_options, &def.options);
    if (call->kind == CALL_BODY_SET_OPTIONS) return cn_body_set_options(world, call->ids[0], &def.options);
    Shape* shape = shape_set_find(shapes, call->hash);
    if (shape == NULL) return CN_MISSING_SHAPE;
    if (call->kind == CALL_BODY_SET_SHAPE) return cn_body_set_shape(world, call->ids[0], shape);
    return cn_body_create(world, shape, &def, &(cn_BodyId){0});
}

// A deformable's copy has a shape in place of a def.
static cn_Result create_part(cn_World* world, const Call* call, const Sizes* sizes, const ShapeSet* shapes) {
    cn_PartId id;
    if (call->hash == 0) return cn_part_create_sized(sizes->of, world, call->number, call->bytes, call->size, &id);
    Shape* shape = shape_set_find(shapes, call->hash);
    return shape == NULL ? CN_MISSING_SHAPE : cn_deformable_create_copy(world, shape, &id);
}

// The points are copied, since a recording does not align them.
static cn_Result create_transmission(cn_World* world, const Call* call) {
    const cn_Position* numbers = call->positions;
    const uint32_t* ids = call->ids;
    cn_JointId id;
    if (call->number == CN_JOINT_GEAR) {
        bool are_axes = numbers->y >= 0 && numbers->y < CN_AXIS_COUNT && numbers->z >= 0 && numbers->z < CN_AXIS_COUNT;
        return are_axes
                   ? cn_gear_create(world, ids[0], (uint32_t)numbers->y, ids[1], (uint32_t)numbers->z, numbers->x, &id)
                   : CN_INVALID_ARGUMENT;
    }
    uint32_t count = call->size / sizeof(cn_Position);
    if (count == 0 || (call->number == CN_JOINT_PULLEY && count != 4)) return CN_INVALID_ARGUMENT;
    cn_Position* points = memory_allocate(call->size);
    if (points == NULL) return CN_OUT_OF_MEMORY;
    memcpy(points, call->bytes, call->size);
    cn_Result result =
        call->number == CN_JOINT_PULLEY
            ? cn_pulley_create(world, ids[0], ids[1], points, numbers->x, &id)
            : cn_path_create(world, ids[0], ids[1], &numbers[1], points, count, numbers->x != 0, call->vectors, &id);
    memory_free(points);
    return result;
}

static cn_Result change_joint(cn_World* world, const Call* call, const Sizes* sizes) {
    float unit = world->settings.length_unit;
    size_t stride = schema_size(&AXIS_DEF_SCHEMA, sizes);
    cn_JointDef def = {.point_a = call->positions[0],
                       .point_b = call->positions[1],
                       .rotation_a = call->rotations[0],
                       .rotation_b = call->rotations[1],
                       .axis = call->vectors[0],
                       .suspension_axis = call->vectors[1],
                       .kind = call->number,
                       .a = call->ids[0],
                       .b = call->ids[1],
                       .axis_count = call->size / stride,
                       .has_target_position = call->flags & CALL_HAS_POSITION};
    schema_widen(&JOINT_OPTIONS_SCHEMA, sizes, unit, call->joint_options, &def.options);
    if (call->kind == CALL_JOINT_SET_OPTIONS) return cn_joint_set_options(world, call->ids[0], &def.options);
    if (call->kind == CALL_JOINT_SET_AXIS && def.axis_count != 1) return CN_INVALID_ARGUMENT;
    if (def.axis_count > CN_MAX_RESERVE) return CN_INVALID_ARGUMENT;

    cn_AxisDef* axes = memory_allocate((def.axis_count + 1) * sizeof *axes);
    if (axes == NULL) return CN_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < def.axis_count; i++)
        schema_widen(&AXIS_DEF_SCHEMA, sizes, unit, call->bytes + i * stride, &axes[i]);
    def.axes = axes;
    cn_Result result = call->kind == CALL_JOINT_SET_AXIS ? cn_joint_set_axis(world, call->ids[0], axes)
                                                         : cn_joint_create(world, &def, &(cn_JointId){0});
    memory_free(axes);
    return result;
}

static cn_Result explode(cn_World* world, const Call* call, const Sizes* sizes) {
    cn_ExplosionDef def;
    if (call->size != schema_size(&EXPLOSION_DEF_SCHEMA, sizes)) return CN_INVALID_ARGUMENT;
    schema_widen(&EXPLOSION_DEF_SCHEMA, sizes, world->settings.length_unit, call->bytes, &def);
    return cn_world_explode(world, &def);
}

// This is cn_body_fracture, but for destroying the body.
static cn_Result fracture(cn_World* world, const Call* call, const Sizes* sizes) {
    cn_FractureDef def;
    if (call->size != schema_size(&FRACTURE_DEF_SCHEMA, sizes)) return CN_INVALID_ARGUMENT;
    schema_widen(&FRACTURE_DEF_SCHEMA, sizes, world->settings.length_unit, call->bytes, &def);
    return fracture_make_pieces(world, call->ids[0], &def, &(cn_Fracture){0});
}

// A recording's bytes may lie at any address, so a list is copied first.
static cn_Result perform_on_list(cn_World* world, const Call* call) {
    void* list = memory_allocate(call->size + 1);
    if (list == NULL) return CN_OUT_OF_MEMORY;
    if (call->size > 0) memcpy(list, call->bytes, call->size);
    cn_Result result = call->kind == CALL_STEP_ONLY
                           ? cn_world_step_only(world, list, call->size / sizeof(cn_Thing), call->dt, call->number)
                           : cn_joints_apply_efforts(world, list, call->size / sizeof(cn_Effort));
    memory_free(list);
    return result;
}

cn_Result call_perform(cn_World* world, const Call* call, const Sizes* sizes, const ShapeSet* shapes) {
    uint32_t id = call->ids[0];
    cn_Vec3 v = call->vectors[0];
    const cn_Position* position = call->flags & CALL_HAS_POSITION ? call->positions : NULL;
    const cn_Quat* rotation = call->flags & CALL_HAS_ROTATION ? call->rotations : NULL;
    switch ((CallKind)call->kind) {
    case CALL_STEP:
        return cn_world_step(world, call->dt, call->number);
    case CALL_RESUME:
        return resume(world, call);
    case CALL_GO_ON:
        return world->pause == PAUSE_PARTICIPANTS ? cn_world_resume(world) : CN_OK;
    case CALL_STEP_ONLY:
    case CALL_JOINTS_APPLY_EFFORTS:
        return perform_on_list(world, call);
    case CALL_THING_RESTORE:
        return cn_thing_restore(world, &(cn_Thing){id, call->ids[1]}, call->bytes, call->size);
    case CALL_RESTORE:
        return cn_world_restore(world, call->bytes, call->size);
    case CALL_SET_GRAVITY:
        return cn_world_set_gravity(world, v.x, v.y, v.z);
    case CALL_SET_LAYERS_COLLIDE:
        return cn_world_set_layers_collide(world, id, call->ids[1], call->number != 0);
    case CALL_SET_BODIES_COLLIDE:
        return cn_world_set_bodies_collide(world, id, call->ids[1], call->number != 0);
    case CALL_BODY_CREATE:
    case CALL_BODY_SET_OPTIONS:
    case CALL_BODY_SET_SHAPE:
        return change_body(world, call, sizes, shapes);
    case CALL_BODY_DESTROY:
        return cn_body_destroy(world, id);
    case CALL_BODY_SET_TRANSFORM:
        return cn_body_set_transform(world, id, position, rotation);
    case CALL_BODY_SET_VELOCITY:
        return cn_body_set_velocity(world, id, v.x, v.y, v.z);
    case CALL_BODY_SET_ANGULAR_VELOCITY:
        return cn_body_set_angular_velocity(world, id, v.x, v.y, v.z);
    case CALL_BODY_MOVE_TO:
        return cn_body_move_to(world, id, call->positions, call->rotations, call->dt);
    case CALL_BODY_APPLY_IMPULSE:
        return cn_body_apply_impulse(world, id, v.x, v.y, v.z, position);
    case CALL_BODY_APPLY_ANGULAR_IMPULSE:
        return cn_body_apply_angular_impulse(world, id, v.x, v.y, v.z);
    case CALL_BODY_APPLY_FORCE:
        return cn_body_apply_force(world, id, v.x, v.y, v.z, position);
    case CALL_BODY_APPLY_TORQUE:
        return cn_body_apply_torque(world, id, v.x, v.y, v.z);
    case CALL_BODY_WAKE:
        return cn_body_wake(world, id);
    case CALL_BODY_SLEEP:
        return cn_body_sleep(world, id);
    case CALL_JOINT_CREATE:
    case CALL_JOINT_SET_OPTIONS:
    case CALL_JOINT_SET_AXIS:
        return change_joint(world, call, sizes);
    case CALL_TRANSMISSION_CREATE:
        return create_transmission(world, call);
    case CALL_JOINT_DESTROY:
        return cn_joint_destroy(world, id);
    case CALL_PART_CREATE:
        return create_part(world, call, sizes, shapes);
    case CALL_PART_DESTROY:
        return cn_part_destroy(world, id);
    case CALL_PART_COMMAND:
        // A call of cn_particles_fill or cn_particles_remove is stored as the command that it gave.
        return cn_part_command_sized(sizes->of, world, id, call->number, call->bytes, call->size);
    case CALL_PART_SET_ENABLED:
        return cn_part_set_enabled(world, id, call->number != 0);
    case CALL_PART_SET_TAG:
        return cn_part_set_tag(world, id, call->positions[0].x);
    case CALL_EXPLODE:
        return explode(world, call, sizes);
    case CALL_BODY_FRACTURE:
        return fracture(world, call, sizes);
    case CALL_KEY_FRAME:
    case CALL_HASH:
    case CALL_KIND_COUNT:
        break;
    }
    return CN_OK;
}
