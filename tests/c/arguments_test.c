// Bad calls to the public API get the right result, and change nothing.
#include <math.h>

#include "support/harness.h"
#include "support/scene.h"

#define DT (1.0F / 60)

// A crate on the ground, and a twin of that world which gets no bad calls.
typedef struct Fixture {
    cn_World *world, *twin;
    cn_Shape* shape;
    cn_BodyId ground, crate;
} Fixture;

typedef struct BadValue {
    const char* name;
    size_t offset;
    float value;
} BadValue;

#define BAD(Type, field, value)                                                                                        \
    { #field, offsetof(Type, field), value }

static const float not_finite[] = {NAN, INFINITY, -INFINITY};
static const cn_Position origin = {0, 0, 0};
static const cn_Quat upright = {0, 0, 0, 1};

static Fixture begin(void) {
    Fixture f = {.world = scene_world(1), .twin = scene_world(1)};
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &f.shape) == CN_OK);
    cn_World* worlds[] = {f.world, f.twin};
    for (int32_t i = 0; i < 2; i++) {
        f.ground = scene_add_ground(worlds[i]);
        cn_BodyDef def = scene_body_at(worlds[i], 0, 0.5, 0);
        def.velocity.x = 2;
        REQUIRE(cn_body_create(worlds[i], f.shape, &def, &f.crate) == CN_OK);
        REQUIRE(cn_world_step(worlds[i], DT, 1) == CN_OK);
    }
    return f;
}

// The worlds must agree now, give the next body the same id, and still agree later.
static void finish(const Fixture* f) {
    describe_case("afterwards");
    CHECK(scene_hash(f->world) == scene_hash(f->twin));
    cn_World* worlds[] = {f->world, f->twin};
    cn_BodyId ids[2] = {0};
    for (int32_t i = 0; i < 2; i++) {
        cn_BodyDef def = scene_body_at(worlds[i], 0, 1.6, 0);
        CHECK_EQUAL(cn_body_create(worlds[i], f->shape, &def, &ids[i]), CN_OK);
        for (int32_t step = 0; step < 20; step++) CHECK_EQUAL(cn_world_step(worlds[i], DT, 1), CN_OK);
    }
    CHECK_EQUAL(ids[0], ids[1]);
    CHECK(scene_hash(f->world) == scene_hash(f->twin));
    cn_world_destroy(f->world);
    cn_world_destroy(f->twin);
    cn_shape_release(f->shape);
}

// Variant 0 is the field's own bad value, and the rest are not finite.
static void spoil(void* record, BadValue bad, int32_t variant) {
    float* field = (float*)((char*)record + bad.offset);
    *field = variant == 0 ? bad.value : not_finite[variant - 1];
    describe_case("%s = %g", bad.name, *field);
}

static void check_world_refused(const cn_WorldDef* def) {
    cn_World* world = NULL;
    CHECK_EQUAL(cn_world_create(def, &world), CN_INVALID_ARGUMENT);
    CHECK(world == NULL);
}

TEST(bad_settings_make_no_world) {
    const BadValue fields[] = {
        BAD(cn_WorldDef, gravity.x, 2e9F),        BAD(cn_WorldDef, gravity.z, -2e9F),
        BAD(cn_WorldDef, length_unit, 0),         BAD(cn_WorldDef, sleep_speed, -1),
        BAD(cn_WorldDef, sleep_time, -1),         BAD(cn_WorldDef, min_restitution_speed, NAN),
        BAD(cn_WorldDef, penetration_slop, 2e9F), BAD(cn_WorldDef, speculative_distance, 2e9F),
        BAD(cn_WorldDef, contact_hertz, 0),       BAD(cn_WorldDef, joint_hertz, 0),
    };
    cn_WorldDef good;
    cn_world_defaults(1, &good);
    for (int32_t i = 0; i < 4 * COUNT_OF(fields); i++) {
        cn_WorldDef def = good;
        spoil(&def, fields[i / 4], i % 4);
        check_world_refused(&def);
    }
    cn_WorldDef defs[] = {good, good, good, good, good, good, good};
    defs[0].sub_steps = 0;
    defs[1].sub_steps = CN_MAX_SUB_STEPS + 1;
    defs[2].threads = 0;
    defs[3].threads = CN_MAX_THREADS + 1;
    defs[4].reserve_bodies = CN_MAX_RESERVE + 1;
    defs[5].reserve_pairs = CN_MAX_RESERVE + 1;
    defs[6].reserve_contacts = CN_MAX_RESERVE + 1;
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        describe_case("count %d", i);
        check_world_refused(&defs[i]);
    }
}

TEST(bad_steps_gravity_and_layers_change_nothing) {
    Fixture f = begin();
    const float times[] = {NAN, INFINITY, -DT, CN_MIN_TIME_STEP / 2, 2 * CN_MAX_TIME_STEP};
    for (int32_t i = 0; i < COUNT_OF(times); i++) {
        describe_case("dt = %g", times[i]);
        CHECK_EQUAL(cn_world_step(f.world, times[i], 1), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_move_to(f.world, f.crate, &origin, &upright, times[i]), CN_INVALID_ARGUMENT);
    }
    CHECK_EQUAL(cn_body_move_to(f.world, f.crate, &origin, &upright, 0), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_body_move_to(f.world, f.ground, &origin, &upright, DT), CN_WRONG_MOTION);
    CHECK_EQUAL(cn_world_step(f.world, DT, 0), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_step(f.world, DT, CN_MAX_SUB_STEPS + 1), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_step(f.world, 0, 1), CN_OK);
    CHECK_EQUAL(cn_world_tick(f.world), 1);
    CHECK_EQUAL(cn_world_set_gravity(f.world, 0, NAN, 0), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_set_gravity(f.world, 0, 0, 2 * CN_MAX_RATE), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_set_layers_collide(f.world, CN_LAYER_COUNT, 0, false), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_set_layers_collide(f.world, 0, UINT32_MAX, false), CN_INVALID_ARGUMENT);
    finish(&f);
}

static void check_body_refused(const Fixture* f, const cn_BodyDef* def) {
    cn_BodyId id = 0;
    CHECK_EQUAL(cn_body_create(f->world, f->shape, def, &id), CN_INVALID_ARGUMENT);
}

static void check_options_refused(const Fixture* f, const cn_BodyDef* def) {
    check_body_refused(f, def);
    CHECK_EQUAL(cn_body_set_options(f->world, f->crate, &def->options), CN_INVALID_ARGUMENT);
}

TEST(bad_options_make_no_body_and_change_none) {
    const BadValue fields[] = {
        BAD(cn_BodyOptions, material.friction, -1),
        BAD(cn_BodyOptions, material.static_friction, 2e9F),
        BAD(cn_BodyOptions, material.restitution, 1.5F),
        BAD(cn_BodyOptions, material.rolling_resistance, -1),
        BAD(cn_BodyOptions, material.surface_velocity.y, 2e9F),
        BAD(cn_BodyOptions, linear_damping, -1),
        BAD(cn_BodyOptions, angular_damping, -1),
        BAD(cn_BodyOptions, gravity_factor, -2e9F),
        BAD(cn_BodyOptions, max_speed, -1),
        BAD(cn_BodyOptions, max_angular_speed, -1),
        BAD(cn_BodyOptions, density, 0),
        BAD(cn_BodyOptions, mass, -1),
        BAD(cn_BodyOptions, center_of_mass.x, 2e9F),
        BAD(cn_BodyOptions, inertia.z, -1),
        BAD(cn_BodyOptions, inertia_rotation.w, 0),
    };
    Fixture f = begin();
    cn_BodyDef good = scene_body_at(f.world, 0, 2, 0);
    good.options.has_center_of_mass = good.options.has_inertia = true;
    for (int32_t i = 0; i < 4 * COUNT_OF(fields); i++) {
        cn_BodyDef def = good;
        spoil(&def.options, fields[i / 4], i % 4);
        check_options_refused(&f, &def);
    }
    cn_BodyDef defs[] = {good, good, good, good, good, good, good};
    defs[0].options.tag = NAN;
    defs[1].options.motion = CN_DYNAMIC + 1;
    defs[2].options.layer = CN_LAYER_COUNT;
    defs[3].options.lock_position = 8;
    defs[4].options.lock_rotation = 8;
    defs[5].options.material.friction_combine = CN_COMBINE_WEAK_AVERAGE + 1;
    defs[6].options.material.restitution_combine = CN_COMBINE_WEAK_AVERAGE + 1;
    for (int32_t i = 0; i < COUNT_OF(defs); i++) {
        describe_case("option %d", i);
        check_options_refused(&f, &defs[i]);
    }
    finish(&f);
}

static void check_vector_calls(cn_World* world, cn_BodyId id, float x, const cn_Position* point, cn_Result expected) {
    CHECK_EQUAL(cn_body_apply_impulse(world, id, 1, x, 1, point), expected);
    CHECK_EQUAL(cn_body_apply_force(world, id, 1, 1, x, point), expected);
    if (point != NULL) return;
    CHECK_EQUAL(cn_body_apply_angular_impulse(world, id, x, 1, 1), expected);
    CHECK_EQUAL(cn_body_apply_torque(world, id, 1, x, 1), expected);
    CHECK_EQUAL(cn_body_set_velocity(world, id, 1, 1, x), expected);
    CHECK_EQUAL(cn_body_set_angular_velocity(world, id, x, 1, 1), expected);
}

TEST(bad_poses_velocities_and_loads_change_nothing) {
    const float values[] = {NAN, INFINITY, -INFINITY, 2 * CN_MAX_LOAD};
    Fixture f = begin();
    for (int32_t i = 0; i < COUNT_OF(values); i++) {
        describe_case("%g", values[i]);
        cn_BodyDef good = scene_body_at(f.world, 0, 2, 0);
        cn_BodyDef defs[] = {good, good, good, good};
        cn_Position position = defs[0].position = (cn_Position){0, values[i], 0};
        cn_Quat rotation = defs[1].rotation = (cn_Quat){isfinite(values[i]) ? 0 : values[i], 0, 0, 0};
        defs[2].velocity.z = defs[3].angular_velocity.x = values[i];
        for (int32_t k = 0; k < COUNT_OF(defs); k++) check_body_refused(&f, &defs[k]);

        cn_Vec3 velocity;
        CHECK_EQUAL(cn_body_set_transform(f.world, f.crate, &position, &upright), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_set_transform(f.world, f.crate, &origin, &rotation), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_move_to(f.world, f.crate, &position, &upright, DT), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_move_to(f.world, f.crate, &origin, &rotation, DT), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_velocity_at(f.world, f.crate, &position, &velocity), CN_INVALID_ARGUMENT);
        check_vector_calls(f.world, f.crate, values[i], NULL, CN_INVALID_ARGUMENT);
        check_vector_calls(f.world, f.crate, 1, &position, CN_INVALID_ARGUMENT);
    }
    finish(&f);
}

TEST(ids_of_no_live_body_are_unknown_to_every_call) {
    Fixture f = begin();
    REQUIRE(cn_body_destroy(f.world, f.crate) == CN_OK && cn_body_destroy(f.twin, f.crate) == CN_OK);
    const cn_BodyId ids[] = {0, f.crate, f.crate + 1, UINT32_MAX};
    for (int32_t i = 0; i < COUNT_OF(ids); i++) {
        cn_BodyId id = ids[i];
        describe_case("id %u", id);
        cn_BodyDef def = scene_body_at(f.world, 0, 0, 0);
        cn_Bounds bounds;
        uint32_t hash[2];
        CHECK_EQUAL(cn_body_destroy(f.world, id), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_set_options(f.world, id, &def.options), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_options(f.world, id, &def.options), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_set_transform(f.world, id, &origin, &upright), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_move_to(f.world, id, &origin, &upright, DT), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_wake(f.world, id), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_sleep(f.world, id), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_velocity_at(f.world, id, &origin, &def.velocity), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_bounds(f.world, id, &bounds), CN_UNKNOWN_BODY);
        CHECK_EQUAL(cn_body_hash(f.world, id, hash), CN_UNKNOWN_BODY);
        check_vector_calls(f.world, id, 1, NULL, CN_UNKNOWN_BODY);
        CHECK(cn_body_state(f.world, id) == NULL);
        CHECK(!cn_body_awake(f.world, id));
        CHECK_EQUAL(cn_body_mass(f.world, id), 0);

        double pose[7] = {5};
        float matrix[16] = {5};
        cn_bodies_read_poses(f.world, &id, 1, 1, pose);
        cn_bodies_read_matrices(f.world, &id, 1, 1, &origin, matrix);
        CHECK(pose[0] == 5 && matrix[0] == 5);
    }
    finish(&f);
}
