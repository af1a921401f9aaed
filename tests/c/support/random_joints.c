#include "random_joints.h"

#include <math.h>

#include "harness.h"

bool may_set_axis(uint32_t kind, uint32_t axis) {
    static const uint32_t axes[CN_JOINT_KIND_COUNT] = {
        [CN_JOINT_HINGE] = 1U << CN_AXIS_ANGLE_X,
        [CN_JOINT_SLIDER] = 1U << CN_AXIS_X,
        [CN_JOINT_BALL] = 1U << CN_AXIS_CONE_X | 1U << CN_AXIS_ANGLE_X,
        [CN_JOINT_DISTANCE] = 1U << CN_AXIS_DISTANCE,
        [CN_JOINT_WHEEL] = 1U << CN_AXIS_Y | 1U << CN_AXIS_SPIN | 1U << CN_AXIS_STEER,
        [CN_JOINT_SIX_DOF] = (1U << CN_AXIS_STEER) - 1,
        [CN_JOINT_GEAR] = 1U << CN_AXIS_X,
        [CN_JOINT_PULLEY] = 1U << CN_AXIS_DISTANCE | 1U << CN_AXIS_X | 1U << CN_AXIS_Y,
        [CN_JOINT_PATH] = 1U << CN_AXIS_X | 1U << CN_AXIS_ANGLE,
    };
    return axis < CN_AXIS_COUNT && (axes[kind] >> axis & 1);
}

// Zero half of the time.
static float some(Random* random, double low, double high) {
    return random_chance(random, 0.5) ? 0 : (float)random_between(random, low, high);
}

static cn_Spring random_spring(Random* random, cn_SpringMode last_mode) {
    cn_Spring spring = {0};
    if (random_chance(random, 0.5)) return spring;
    spring.mode = (uint32_t)random_below(random, (int32_t)last_mode + 1);
    spring.stiffness = (float)random_scale(random, 0.1, spring.mode == CN_SPRING_FREQUENCY ? 100 : 1e5);
    spring.damping = some(random, 0, 2);
    return spring;
}

static cn_AxisDef random_axis(Random* random, uint32_t axis) {
    cn_AxisDef def = {.axis = axis, .min = -INFINITY, .max = INFINITY};
    if (random_chance(random, 0.5)) def.max = some(random, 0, 4);
    if (random_chance(random, 0.5)) def.min = (def.max < INFINITY ? def.max : 0) - some(random, 0, 4);
    def.limit_spring = random_spring(random, CN_SPRING_ACCELERATION);
    def.friction = some(random, 0, 100);
    def.spring = random_spring(random, CN_SPRING_ACCELERATION);
    def.rest = some(random, -1, 1);
    def.motor = random_spring(random, CN_SPRING_RIGID);
    def.target = some(random, -4, 4);
    def.target_speed = some(random, -2, 2);
    def.max_force = some(random, 1, 1e4);
    return def;
}

static cn_Pull random_pull(Random* random, uint32_t kind) {
    cn_Pull pull = {.spring = random_spring(random, kind == CN_JOINT_FIXED ? CN_SPRING_ACCELERATION : CN_SPRING_RIGID)};
    if (random_chance(random, 0.3)) pull.velocity = vec3d_round(random_in_cube(random));
    pull.max_force = some(random, 1, 1e4);
    pull.friction = some(random, 0, 100);
    return pull;
}

static void change_options(Random* random, uint32_t kind, cn_JointOptions* options) {
    if (random_chance(random, 0.3)) options->target_rotation = random_quat(random);
    if (random_chance(random, 0.3)) options->linear = random_pull(random, kind);
    if (random_chance(random, 0.3)) options->angular = random_pull(random, kind);
    if (random_chance(random, 0.3)) options->break_force = some(random, 1, 1e4);
    if (random_chance(random, 0.3)) options->break_torque = some(random, 1, 1e4);
    options->enabled = random_chance(random, 0.85);
    options->collide = random_chance(random, 0.3);
    options->upright = random_chance(random, 0.3);
}

static cn_Position scatter(Random* random, cn_Position point) {
    Vec3d offset = random_in_cube(random);
    return (cn_Position){point.x + offset.x, point.y + offset.y, point.z + offset.z};
}

// A gear takes the newest joint of each body, and a path stands in for it where those do not suit.
static cn_Result random_transmission(Random* random, cn_World* world, cn_BodyId a, cn_BodyId b, cn_JointId* id) {
    cn_JointDef def;
    cn_Result found = cn_joint_defaults(world, CN_JOINT_BALL, a, b, &def);
    if (found != CN_OK) return found;
    cn_Position points[4];
    for (int32_t i = 0; i < 4; i++) points[i] = scatter(random, def.point_a);
    double ratio = random_scale(random, 0.1, 10);
    if (random_chance(random, 0.3)) return cn_pulley_create(world, a, b, points, ratio, id);
    cn_JointId geared[2] = {0, 0};
    cn_body_joints(world, a, &geared[0], 1);
    cn_body_joints(world, b == 0 ? a : b, &geared[1], 1);
    uint32_t first_axis = (uint32_t)random_below(random, CN_AXIS_ANGLE_Z + 1);
    cn_Result result = cn_gear_create(world, geared[0], first_axis, geared[1], CN_AXIS_ANGLE_X, -ratio, id);
    if (result != CN_INVALID_ARGUMENT && result != CN_UNKNOWN_JOINT) return result;
    for (int32_t i = 1; i < 4; i++) points[i].x += 3 * i;
    return cn_path_create(world, a, b, &def.point_a, points, 4, random_chance(random, 0.5), &def.suspension_axis, id);
}

cn_Result random_joint(Random* random, cn_World* world, cn_BodyId a, cn_BodyId b, cn_JointId* id) {
    if (random_chance(random, 0.15)) return random_transmission(random, world, a, b, id);
    cn_JointDef def;
    // A deformable's body takes no joint.
    cn_Result result = cn_joint_defaults(world, (uint32_t)random_below(random, CN_JOINT_DRIVE + 1), a, b, &def);
    if (result != CN_OK) return result;
    def.point_a = scatter(random, def.point_a);
    def.point_b = scatter(random, def.point_b);
    def.rotation_a = random_quat(random);
    def.rotation_b = random_quat(random);
    Basis basis = random_basis(random);
    def.axis = vec3d_round(basis.x);
    def.suspension_axis = vec3d_round(basis_apply(&basis, (Vec3d){0.5, 1, 0}));
    change_options(random, def.kind, &def.options);

    cn_AxisDef axes[CN_AXIS_COUNT];
    def.axes = axes;
    double share = def.kind == CN_JOINT_SIX_DOF ? 0.25 : 0.6;
    for (uint32_t axis = 0; axis < CN_AXIS_COUNT; axis++) {
        if (may_set_axis(def.kind, axis) && random_chance(random, share))
            axes[def.axis_count++] = random_axis(random, axis);
    }
    return cn_joint_create(world, &def, id);
}

cn_Result random_joint_change(Random* random, cn_World* world, cn_JointId id) {
    cn_JointState state;
    REQUIRE(cn_joint_state(world, id, &state) == CN_OK);
    for (int32_t tries = 0; tries < 8; tries++) {
        cn_AxisDef def = random_axis(random, (uint32_t)random_below(random, CN_AXIS_COUNT));
        if (may_set_axis(state.kind, def.axis)) return cn_joint_set_axis(world, id, &def);
    }
    cn_JointOptions options;
    REQUIRE(cn_joint_options(world, id, &options) == CN_OK);
    change_options(random, state.kind, &options);
    return cn_joint_set_options(world, id, &options);
}
