// Seeded runs of every kind of call, with the engine's validators on.
#include <stdlib.h>

#include "support/clouds.h"
#include "support/harness.h"
#include "support/scene.h"

#define SHAPES 12
#define FIRST_BODIES 200
#define MAX_IDS 600
#define ROUNDS 150
#define LAYERS 3

typedef struct Run {
    Random random;
    cn_World* world;
    cn_Shape* shapes[SHAPES];
    cn_BodyId live[MAX_IDS]; // All but the ground.
    int32_t live_count;
    cn_BodyId last_id;
    bool touching[MAX_IDS + 1][MAX_IDS + 1]; // As the events have told it.
    int32_t touching_count, events_seen;
    uint64_t trace; // Of every hash and list that the steps have given.
} Run;

static Position random_place(Random* random) {
    Vec3d p = random_in_cube(random);
    return (Position){4 * p.x, 2 + 2 * p.y, 4 * p.z};
}

static Vec3 random_vector(Random* random, double size) {
    return vec3d_round(vec3d_scale(random_in_cube(random), size));
}

static float random_float(Random* random, double low, double high) {
    return (float)random_between(random, low, high);
}

static void change_material(Random* random, cn_Material* material) {
    material->friction = random_float(random, 0, 1);
    material->static_friction = random_float(random, -1, 2);
    material->restitution = random_float(random, 0, 1);
    material->rolling_resistance = random_float(random, 0, 0.1);
    material->surface_velocity = random_vector(random, random_below(random, 2));
    material->friction_combine = (uint8_t)random_below(random, CN_COMBINE_AVERAGE + 1);
    material->restitution_combine = (uint8_t)random_below(random, CN_COMBINE_AVERAGE + 1);
}

static void change_mass(Random* random, cn_BodyOptions* options) {
    options->mass = random_chance(random, 0.5) ? 0 : (float)random_scale(random, 1, 1000);
    options->has_center_of_mass = random_chance(random, 0.5);
    options->center_of_mass = random_vector(random, 0.2);
    options->has_inertia = random_chance(random, 0.3);
    options->inertia = vec3(10, 15, (float)(20 * random_below(random, 2)));
    options->inertia_rotation = random_quat(random);
}

static void change_options(Random* random, cn_BodyOptions* options) {
    if (random_chance(random, 0.2)) options->motion = (uint8_t)random_below(random, CN_DYNAMIC + 1);
    if (random_chance(random, 0.2)) options->layer = (uint8_t)random_below(random, LAYERS);
    if (random_chance(random, 0.2)) options->enabled = random_chance(random, 0.6);
    if (random_chance(random, 0.1)) options->sleeping = random_chance(random, 0.7);
    if (random_chance(random, 0.4)) options->events = random_chance(random, 0.7);
    if (random_chance(random, 0.1)) options->persisted_events = random_chance(random, 0.5);
    if (random_chance(random, 0.05)) options->lock_position = (uint8_t)random_below(random, 8);
    if (random_chance(random, 0.1)) options->lock_rotation = (uint8_t)random_below(random, 8);
    if (random_chance(random, 0.1)) options->gravity_factor = random_float(random, -0.2, 2);
    if (random_chance(random, 0.1)) options->linear_damping = options->angular_damping = random_float(random, 0, 5);
    if (random_chance(random, 0.2)) change_material(random, &options->material);
    if (random_chance(random, 0.2)) change_mass(random, options);
    options->tag = random_below(random, 100);
}

static void create_body(Run* run) {
    if (run->last_id == MAX_IDS) return;
    cn_BodyDef def = scene_body_at(run->world, 0, 0, 0);
    def.position = random_place(&run->random);
    def.rotation = random_quat(&run->random);
    def.velocity = random_vector(&run->random, random_below(&run->random, 3));
    change_options(&run->random, &def.options);
    cn_BodyId id = 0;
    REQUIRE(cn_body_create(run->world, run->shapes[random_below(&run->random, SHAPES)], &def, &id) == CN_OK);
    REQUIRE(id == run->last_id + 1);
    run->live[run->live_count++] = run->last_id = id;
}

static void destroy_body(Run* run, int32_t place) {
    CHECK_EQUAL(cn_body_destroy(run->world, run->live[place]), CN_OK);
    run->live[place] = run->live[--run->live_count];
}

static cn_Result call_on_body(Run* run, cn_BodyId id) {
    cn_World* world = run->world;
    cn_BodyOptions options;
    REQUIRE(cn_body_options(world, id, &options) == CN_OK);
    Position place = random_place(&run->random);
    Quat rotation = random_quat(&run->random);
    Vec3 v = random_vector(&run->random, 4);
    bool either = random_chance(&run->random, 0.5);
    switch (random_below(&run->random, 12)) {
    case 0:
        return cn_body_set_transform(world, id, &place, either ? &rotation : NULL);
    case 1:
        return cn_body_set_transform(world, id, NULL, &rotation);
    case 2:
        return (either ? cn_body_set_velocity : cn_body_set_angular_velocity)(world, id, v.x, v.y, v.z);
    case 3:
        return (either ? cn_body_apply_impulse : cn_body_apply_force)(world, id, v.x, v.y, v.z,
                                                                      v.x > 0 ? &place : NULL);
    case 4:
        return (either ? cn_body_apply_angular_impulse : cn_body_apply_torque)(world, id, v.x, v.y, v.z);
    case 5:
        return options.motion == CN_STATIC ? CN_OK : cn_body_move_to(world, id, &place, &rotation, 2);
    case 6:
        return cn_body_wake(world, id);
    case 7:
        return cn_body_sleep(world, id);
    default:
        change_options(&run->random, &options);
        return cn_body_set_options(world, id, &options);
    }
}

static void make_call(Run* run) {
    int32_t kind = random_below(&run->random, 100);
    int32_t place = random_below(&run->random, run->live_count);
    if (kind < 15 || run->live_count == 0) {
        create_body(run);
    } else if (kind < 30) {
        destroy_body(run, place);
    } else if (kind < 32) {
        CHECK_EQUAL(cn_world_set_layers_collide(run->world, place % LAYERS, place / LAYERS % LAYERS, kind % 2), CN_OK);
    } else if (kind == 32) {
        CHECK_EQUAL(cn_world_set_gravity(run->world, 0, random_float(&run->random, -15, -5), 0), CN_OK);
    } else if (kind == 33) {
        REQUIRE(cn_body_set_transform(run->world, 1, &(Position){0.01 * place, -1, 0}, NULL) == CN_OK);
    } else {
        CHECK_EQUAL(call_on_body(run, run->live[place]), CN_OK);
    }
}

static void follow_events(Run* run) {
    uint32_t count;
    const cn_ContactEvent* events = cn_world_contact_events(run->world, &count);
    uint64_t previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cn_ContactEvent* event = &events[i];
        REQUIRE(event->a > 0 && event->a < event->b && event->b <= run->last_id);
        uint64_t pair = (uint64_t)event->a << 32 | event->b;
        CHECK(pair >= previous);
        previous = pair;
        bool* touching = &run->touching[event->a][event->b];
        CHECK(*touching == (event->kind != CN_CONTACT_ADDED));
        run->touching_count += (event->kind != CN_CONTACT_REMOVED) - *touching;
        *touching = event->kind != CN_CONTACT_REMOVED;
        CHECK_NEAR(vec3_length(event->normal), *touching, 1e-4);
        run->trace = hash_number(hash_word(hash_word(run->trace, pair), event->kind), event->impulse);
    }
    run->events_seen += (int32_t)count;
}

static void check_bodies(Run* run, const cn_BodyState* before) {
    bool listed[MAX_IDS + 1] = {false};
    uint32_t count;
    const cn_BodyId* moved = cn_world_moved(run->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(!listed[moved[i]]);
        listed[moved[i]] = true;
        run->trace = hash_word(run->trace, moved[i]);
    }
    uint32_t awake = 0;
    for (int32_t i = 0; i < run->live_count; i++) {
        const cn_BodyState* state = cn_body_state(run->world, run->live[i]);
        CHECK_AT_MOST(vec3d_length(state->position), 1e4);
        CHECK(vec3_within(state->velocity, 1e3F) && vec3_within(state->angular_velocity, 1e4F));
        CHECK_NEAR(quat_dot(state->rotation, state->rotation), 1, 1e-5);
        CHECK(listed[run->live[i]] || vec3_is_zero(position_sub(state->position, before[i].position)));
        awake += cn_body_awake(run->world, run->live[i]);
    }
    CHECK_EQUAL(cn_world_active_count(run->world), awake);
}

static void step(Run* run) {
    cn_BodyState before[MAX_IDS];
    for (int32_t i = 0; i < run->live_count; i++) before[i] = *cn_body_state(run->world, run->live[i]);
    float dt = random_chance(&run->random, 0.9) ? 1.0F / 60 : random_float(&run->random, 0.001, 0.05);
    REQUIRE(cn_world_step(run->world, dt, random_chance(&run->random, 0.9) ? 1 : 3) == CN_OK);
    follow_events(run);
    check_bodies(run, before);
    run->trace = hash_word(run->trace, scene_hash(run->world));
}

static uint64_t play(uint64_t seed, uint32_t threads, bool optimizing) {
    Run* run = test_allocate(1, sizeof *run);
    run->random.state = seed;
    run->world = scene_world(threads);
    run->last_id = scene_add_ground(run->world);
    for (int32_t i = 0; i < SHAPES; i++) run->shapes[i] = random_shape(&run->random, i % (SHAPE_HULL + 1), 0.6);
    // Crowded worlds give the threads work; sparse ones fall asleep.
    for (int32_t i = 0; i < (seed % 2 ? FIRST_BODIES : FIRST_BODIES / 10); i++) create_body(run);

    for (int32_t round = 0; round < ROUNDS; round++) {
        describe_case("seed %d, %u threads, round %d", (int)seed, threads, round);
        for (int32_t calls = random_below(&run->random, 12); calls > 0; calls--) make_call(run);
        if (optimizing && round % 7 == 0) cn_world_optimize(run->world);
        for (int32_t steps = seed % 2 == 0 && round % 30 == 29 ? 120 : 1; steps > 0; steps--) step(run);
    }
    for (int32_t i = 0; i < SHAPES; i++) cn_shape_release(run->shapes[i]);
    while (run->live_count > 0) destroy_body(run, random_below(&run->random, run->live_count));
    step(run);
    CHECK(run->events_seen > 0);
    CHECK_EQUAL(run->touching_count, 0);
    cn_Stats stats;
    cn_world_stats(run->world, &stats);
    CHECK_EQUAL(stats.bodies, 1);
    CHECK_EQUAL(stats.pairs + stats.contacts + stats.islands, 0);

    uint64_t trace = run->trace;
    cn_world_destroy(run->world);
    free(run);
    return trace;
}

TEST(random_calls_balance_their_events_and_give_the_same_bits_on_any_threads_and_trees) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t alone = play(seed, 1, false);
        CHECK(play(seed, 3, seed > 2) == alone);
    }
}
