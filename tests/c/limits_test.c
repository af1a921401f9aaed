// Any mixture of values that the API accepts must leave the state finite, however absurd the physics.
#include "support/clouds.h"
#include "support/harness.h"
#include "support/scene.h"

#define WORLDS 400
#define BODIES 8
#define STEPS 12

// Often one of the two limits, and otherwise anywhere between them.
static float extreme(Random* random, float low, float high) {
    int32_t choice = random_below(random, 4);
    return choice == 0 ? low : choice == 1 ? high : clamp_f((float)random_scale(random, low, high), low, high);
}

// Mostly leaves a value as it is, so that each world has only a few odd ones.
static void stretch(Random* random, float* value, float low, float high) {
    if (random_chance(random, 0.15)) *value = extreme(random, low, high);
}

static void stretch_vector(Random* random, Vec3* v, float limit) {
    if (!random_chance(random, 0.15)) return;
    Vec3 direction = vec3d_round(random_in_cube(random));
    *v = vec3_scale(direction, extreme(random, FLT_MIN, limit));
}

static cn_World* make_world(Random* random) {
    float unit = 1;
    stretch(random, &unit, 1e-3F, 1e3F);
    cn_WorldDef def;
    cn_world_defaults(unit, &def);
    stretch_vector(random, &def.gravity, CN_MAX_RATE);
    stretch(random, &def.length_unit, CN_MIN_SIZE, CN_MAX_SIZE);
    stretch(random, &def.penetration_slop, FLT_MIN, CN_MAX_SIZE);
    stretch(random, &def.speculative_distance, FLT_MIN, CN_MAX_SIZE);
    stretch(random, &def.contact_hertz, FLT_MIN, CN_MAX_RATE);
    cn_World* world = NULL;
    REQUIRE(cn_world_create(&def, &world) == CN_OK);
    return world;
}

static void stretch_options(Random* random, cn_BodyOptions* options) {
    options->motion = (uint8_t)(random_chance(random, 0.7) ? CN_DYNAMIC : random_below(random, CN_DYNAMIC));
    options->events = true;
    stretch(random, &options->material.friction, FLT_MIN, CN_MAX_RATE);
    stretch(random, &options->material.restitution, FLT_MIN, 1);
    stretch(random, &options->material.rolling_resistance, FLT_MIN, CN_MAX_RATE);
    stretch_vector(random, &options->material.surface_velocity, CN_MAX_RATE);
    stretch(random, &options->linear_damping, FLT_MIN, CN_MAX_RATE);
    stretch(random, &options->gravity_factor, FLT_MIN, CN_MAX_RATE);
    stretch(random, &options->max_speed, FLT_MIN, CN_MAX_RATE);
    stretch(random, &options->max_angular_speed, FLT_MIN, CN_MAX_RATE);
    stretch(random, &options->density, CN_MIN_MASS, CN_MAX_MASS);
    stretch(random, &options->mass, CN_MIN_MASS, CN_MAX_MASS);
    stretch_vector(random, &options->center_of_mass, CN_MAX_SIZE);
    options->has_center_of_mass = !vec3_is_zero(options->center_of_mass);
    options->has_inertia = random_chance(random, 0.15);
    options->inertia.x = extreme(random, CN_MIN_MASS, CN_MAX_MASS);
    options->inertia.y = extreme(random, CN_MIN_MASS, CN_MAX_MASS);
}

static void add_body(Random* random, cn_World* world, Position center) {
    float size = 1;
    stretch(random, &size, 10 * CN_MIN_SIZE, CN_MAX_SIZE / 2);
    Shape* shape = random_shape(random, random_below(random, SHAPE_HULL + 1), size);
    cn_BodyDef def = scene_body_at(world, 0, 0, 0);
    def.position = vec3d_add_scaled(center, random_in_cube(random), random_below(random, 3));
    def.rotation = random_quat(random);
    stretch_vector(random, &def.velocity, CN_MAX_RATE);
    stretch_vector(random, &def.angular_velocity, CN_MAX_RATE);
    stretch_options(random, &def.options);
    cn_BodyId id = 0;
    REQUIRE(cn_body_create(world, shape, &def, &id) == CN_OK);
    cn_shape_release(shape);
}

static void push(Random* random, cn_World* world, cn_BodyId id, const Position* point) {
    Vec3 v = {0, 0, 0};
    stretch_vector(random, &v, CN_MAX_LOAD);
    bool at_once = random_chance(random, 0.5);
    CHECK_EQUAL((at_once ? cn_body_apply_impulse : cn_body_apply_force)(world, id, v.x, v.y, v.z, point), CN_OK);
}

static bool is_finite(const cn_World* world) {
    bool finite = true;
    for (cn_BodyId id = 1; id <= BODIES; id++) {
        const cn_BodyState* state = cn_body_state(world, id);
        finite &= CHECK(isfinite(vec3d_length(state->position)));
        finite &= CHECK(vec3_within(state->velocity, FLT_MAX) && vec3_within(state->angular_velocity, FLT_MAX));
        finite &= CHECK_NEAR(quat_dot(state->rotation, state->rotation), 1, 1e-5);
    }
    return finite;
}

TEST(values_at_the_limits_never_make_the_state_infinite) {
    for (int32_t seed = 0; seed < WORLDS; seed++) {
        Random random = {.state = seed};
        cn_World* world = make_world(&random);
        Position center = vec3d_scale(random_in_cube(&random), seed % 8 == 0 ? 0.9 * CN_MAX_COORDINATE : 1);
        for (int32_t i = 0; i < BODIES; i++) add_body(&random, world, center);
        for (int32_t step = 0; step < STEPS; step++) {
            describe_case("seed %d, step %d", seed, step);
            push(&random, world, 1 + random_below(&random, BODIES), &center);
            float dt = 1.0F / 60;
            stretch(&random, &dt, CN_MIN_TIME_STEP, CN_MAX_TIME_STEP);
            REQUIRE(cn_world_step(world, dt, 1) == CN_OK);
            if (!is_finite(world)) break;
        }
        cn_world_destroy(world);
    }
}
