#define CN_OPTIMIZE_FOR_SIZE

#include "record/notes.h"

#include "record/recording.h"

void note_ids(World* world, CallKind kind, uint32_t id, uint32_t other, uint32_t number) {
    recordings_add_call(world, &(Call){.kind = kind, .ids = {id, other}, .number = number});
}

void note_motion(World* world, CallKind kind, cn_BodyId id, Vec3 vector, const Position* position, const Quat* rotation,
                 float dt) {
    Call call = {.kind = kind, .ids = {id}, .dt = dt, .vectors = {vector}};
    call.flags = (position != NULL ? CALL_HAS_POSITION : 0) | (rotation != NULL ? CALL_HAS_ROTATION : 0);
    if (position != NULL) call.positions[0] = *position;
    if (rotation != NULL) call.rotations[0] = *rotation;
    recordings_add_call(world, &call);
}

void note_new_body(World* world, const Shape* shape, const cn_BodyDef* def) {
    Call call = {.kind = CALL_BODY_CREATE,
                 .vectors = {def->velocity, def->angular_velocity},
                 .positions = {def->position},
                 .rotations = {def->rotation},
                 .hash = shape->content_hash};
    memcpy(call.body_options, &def->options, sizeof call.body_options);
    recordings_add_shape(world, shape);
    recordings_add_call(world, &call);
}

void note_deformable_copy(World* world, uint32_t kind, const Shape* shape) {
    recordings_add_shape(world, shape);
    recordings_add_call(world, &(Call){.kind = CALL_PART_CREATE, .number = kind, .hash = shape->content_hash});
}

void note_body_options(World* world, cn_BodyId id, const cn_BodyOptions* options) {
    Call call = {.kind = CALL_BODY_SET_OPTIONS, .ids = {id}};
    memcpy(call.body_options, options, sizeof call.body_options);
    recordings_add_call(world, &call);
}

void note_body_shape(World* world, cn_BodyId id, const Shape* shape, const Shape* before) {
    recordings_add_edit(world, shape, before);
    recordings_add_call(world, &(Call){.kind = CALL_BODY_SET_SHAPE, .ids = {id}, .hash = shape->content_hash});
}

void note_new_joint(World* world, const cn_JointDef* def) {
    Call call = {.kind = CALL_JOINT_CREATE,
                 .ids = {def->a, def->b},
                 .number = def->kind,
                 .flags = def->has_target_position ? CALL_HAS_POSITION : 0,
                 .vectors = {def->axis, def->suspension_axis},
                 .positions = {def->point_a, def->point_b},
                 .rotations = {def->rotation_a, def->rotation_b}};
    memcpy(call.joint_options, &def->options, sizeof call.joint_options);
    call.bytes = (const uint8_t*)def->axes;
    call.size = def->axis_count * sizeof *def->axes;
    recordings_add_call(world, &call);
}

void note_transmission(World* world, Call* call) {
    call->kind = CALL_TRANSMISSION_CREATE;
    recordings_add_call(world, call);
}

void note_joint_options(World* world, cn_JointId id, const cn_JointOptions* options) {
    Call call = {.kind = CALL_JOINT_SET_OPTIONS, .ids = {id}};
    memcpy(call.joint_options, options, sizeof call.joint_options);
    recordings_add_call(world, &call);
}

void note_joint_axis(World* world, cn_JointId id, const cn_AxisDef* def) {
    note_bytes(world, CALL_JOINT_SET_AXIS, id, 0, def, sizeof *def);
}

void note_bytes(World* world, CallKind kind, uint32_t id, uint32_t number, const void* bytes, uint32_t size) {
    recordings_add_call(world, &(Call){.kind = kind, .ids = {id}, .number = number, .size = size, .bytes = bytes});
}

void note_restore(World* world, const uint8_t* state, uint32_t size) {
    const RestorePlan* plan = &world->saving.restore;
    for (int32_t i = 0; i < plan->bodies.count; i++) recordings_add_shape(world, plan->bodies.data[i].shape);
    if (container_scenery(state, size).bytes != NULL) {
        recordings_add_rollback(world);
    } else {
        note_bytes(world, CALL_RESTORE, 0, 0, state, size);
    }
}

void note_pieces(World* world, const cn_Fracture* fracture) {
    for (uint32_t i = 0; i <= fracture->piece_count; i++) {
        cn_BodyId id = i < fracture->piece_count ? fracture->first_piece + i : fracture->body;
        recordings_add_shape(world, world->bodies.shapes.data[id_map_find(&world->bodies.ids, id)]);
    }
}

void note_part(World* world, uint32_t kind, const void* def, uint32_t size, cn_BodyId last_before) {
    for (cn_BodyId id = last_before; id++ < world->bodies.last_id;)
        recordings_add_shape(world, world->bodies.shapes.data[id_map_find(&world->bodies.ids, id)]);
    note_bytes(world, CALL_PART_CREATE, 0, kind, def, size);
}

void note_thing_restore(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size) {
    recordings_add_call(
        world, &(Call){.kind = CALL_THING_RESTORE, .ids = {thing->body, thing->part}, .size = size, .bytes = state});
}

void note_step_only(World* world, const cn_Thing* things, uint32_t count, float dt, uint32_t collision_steps) {
    recordings_add_call(world, &(Call){.kind = CALL_STEP_ONLY,
                                       .number = collision_steps,
                                       .dt = dt,
                                       .size = count * sizeof *things,
                                       .bytes = (const uint8_t*)things});
}

void note_step(World* world, float dt, uint32_t collision_steps) {
    recordings_add_call(world, &(Call){.kind = CALL_STEP, .number = collision_steps, .dt = dt});
}

void note_resume(World* world, const cn_PreSolveContact* contacts, int32_t count) {
    Writer results = {.buffer = &(cn_Buffer){0}};
    for (const cn_PreSolveContact* c = contacts; c < contacts + count; c++) {
        StoredPreSolve stored = {c->a,           c->b,      c->surface_velocity, c->friction, c->static_friction,
                                 c->restitution, c->enabled};
        writer_append(&results, &stored, sizeof stored);
    }
    if (results.failed) recordings_fail(world);
    note_bytes(world, CALL_RESUME, 0, 0, results.buffer->data, results.buffer->size);
    cn_buffer_free(results.buffer);
}

void note_step_result(World* world, cn_Result result) {
    for (int32_t i = 0; i < world->events.fractures.count; i++) note_pieces(world, &world->events.fractures.data[i]);
    if (result == CN_OK) recordings_end_step(world);
    if (result == CN_OUT_OF_MEMORY) recordings_fail(world);
}
