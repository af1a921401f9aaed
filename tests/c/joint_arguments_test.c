// Bad calls about joints get the right result, and change nothing.
#include <math.h>

#include "support/harness.h"
#include "support/random_joints.h"
#include "support/scene.h"

#define DT (1.0F / 60)

// The ids in every fixture.
#define GROUND 1
#define BALL 2
#define JOINT 1

// A spinning ball on a joint, and a twin of that world which gets no bad calls.
typedef struct Fixture {
    cn_World *world, *twin;
    cn_JointDef def;
} Fixture;

typedef struct BadFloat {
    size_t offset;
    float value;
} BadFloat;

static cn_World* make_world(uint32_t kind, cn_JointDef* def) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_sphere(0.5F, &shape) == CN_OK);
    cn_BodyDef body = scene_body_at(world, 0, 3, 0);
    body.velocity = body.angular_velocity = (cn_Vec3){1, 2, 3};
    uint32_t id = 0;
    REQUIRE(cn_body_create(world, shape, &body, &id) == CN_OK);
    cn_shape_release(shape);
    REQUIRE(cn_joint_defaults(world, kind, BALL, GROUND, def) == CN_OK);
    REQUIRE(cn_joint_create(world, def, &id) == CN_OK && id == JOINT);
    return world;
}

static Fixture begin(uint32_t kind) {
    Fixture f;
    f.world = make_world(kind, &f.def);
    f.twin = make_world(kind, &f.def);
    return f;
}

// The worlds must give the next joint the same id, and go on alike.
static void finish(const Fixture* f) {
    describe_case("afterwards");
    uint64_t hashes[2];
    for (int32_t i = 0; i < 2; i++) {
        cn_World* world = i == 0 ? f->world : f->twin;
        for (int32_t step = 0; step < 20; step++) CHECK_EQUAL(cn_world_step(world, DT, 1), CN_OK);
        cn_JointId id = 0;
        CHECK(cn_joint_create(world, &f->def, &id) == CN_OK && id == JOINT + 1);
        hashes[i] = scene_hash(world);
        cn_world_destroy(world);
    }
    CHECK(hashes[0] == hashes[1]);
}

static void check_def(const Fixture* f, const cn_JointDef* def, cn_Result expected) {
    cn_JointId id = 0;
    CHECK_EQUAL(cn_joint_create(f->world, def, &id), expected);
    CHECK_EQUAL(id, 0);
}

static void check_axis_refused(const Fixture* f, const cn_AxisDef* axis) {
    cn_JointDef def = f->def;
    def.axes = axis;
    def.axis_count = 1;
    check_def(f, &def, CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_joint_set_axis(f->world, JOINT, axis), CN_INVALID_ARGUMENT);
}

static void check_options_refused(const Fixture* f, const cn_JointOptions* options) {
    cn_JointDef def = f->def;
    def.options = *options;
    def.has_target_position = true;
    check_def(f, &def, CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_joint_set_options(f->world, JOINT, options), CN_INVALID_ARGUMENT);
}

// Even variants write a field's own bad value, and odd ones NaN.
static void spoil(void* record, const BadFloat* fields, int32_t variant) {
    BadFloat bad = fields[variant / 2];
    *(float*)((char*)record + bad.offset) = variant % 2 ? NAN : bad.value;
    describe_case("offset %d, variant %d", (int)bad.offset, variant % 2);
}

TEST(a_joint_needs_a_kind_and_two_different_bodies) {
    Fixture f = begin(CN_JOINT_HINGE);
    const uint32_t cases[][4] = {
        {CN_JOINT_DRIVE + 1, BALL, GROUND, CN_INVALID_ARGUMENT},
        {CN_JOINT_HINGE, BALL, BALL, CN_INVALID_ARGUMENT},
        {CN_JOINT_HINGE, 0, BALL, CN_UNKNOWN_BODY},
        {CN_JOINT_HINGE, 9, BALL, CN_UNKNOWN_BODY},
        {CN_JOINT_HINGE, BALL, 9, CN_UNKNOWN_BODY},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %d", i);
        cn_JointDef def = f.def;
        def.kind = cases[i][0];
        def.a = cases[i][1];
        def.b = cases[i][2];
        check_def(&f, &def, cases[i][3]);
        CHECK_EQUAL(cn_joint_defaults(f.world, def.kind, def.a, def.b, &def), cases[i][3]);
    }
    finish(&f);
}

TEST(bad_frames_make_no_joint) {
    Fixture f = begin(CN_JOINT_WHEEL);
    cn_JointDef defs[] = {f.def, f.def, f.def, f.def, f.def, f.def, f.def, f.def, f.def, f.def};
    defs[0].point_a.x = NAN;
    defs[1].point_a.z = 2 * CN_MAX_COORDINATE;
    defs[2].axis = (cn_Vec3){0, 0, 0};
    defs[3].axis.y = INFINITY;
    defs[4].suspension_axis = (cn_Vec3){0, 0, 0};
    defs[5].suspension_axis = (cn_Vec3){-2, 0, 0};
    defs[6].kind = CN_JOINT_DISTANCE;
    defs[6].point_b.y = NAN;
    defs[7].kind = defs[8].kind = CN_JOINT_SIX_DOF;
    defs[7].rotation_a = (cn_Quat){0, 0, 0, 0};
    defs[8].rotation_b.x = NAN;
    defs[9].kind = CN_JOINT_DISTANCE;
    defs[9].point_a.y = 100.0 * CN_MAX_SIZE;
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        describe_case("case %d", i);
        check_def(&f, &defs[i], CN_INVALID_ARGUMENT);
    }
    finish(&f);
}

TEST(fields_that_a_kind_ignores_may_hold_anything) {
    Fixture f = begin(CN_JOINT_HINGE);
    cn_JointDef def = f.def;
    def.point_b.x = NAN;
    def.rotation_a = def.rotation_b = (cn_Quat){0, 0, 0, 0};
    def.suspension_axis.y = INFINITY;
    cn_JointId id = 0;
    CHECK_EQUAL(cn_joint_create(f.world, &def, &id), CN_OK);
    cn_world_destroy(f.world);
    cn_world_destroy(f.twin);
}

TEST(each_kind_sets_only_its_own_axes_and_measures_all) {
    for (uint32_t kind = 0; kind <= CN_JOINT_DRIVE; kind++) {
        Fixture f = begin(kind);
        for (uint32_t axis = 0; axis < 40; axis++) {
            describe_case("kind %u, axis %u", kind, axis);
            bool own = may_set_axis(kind, axis);
            cn_AxisDef def = {.axis = axis};
            double measures[2] = {0};
            CHECK_EQUAL(cn_joint_measure(f.world, JOINT, axis, measures),
                        axis < CN_AXIS_COUNT ? CN_OK : CN_INVALID_ARGUMENT);
            CHECK(isfinite(measures[0]) && isfinite(measures[1]));
            CHECK_EQUAL(cn_joint_axis(f.world, JOINT, axis, &def), own ? CN_OK : CN_INVALID_ARGUMENT);
            if (own) CHECK_EQUAL(cn_joint_set_axis(f.world, JOINT, &def), CN_OK);
            if (!own) check_axis_refused(&f, &def);
        }
        finish(&f);
    }
}

TEST(bad_axes_change_nothing) {
    const BadFloat fields[] = {
        {offsetof(cn_AxisDef, min), 2},
        {offsetof(cn_AxisDef, min), -2e9F},
        {offsetof(cn_AxisDef, max), 2e9F},
        {offsetof(cn_AxisDef, max), -0.5F},
        {offsetof(cn_AxisDef, limit_spring.stiffness), 2e9F},
        {offsetof(cn_AxisDef, limit_spring.damping), -1},
        {offsetof(cn_AxisDef, friction), -1},
        {offsetof(cn_AxisDef, spring.stiffness), -1},
        {offsetof(cn_AxisDef, spring.damping), 1e31F},
        {offsetof(cn_AxisDef, rest), INFINITY},
        {offsetof(cn_AxisDef, motor.stiffness), 2e9F},
        {offsetof(cn_AxisDef, target), -2e9F},
        {offsetof(cn_AxisDef, target_speed), 2e9F},
        {offsetof(cn_AxisDef, max_force), -1},
    };
    const cn_AxisDef good = {.axis = CN_AXIS_DISTANCE,
                             .min = -1,
                             .max = 1,
                             .limit_spring = {CN_SPRING_FREQUENCY, 1, 1},
                             .spring = {CN_SPRING_FORCE, 1, 1},
                             .motor = {CN_SPRING_ACCELERATION, 1, 1}};
    Fixture f = begin(CN_JOINT_SIX_DOF);
    for (int32_t i = 0; i < 2 * COUNT_OF(fields); i++) {
        cn_AxisDef def = good;
        spoil(&def, fields, i);
        check_axis_refused(&f, &def);
    }
    cn_AxisDef defs[] = {good, good, good, good, good};
    defs[0].limit_spring.mode = CN_SPRING_RIGID;
    defs[1].spring.mode = CN_SPRING_RIGID;
    defs[2].motor.mode = CN_SPRING_RIGID + 1;
    defs[3].min = defs[3].max = INFINITY;
    defs[4] = (cn_AxisDef){.axis = CN_AXIS_X, .min = -INFINITY, .max = -INFINITY};
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        describe_case("case %d", i);
        check_axis_refused(&f, &defs[i]);
    }
    CHECK(cn_joint_set_axis(f.world, JOINT, &good) == CN_OK && cn_joint_set_axis(f.twin, JOINT, &good) == CN_OK);
    finish(&f);
}

TEST(bad_options_change_nothing) {
    const BadFloat fields[] = {
        {offsetof(cn_JointOptions, target_rotation.w), 0},
        {offsetof(cn_JointOptions, linear.spring.stiffness), -1},
        {offsetof(cn_JointOptions, linear.velocity.x), 2e9F},
        {offsetof(cn_JointOptions, linear.max_force), INFINITY},
        {offsetof(cn_JointOptions, angular.spring.damping), 2e9F},
        {offsetof(cn_JointOptions, angular.friction), -1},
        {offsetof(cn_JointOptions, break_force), -1},
        {offsetof(cn_JointOptions, break_torque), 1e31F},
    };
    Fixture f = begin(CN_JOINT_DRIVE);
    cn_JointOptions good = f.def.options;
    good.linear.spring = good.angular.spring = (cn_Spring){CN_SPRING_FREQUENCY, 1, 1};
    for (int32_t i = 0; i < 2 * COUNT_OF(fields); i++) {
        cn_JointOptions options = good;
        spoil(&options, fields, i);
        check_options_refused(&f, &options);
    }
    good.target_position.y = NAN;
    check_options_refused(&f, &good);
    finish(&f);
}

TEST(an_unknown_joint_is_refused_by_every_call) {
    Fixture f = begin(CN_JOINT_HINGE);
    const cn_JointId ids[] = {0, JOINT + 1, UINT32_MAX};
    for (int32_t i = 0; i < COUNT_OF(ids); i++) {
        describe_case("id %u", ids[i]);
        cn_AxisDef axis = {.axis = CN_AXIS_ANGLE_X};
        cn_JointState state;
        double measures[2];
        CHECK_EQUAL(cn_joint_destroy(f.world, ids[i]), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_options(f.world, ids[i], &f.def.options), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_set_options(f.world, ids[i], &f.def.options), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_axis(f.world, ids[i], axis.axis, &axis), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_set_axis(f.world, ids[i], &axis), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_measure(f.world, ids[i], axis.axis, measures), CN_UNKNOWN_JOINT);
        CHECK_EQUAL(cn_joint_state(f.world, ids[i], &state), CN_UNKNOWN_JOINT);
    }
    CHECK_EQUAL(cn_body_joints(f.world, 9, NULL, 0), 0);
    CHECK_EQUAL(cn_body_joints(f.world, BALL, NULL, 0), 1);
    finish(&f);
}

// A rod between two links needs more terms of the coupled solver than any other joint with one lock.
TEST(a_long_chain_of_rods_with_arms_holds_under_the_coupled_solver) {
    cn_World* world = scene_world_with(CN_SOLVER_COUPLED, 1);
    cn_Shape* ball = NULL;
    REQUIRE(cn_shape_sphere(0.25F, &ball) == CN_OK);
    cn_BodyId last = 0;
    for (int32_t i = 1; i <= 12; i++) {
        cn_BodyDef body = scene_body_at(world, 0, -i, 0);
        cn_BodyId id = 0;
        cn_JointDef rod;
        REQUIRE(cn_body_create(world, ball, &body, &id) == CN_OK);
        REQUIRE(cn_joint_defaults(world, CN_JOINT_DISTANCE, id, last, &rod) == CN_OK);
        rod.point_a = (cn_Position){0, 0.25 - i, 0};
        rod.point_b = (cn_Position){0, 0.75 - i, 0};
        REQUIRE(cn_joint_create(world, &rod, &(cn_JointId){0}) == CN_OK);
        last = id;
    }
    for (int32_t i = 0; i < 10; i++) CHECK_EQUAL(cn_world_step(world, 1.0F / 60, 1), CN_OK);
    cn_Stats stats;
    cn_world_stats(world, &stats);
    CHECK_EQUAL(stats.coupled_islands, 1);
    CHECK_NEAR(cn_body_state(world, last)->position.y, -12, 1e-3);
    cn_shape_release(ball);
    cn_world_destroy(world);
}
