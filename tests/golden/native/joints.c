#include "replay.h"

static cn_Result create_joint(Replay* replay, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_JointDef def;
    cn_Result result = cn_joint_defaults(replay->world, (uint32_t)d[0], (cn_BodyId)d[1], (cn_BodyId)d[2], &def);
    if (result != CN_OK) return result;
    bool has_direction = f[6] != 0 || f[7] != 0 || f[8] != 0;
    if (has_direction) def.axis = (cn_Vec3){f[6], f[7], f[8]};
    if (def.kind == CN_JOINT_DRIVE) {
        def.options.upright = has_direction;
    } else {
        def.point_a = (cn_Position){d[3], d[4], d[5]};
        def.point_b = (cn_Position){d[9], d[10], d[11]};
    }
    if (def.kind == CN_JOINT_WHEEL) def.suspension_axis = (cn_Vec3){f[9], f[10], f[11]};
    cn_JointId id = 0;
    result = cn_joint_create(replay->world, &def, &id);
    if (id > replay->last_joint) replay->last_joint = id;
    return result;
}

static cn_Result create_transmission(Replay* replay, const Command* command) {
    const double* d = command->exact;
    const cn_Position* points = (const cn_Position*)(d + 3);
    const uint32_t first = (uint32_t)d[0];
    const uint32_t second = (uint32_t)d[1];
    cn_JointId* id = &replay->last_joint;
    if (is(command, "gear"))
        return cn_gear_create(replay->world, first, second, (uint32_t)d[2], (uint32_t)d[3], d[4], id);
    if (is(command, "pulley")) return cn_pulley_create(replay->world, first, second, points, d[2], id);
    return cn_path_create(replay->world, first, second, points, points, (uint32_t)command->count / 3 - 1, d[2] != 0,
                          &(cn_Vec3){0, 1, 0}, id);
}

static cn_Spring spring_of(float frequency) {
    return frequency > 0 ? (cn_Spring){CN_SPRING_FREQUENCY, frequency, 0.5F} : (cn_Spring){0};
}

static cn_Result set_axis(cn_World* world, const float* f) {
    cn_AxisDef def = {.axis = (uint32_t)f[1],
                      .min = f[2],
                      .max = f[3],
                      .limit_spring = spring_of(f[4]),
                      .friction = f[5],
                      .spring = spring_of(f[6]),
                      .rest = f[7],
                      .motor = spring_of(f[8]),
                      .target = f[9],
                      .target_speed = f[10],
                      .max_force = f[11]};
    if (def.max_force > 0 && def.motor.mode == CN_SPRING_NONE) def.motor.mode = CN_SPRING_RIGID;
    return cn_joint_set_axis(world, (cn_JointId)f[0], &def);
}

static cn_Result change_joint(cn_World* world, const Command* command) {
    const double* d = command->exact;
    const float* f = command->rounded;
    cn_JointOptions options;
    cn_Result result = cn_joint_options(world, (cn_JointId)d[0], &options);
    if (result != CN_OK) return result;
    if (is(command, "pulls")) {
        options.linear = (cn_Pull){.spring = spring_of(f[1]), .max_force = f[3]};
        options.angular = (cn_Pull){.spring = spring_of(f[2]), .max_force = f[4], .friction = f[5]};
    } else if (is(command, "breakAt")) {
        options.break_force = f[1];
        options.break_torque = f[2];
    } else if (is(command, "setTargetPosition")) {
        options.target_position = (cn_Position){d[1], d[2], d[3]};
    } else {
        options.enabled = d[1] != 0;
    }
    return cn_joint_set_options(world, (cn_JointId)d[0], &options);
}

cn_Result follow_joint(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    if (is(command, "joint")) return create_joint(replay, command);
    if (is(command, "gear") || is(command, "pulley") || is(command, "path"))
        return create_transmission(replay, command);
    if (is(command, "axis")) return set_axis(world, f);
    if (is(command, "destroyJoint")) return cn_joint_destroy(world, (cn_JointId)d[0]);
    if (is(command, "pulls") || is(command, "breakAt") || is(command, "setTargetPosition") || is(command, "setEnabled"))
        return change_joint(world, command);
    return follow_part(replay, command);
}
