#include "replay.h"

static cn_Result create_body(Replay* replay, uint32_t shape) {
    cn_BodyId id = 0;
    cn_Result result = cn_body_create(replay->world, replay->shapes[shape], &replay->next_body, &id);
    cn_body_defaults(replay->world, &replay->next_body);
    return result;
}

static cn_Result set_options(Replay* replay, cn_BodyId id) {
    cn_Result result = cn_body_set_options(replay->world, id, &replay->next_body.options);
    cn_body_defaults(replay->world, &replay->next_body);
    return result;
}

static cn_Result push(Replay* replay, const Command* command, cn_BodyId id) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_Position point = {d[4], d[5], d[6]};
    if (is(command, "setVelocity")) return cn_body_set_velocity(world, id, f[1], f[2], f[3]);
    if (is(command, "setAngularVelocity")) return cn_body_set_angular_velocity(world, id, f[1], f[2], f[3]);
    if (is(command, "applyImpulse")) return cn_body_apply_impulse(world, id, f[1], f[2], f[3], NULL);
    if (is(command, "applyImpulseAt")) return cn_body_apply_impulse(world, id, f[1], f[2], f[3], &point);
    if (is(command, "applyAngularImpulse")) return cn_body_apply_angular_impulse(world, id, f[1], f[2], f[3]);
    if (is(command, "applyForce")) return cn_body_apply_force(world, id, f[1], f[2], f[3], NULL);
    if (is(command, "applyForceAt")) return cn_body_apply_force(world, id, f[1], f[2], f[3], &point);
    if (is(command, "applyTorque")) return cn_body_apply_torque(world, id, f[1], f[2], f[3]);
    return follow_option(replay, command);
}

cn_Result follow_body(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    // The numbers of an option need not fit an id.
    cn_BodyId id = (cn_BodyId)(int64_t)d[0];
    cn_Position position = {d[1], d[2], d[3]};
    cn_Quat rotation = {f[4], f[5], f[6], f[7]};
    if (is(command, "body")) return create_body(replay, (uint32_t)d[0]);
    if (is(command, "draft")) return cn_body_options(world, id, &replay->next_body.options);
    if (is(command, "set")) return set_options(replay, id);
    if (is(command, "destroy")) return cn_body_destroy(world, id);
    if (is(command, "wake")) return cn_body_wake(world, id);
    if (is(command, "sleep")) return cn_body_sleep(world, id);
    if (is(command, "moveTo")) return cn_body_move_to(world, id, &position, &rotation, f[8]);
    if (is(command, "setPosition")) return cn_body_set_transform(world, id, &position, NULL);
    if (is(command, "setRotation")) return cn_body_set_transform(world, id, NULL, &(cn_Quat){f[1], f[2], f[3], f[4]});
    if (is(command, "setTransform")) return cn_body_set_transform(world, id, &position, &rotation);
    if (is(command, "setShape")) return cn_body_set_shape(world, id, replay->shapes[(uint32_t)d[1]]);
    if (is(command, "setBodiesCollide")) return cn_world_set_bodies_collide(world, id, (cn_BodyId)d[1], d[2] != 0);
    return push(replay, command, id);
}
