#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/frames.h"

#include "math/vector_double.h"
#include "schema/tables.h"
#include "world/bodies/arguments.h"
#include "world/joints/plans.h"
#include "world/joints/transmissions.h"

const BodyState* body_or_world_state(const World* world, int32_t slot) {
    static const BodyState AT_ORIGIN = {.rotation = {0, 0, 0, 1}};
    return slot == NONE ? &AT_ORIGIN : &world->bodies.states.data[slot];
}

// v + 2 u x (u x v + w v) / |q|²
Vec3d rotate_precisely(Quat q, Vec3d v) {
    Vec3d u = vec3_widen(quat_vector(q));
    double scale = 2 / (vec3d_length_squared(u) + (double)q.w * q.w);
    return vec3d_add_scaled(v, vec3d_cross(u, vec3d_add_scaled(vec3d_cross(u, v), v, q.w)), scale);
}

Position point_to_local(const World* world, int32_t slot, Position point) {
    const BodyState* state = body_or_world_state(world, slot);
    return rotate_precisely(quat_conjugate(state->rotation), vec3d_sub(point, state->position));
}

static Position point_to_world(const World* world, int32_t slot, Position local) {
    const BodyState* state = body_or_world_state(world, slot);
    return vec3d_add(state->position, rotate_precisely(state->rotation, local));
}

static SplinePoint path_frame(const World* world, int32_t index) {
    Spline spline = path_spline(world, index);
    return spline_at(&spline, joint_expected_angle(world, index));
}

Position joint_point(const World* world, int32_t index, int32_t side) {
    const JointSetup* setup = &world->joints.setups.data[index];
    return point_to_world(world, world->joints.records.data[index].bodies[side],
                          side == 1 && setup->kind == CN_JOINT_PATH ? path_frame(world, index).point
                                                                    : setup->points[side]);
}

// The shortest rotation from x to a unit axis, or a half turn about y. Near -x, 1 + x is found as (y² + z²) / (1 - x).
static Quat turn_x_to(Vec3 axis) {
    float across = axis.y * axis.y + axis.z * axis.z;
    if (axis.x < 0 && across < 1e-20F) return (Quat){0, 1, 0, 0};
    float w = axis.x < 0 ? across / (1 - axis.x) : 1 + axis.x;
    float scale = 1 / sqrtf(across + w * w);
    return (Quat){0, -axis.z * scale, axis.y * scale, w * scale};
}

static Quat frame_rotation(const cn_JointDef* def) {
    if (def->kind != CN_JOINT_WHEEL) return turn_x_to(def->axis);
    Mat3 axes = {.y = def->suspension_axis};
    axes.z = vec3_normalize_or(vec3_cross(def->axis, axes.y), vec3(0, 0, 1));
    axes.x = vec3_cross(axes.y, axes.z);
    return quat_from_mat3(&axes);
}

void joint_place_frames(World* world, int32_t index, const cn_JointDef* def, bool local) {
    JointSetup* setup = &world->joints.setups.data[index];
    if (local) {
        setup->points[0] = def->point_a;
        setup->points[1] = def->point_b;
        setup->rotations[0] = def->rotation_a;
        setup->rotations[1] = def->rotation_b;
        return;
    }
    Quat rotation = frame_rotation(def);
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = world->joints.records.data[index].bodies[side];
        const BodyState* state = body_or_world_state(world, slot);
        setup->points[side] =
            point_to_local(world, slot, side == 1 && def->kind == CN_JOINT_DISTANCE ? def->point_b : def->point_a);
        setup->rotations[side] = quat_mul(quat_conjugate(state->rotation), rotation);
        quat_normalize(&setup->rotations[side]);
    }
    if (!def->has_target_position) setup->options.target_position = position_limited(setup->points[1]);
}

void joint_refit(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    JointSetup* setup = &world->joints.setups.data[index];
    bool aims = setup->kind == CN_JOINT_DRIVE || setup->kind == CN_JOINT_BALL;
    setup->aim = aims ? quat_mul(setup->options.target_rotation, setup->rotations[0]) : setup->rotations[1];
    if (setup->kind == CN_JOINT_DRIVE) {
        setup->points[1] = setup->options.target_position;
        setup->rotations[1] = setup->aim;
    }
    for (int32_t side = 0; side < 2; side++) {
        int32_t slot = joint->bodies[side];
        if (slot == NONE) continue;
        Position acting = joint_point(world, index, plan_acts_at_both_frames(joint->plan) ? side : 0);
        joint->arms[side] =
            (JointArm){position_sub(setup->points[side], vec3_widen(world->bodies.fits.data[slot].local_center)),
                       vec3_length(position_sub(acting, world->bodies.placements.data[slot].center))};
    }
}

// After a teleport, the angle is taken to be within its limits if it can be.
double joint_expected_angle(const World* world, int32_t index) {
    const JointSetup* setup = &world->joints.setups.data[index];
    if (!(world->joints.records.data[index].flags & JOINT_JUMPED)) return setup->angle;
    if (setup->kind == CN_JOINT_PATH) {
        const int32_t* slots = world->joints.records.data[index].bodies;
        Spline spline = path_spline(world, index);
        return spline_search(
            &spline, point_to_local(world, slots[1], point_to_world(world, slots[0], setup->points[0])), setup->angle);
    }
    cn_AxisDef def = joint_axis_def(world, index, setup->counted_axis);
    double inset = min_d(PI, 0.5 * ((double)def.max - def.min));
    return clamp_d(setup->angle, def.min + inset, def.max - inset);
}

static Vec3 velocity_at(const World* world, int32_t slot, Position point) {
    if (slot == NONE) return vec3(0, 0, 0);
    return body_velocity_at(world, slot, position_sub(point, world->bodies.placements.data[slot].center));
}

void joint_read_pose(const World* world, int32_t index, JointPose* pose) {
    const int32_t* slots = world->joints.records.data[index].bodies;
    const JointSetup* setup = &world->joints.setups.data[index];
    const Quat rotations[2] = {setup->rotations[0],
                               setup->kind == CN_JOINT_PATH ? path_frame(world, index).rotation : setup->rotations[1]};
    joint_pose_set(pose, wide_quat(quat_mul(body_or_world_state(world, slots[0])->rotation, rotations[0])),
                   wide_quat(quat_mul(body_or_world_state(world, slots[1])->rotation, rotations[1])),
                   wide3(position_sub(joint_point(world, index, 0), joint_point(world, index, 1))));
}

bool joint_axis_has_rows(const World* world, int32_t index, int32_t axis) {
    uint32_t kind = world->joints.setups.data[index].kind;
    return (kind == CN_JOINT_GEAR || kind == CN_JOINT_PULLEY) && (joint_kind_axes(kind) >> axis & 1);
}

// A gear that is about to engage anew has not slipped.
static AxisReading read_rows(const World* world, int32_t index, int32_t measure) {
    int32_t slots[MOST_TRANSMITTED];
    TransmittedAxis axis;
    double speed = 0;
    for (int32_t i = transmission_measure_now(world, index, measure, slots, &axis) - 1; i >= 0; i--) {
        const BodyState* state = body_or_world_state(world, slots[i]);
        speed += vec3d_dot(axis.linear[i], vec3_widen(state->velocity)) +
                 vec3d_dot(axis.angular[i], vec3_widen(state->angular_velocity));
    }
    bool engages = world->joints.setups.data[index].kind == CN_JOINT_GEAR &&
                   (world->joints.records.data[index].flags & JOINT_JUMPED);
    return (AxisReading){engages ? 0 : axis.value + 0.0, speed + 0.0, vec3d_round(axis.linear[0])};
}

AxisReading joint_read_axis(const World* world, int32_t index, int32_t axis) {
    if (joint_axis_has_rows(world, index, axis)) return read_rows(world, index, axis);
    const int32_t* slots = world->joints.records.data[index].bodies;
    const JointSetup* setup = &world->joints.setups.data[index];
    const BodyState* a = body_or_world_state(world, slots[0]);
    const BodyState* b = body_or_world_state(world, slots[1]);
    Position point = joint_point(world, index, 0);
    JointPose pose;
    joint_read_pose(world, index, &pose);
    Measure measure;
    joint_measure(&pose, axis, &measure);

    double value = measure.value[0];
    if (setup->kind == CN_JOINT_PATH && axis == CN_AXIS_X) value += joint_expected_angle(world, index);
    if (MEASURES_PERIODIC >> axis & 1) {
        cn_AxisDef def = joint_axis_def(world, index, axis);
        double near = axis == setup->counted_axis ? joint_expected_angle(world, index) : axis_middle(&def);
        value += 2 * PI * floor((near - value) / (2 * PI) + 0.5);
    }
    Vec3 motion = measure_is_linear(axis)
                      ? vec3_sub(velocity_at(world, slots[0], point), velocity_at(world, slots[1], point))
                      : vec3_sub(a->angular_velocity, b->angular_velocity);
    Vec3 direction = wide3_lane(&measure.direction, 0);
    return (AxisReading){value + 0.0, vec3_dot(motion, direction) + 0.0, direction};
}

static Position default_point(const World* world, uint32_t kind, const int32_t slots[2]) {
    if (kind == CN_JOINT_SIX_DOF) return (Position){0, 0, 0};
    if (kind == CN_JOINT_DRIVE) return world->bodies.states.data[slots[0]].position;
    bool only_b_moves = !body_is_dynamic(world, slots[0]) && slots[1] != NONE && body_is_dynamic(world, slots[1]);
    return world->bodies.placements.data[slots[only_b_moves]].center;
}

void joint_defaults(const World* world, uint32_t kind, const int32_t slots[2], cn_JointDef* def) {
    Position point = default_point(world, kind, slots);
    Quat rotation = quat_mul(quat_conjugate(body_or_world_state(world, slots[1])->rotation),
                             world->bodies.states.data[slots[0]].rotation);
    *def = (cn_JointDef){.point_a = point,
                         .point_b = point,
                         .rotation_a = QUAT_IDENTITY,
                         .rotation_b = QUAT_IDENTITY,
                         .axis = {1, 0, 0},
                         .suspension_axis = {0, 1, 0},
                         .kind = kind,
                         .a = world->bodies.records.data[slots[0]].id,
                         .b = slots[1] == NONE ? 0 : world->bodies.records.data[slots[1]].id};
    schema_defaults(&JOINT_OPTIONS_SCHEMA, world->settings.length_unit, &def->options);
    def->options.target_rotation = rotation;
}
