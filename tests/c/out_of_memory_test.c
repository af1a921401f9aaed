// Fails each allocation of a small simulation in turn. The leak checker sees whatever a failure leaves behind.
#include <math.h>

#include "support/harness.h"
#include "support/scene.h"

#define BODIES 24
#define JOINTS 18
#define STEPS 40
#define COUPLED_STEPS 7 // They cost far more.

static void add_body(cn_World* world, cn_Shape* shape, int32_t index) {
    int32_t level = index / 4;
    cn_BodyDef def = scene_body_at(world, 1.001 * (index % 4), level - 0.5, 0);
    def.options.motion = level == 0 ? CN_STATIC : CN_DYNAMIC;
    def.options.persisted_events = true;
    cn_BodyId id = 0;
    RETRY(cn_body_create(world, shape, &def, &id));
    CHECK_EQUAL(id, index + 1);
}

// A chain of every kind along the upper bodies, with some links that break.
static void add_joint(cn_World* world, uint32_t index) {
    cn_JointDef def;
    REQUIRE(cn_joint_defaults(world, index % (CN_JOINT_DRIVE + 1), BODIES - index, BODIES - index - 1, &def) == CN_OK);
    def.options.break_force = (float)(index % 3 == 0);
    cn_JointId id = 0;
    RETRY(cn_joint_create(world, &def, &id));
    CHECK_EQUAL(id, index + 1);
}

static void meddle_with_joints(cn_World* world) {
    const cn_JointId six_dof = CN_JOINT_SIX_DOF + 1;
    for (uint32_t axis = 0; axis <= CN_AXIS_ANGLE; axis++) {
        cn_AxisDef def = {.axis = axis, .min = -INFINITY, .max = 2, .friction = 1};
        RETRY(cn_joint_set_axis(world, six_dof, &def));
    }
    for (cn_JointId id = 1; id <= JOINTS; id++) {
        cn_JointOptions options;
        REQUIRE(cn_joint_options(world, id, &options) == CN_OK);
        options.enabled = id % 5 != 0;
        options.collide = id % 2;
        RETRY(cn_joint_set_options(world, id, &options));
    }
    RETRY(cn_joint_destroy(world, 2));
}

static void meddle(cn_World* world, cn_BodyId id) {
    cn_BodyOptions options;
    REQUIRE(cn_body_options(world, id, &options) == CN_OK);
    options.motion = id % 2 ? CN_KINEMATIC : CN_STATIC;
    RETRY(cn_body_set_options(world, id, &options));
    RETRY(cn_body_set_transform(world, id + 1, &(cn_Position){1.5, 6, 0}, NULL));
    RETRY(cn_body_destroy(world, id + 2));
    RETRY(cn_world_set_layers_collide(world, 0, 1, id % 2));
    RETRY(cn_body_sleep(world, BODIES));
    cn_world_optimize(world);
}

static void check_failed_world(cn_World* world, cn_Shape* shape) {
    cn_BodyDef def = scene_body_at(world, 0, 0, 0);
    cn_BodyId id = 0;
    CHECK_EQUAL(cn_world_step(world, 1, 1), CN_WORLD_FAILED);
    CHECK_EQUAL(cn_body_create(world, shape, &def, &id), CN_WORLD_FAILED);
    CHECK_EQUAL(cn_body_destroy(world, 1), CN_WORLD_FAILED);
    CHECK_EQUAL(cn_joint_destroy(world, 1), CN_WORLD_FAILED);
    CHECK_EQUAL(cn_body_set_velocity(world, BODIES, 1, 0, 0), CN_WORLD_FAILED);
    CHECK_EQUAL(cn_body_state(world, 1)->position.y, -0.5);
    CHECK(cn_body_mass(world, BODIES) > 0);
}

// The final hash, or zero if a step failed.
static uint64_t simulate(cn_Shape* shape, cn_Solver solver) {
    cn_WorldDef def;
    cn_world_defaults(1, &def);
    def.solver = solver;
    def.reserve_bodies = def.reserve_pairs = def.reserve_contacts = 2;
    cn_World* world = NULL;
    RETRY(cn_world_create(&def, &world));
    for (int32_t i = 0; i < BODIES; i++) add_body(world, shape, i);
    for (uint32_t i = 0; i < JOINTS; i++) add_joint(world, i);

    int32_t steps = solver == CN_SOLVER_COUPLED ? COUPLED_STEPS : STEPS;
    cn_Result result = CN_OK;
    for (int32_t step = 0; step < steps && result == CN_OK; step++) {
        if (step == 3) meddle_with_joints(world);
        if (step % 10 == 5) meddle(world, 5 + 3 * (step / 10));
        result = cn_world_step(world, 1.0F / 60, 1);
    }
    uint64_t hash = scene_hash(world);
    if (result != CN_OK) {
        CHECK_EQUAL(result, CN_OUT_OF_MEMORY);
        check_failed_world(world, shape);
    }
    cn_world_destroy(world);
    return result == CN_OK ? hash : 0;
}

static void fail_each_allocation(cn_Solver solver) {
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &shape) == CN_OK);
    uint64_t expected = simulate(shape, solver);
    int32_t recovered = 0;
    int32_t stopped = 0;
    for (int32_t allowed = 0;; allowed++) {
        describe_case("allocation %d", allowed);
        fail_allocation_after(allowed);
        uint64_t hash = simulate(shape, solver);
        if (!stop_failing_allocations()) break;
        CHECK(hash == expected || hash == 0);
        recovered += hash != 0;
        stopped += hash == 0;
    }
    CHECK(recovered > 0 && stopped > 0);
    cn_shape_release(shape);
}

TEST(a_failed_call_changes_nothing_and_a_failed_step_stops_the_world) {
    fail_each_allocation(CN_SOLVER_AUTO);
}

TEST(the_same_holds_under_the_coupled_solver) {
    fail_each_allocation(CN_SOLVER_COUPLED);
}
