// Seeded runs of every kind of call, with the engine's validators on.
#include <math.h>
#include <stdlib.h>

#include "support/harness.h"
#include "support/random_joints.h"
#include "support/scene.h"
#include "support/shape_set.h"

#define FIRST_BODIES 200
#define MAX_IDS 600
#define MAX_JOINTS 400
#define ROUNDS 150

typedef struct Run {
    Random random;
    cn_World* world;
    cn_Shape* shapes[SET_SIZE];
    int32_t shape_of[MAX_IDS + 1];
    cn_BodyId live[MAX_IDS]; // All but the ground.
    int32_t live_count;
    cn_BodyId last_id;
    cn_BodyId joined[MAX_JOINTS + 1][2]; // The bodies of each joint. `a` is zero once it is gone.
    cn_JointId last_joint;
    bool touching[MAX_IDS + 1][MAX_IDS + 1]; // As the events have told it.
    int32_t touching_count, events_seen, pauses, breaks;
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
    if (random_chance(random, 0.2)) options->layer = (uint8_t)random_below(random, SET_LAYERS);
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
    if (random_chance(random, 0.15)) options->sensor = random_chance(random, 0.4);
    if (random_chance(random, 0.2)) options->continuous = random_chance(random, 0.5);
    if (random_chance(random, 0.15)) options->pre_solve = random_chance(random, 0.5);
    if (random_chance(random, 0.1)) options->one_way = random_vector(random, random_below(random, 2));
    options->tag = random_below(random, 100);
}

// Surfaces are costly to have many of.
static int32_t pick_shape(Random* random) {
    return random_below(random, random_chance(random, 0.3) ? SET_SIZE : SET_SOLIDS);
}

// Checks that a call was refused just if it would have given a shape a motion that it cannot have.
static bool accepted(cn_Result result, int32_t shape, uint8_t motion) {
    REQUIRE(result == (shape_set_allows(shape, motion) ? CN_OK : CN_WRONG_SHAPE));
    return result == CN_OK;
}

static void create_body(Run* run) {
    if (run->last_id == MAX_IDS) return;
    cn_BodyDef def = scene_body_at(run->world, 0, 0, 0);
    def.position = random_place(&run->random);
    def.rotation = random_quat(&run->random);
    def.velocity = random_vector(&run->random, random_below(&run->random, 3));
    if (random_chance(&run->random, 0.05)) def.velocity = random_vector(&run->random, 40);
    int32_t shape = pick_shape(&run->random);
    if (shape >= SET_SOLIDS) def.options.motion = (uint8_t)random_below(&run->random, CN_DYNAMIC);
    change_options(&run->random, &def.options);
    // Stiff springs between far frames hold the energy to reach any speed, so only the caps bound it.
    def.options.max_angular_speed = 100;
    cn_BodyId id = 0;
    if (!accepted(cn_body_create(run->world, run->shapes[shape], &def, &id), shape, def.options.motion)) return;
    REQUIRE(id == run->last_id + 1);
    run->shape_of[id] = shape;
    run->live[run->live_count++] = run->last_id = id;
}

static bool joins(const Run* run, cn_JointId joint, cn_BodyId body) {
    return run->joined[joint][0] == body || (run->joined[joint][0] != 0 && run->joined[joint][1] == body);
}

static cn_JointId newest_joint(const Run* run, cn_BodyId body) {
    cn_JointId id = run->last_joint;
    while (id > 0 && !joins(run, id, body)) id--;
    return id;
}

static void create_joint(Run* run, cn_BodyId a) {
    if (run->last_joint == MAX_JOINTS) return;
    cn_BodyId b = run->live[random_below(&run->random, run->live_count)];
    // Otherwise the world, or the ground.
    if (b == a || random_chance(&run->random, 0.2)) b = (cn_BodyId)random_below(&run->random, 2);
    const cn_JointId geared[2] = {newest_joint(run, a), newest_joint(run, b == 0 ? a : b)};
    cn_JointId id = 0;
    REQUIRE(random_joint(&run->random, run->world, a, b, &id) == CN_OK && id == ++run->last_joint);
    cn_JointState state;
    REQUIRE(cn_joint_state(run->world, id, &state) == CN_OK);
    // A gear's bodies are one of each joint's, which need not be those by which the joints were found.
    if (state.kind == CN_JOINT_GEAR) {
        a = state.a;
        b = state.b;
        REQUIRE(a != 0 && a != b && joins(run, geared[0], a) && joins(run, geared[1], b));
    }
    run->joined[id][0] = a;
    run->joined[id][1] = b;
}

static void call_on_joint(Run* run) {
    cn_JointId id = (cn_JointId)random_below(&run->random, (int32_t)run->last_joint + 1);
    bool live = run->joined[id][0] != 0;
    if (live && random_chance(&run->random, 0.8)) {
        CHECK_EQUAL(random_joint_change(&run->random, run->world, id), CN_OK);
        return;
    }
    CHECK_EQUAL(cn_joint_destroy(run->world, id), live ? CN_OK : CN_UNKNOWN_JOINT);
    run->joined[id][0] = 0;
}

static void destroy_body(Run* run, int32_t place) {
    cn_JointId listed[MAX_JOINTS];
    uint32_t count = cn_body_joints(run->world, run->live[place], listed, MAX_JOINTS);
    uint32_t found = 0;
    for (cn_JointId id = run->last_joint; id > 0; id--) {
        if (!joins(run, id, run->live[place])) continue;
        CHECK(found < count && listed[found++] == id);
        run->joined[id][0] = 0;
    }
    CHECK_EQUAL(found, count);
    CHECK_EQUAL(cn_body_destroy(run->world, run->live[place]), CN_OK);
    run->live[place] = run->live[--run->live_count];
}

static void set_shape(Run* run, cn_BodyId id, uint8_t motion) {
    int32_t shape = pick_shape(&run->random);
    if (accepted(cn_body_set_shape(run->world, id, run->shapes[shape]), shape, motion)) run->shape_of[id] = shape;
}

// Mostly with something that the body touches, since that is where it matters.
static cn_Result filter_pair(Run* run, cn_BodyId id, bool collide) {
    const cn_Touch* touches = NULL;
    uint32_t count = 0;
    REQUIRE(cn_body_touching(run->world, id, &touches, &count) == CN_OK);
    cn_BodyId other = run->live[random_below(&run->random, run->live_count)];
    if (other == id || collide) other = 1;
    if (count > 0 && !collide) other = touches->contact.a + touches->contact.b - id;
    return cn_world_set_bodies_collide(run->world, id, other, collide);
}

static cn_Result call_on_body(Run* run, cn_BodyId id) {
    cn_World* world = run->world;
    cn_BodyOptions options;
    REQUIRE(cn_body_options(world, id, &options) == CN_OK);
    Position place = random_place(&run->random);
    Quat rotation = random_quat(&run->random);
    Vec3 v = random_vector(&run->random, 4);
    bool either = random_chance(&run->random, 0.5);
    switch (random_below(&run->random, 14)) {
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
    case 8:
        set_shape(run, id, options.motion);
        return CN_OK;
    case 9:
        return filter_pair(run, id, either);
    default:
        change_options(&run->random, &options);
        accepted(cn_body_set_options(world, id, &options), run->shape_of[id], options.motion);
        return CN_OK;
    }
}

static void make_call(Run* run) {
    int32_t kind = random_below(&run->random, 130);
    int32_t place = random_below(&run->random, run->live_count);
    if (kind < 15 || run->live_count == 0) {
        create_body(run);
    } else if (kind < 30) {
        destroy_body(run, place);
    } else if (kind < 32) {
        CHECK_EQUAL(
            cn_world_set_layers_collide(run->world, place % SET_LAYERS, place / SET_LAYERS % SET_LAYERS, kind % 2),
            CN_OK);
    } else if (kind == 32) {
        CHECK_EQUAL(cn_world_set_gravity(run->world, 0, random_float(&run->random, -15, -5), 0), CN_OK);
    } else if (kind == 33) {
        REQUIRE(cn_body_set_transform(run->world, 1, &(Position){0.01 * place, -1, 0}, NULL) == CN_OK);
    } else if (kind >= 115) {
        call_on_joint(run);
    } else if (kind >= 100) {
        create_joint(run, run->live[place]);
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

static void check_joints(Run* run) {
    for (cn_JointId id = 1; id <= run->last_joint; id++) {
        cn_JointState state;
        bool live = cn_joint_state(run->world, id, &state) == CN_OK;
        REQUIRE(live == (run->joined[id][0] != 0));
        if (!live) continue;
        CHECK(state.a == run->joined[id][0] && state.b == run->joined[id][1]);
        CHECK(vec3_within(state.force, CN_MAX_LOAD) && vec3_within(state.torque, CN_MAX_LOAD));
        double measures[2];
        REQUIRE(cn_joint_measure(run->world, id, id % CN_AXIS_COUNT, measures) == CN_OK);
        CHECK(isfinite(measures[0]) && isfinite(measures[1]));
        run->trace = hash_number(hash_number(run->trace, state.force.y), (float)measures[0]);
    }
}

static void check_broken(Run* run) {
    uint32_t count;
    const cn_JointId* broken = cn_world_broken(run->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        cn_JointState state;
        cn_JointOptions options;
        CHECK(cn_joint_state(run->world, broken[i], &state) == CN_OK && state.broken);
        CHECK(cn_joint_options(run->world, broken[i], &options) == CN_OK && !options.enabled);
        run->trace = hash_word(run->trace, broken[i]);
    }
    run->breaks += (int32_t)count;
}

// A body touches all that the events have said it does.
static void check_touching(Run* run, cn_BodyId id) {
    const cn_Touch* touches = NULL;
    uint32_t count = 0;
    REQUIRE(cn_body_touching(run->world, id, &touches, &count) == CN_OK);
    bool listed[MAX_IDS + 1] = {false};
    for (uint32_t i = 0; i < count; i++) {
        const cn_ContactEvent* contact = &touches[i].contact;
        REQUIRE(contact->a < contact->b && contact->b <= run->last_id && (contact->a == id || contact->b == id));
        listed[contact->a + contact->b - id] = true;
        CHECK(touches[i].point_count <= 4 && (touches[i].point_count == 0) == contact->sensor);
        CHECK_NEAR(vec3_length(contact->normal), 1, 1e-4);
        run->trace = hash_number(hash_word(run->trace, contact->a + contact->b), contact->impulse);
    }
    for (int32_t i = 0; i < run->live_count; i++) {
        cn_BodyId other = run->live[i];
        bool told = other < id ? run->touching[other][id] : run->touching[id][other];
        if (told) CHECK(listed[other]);
    }
}

static void pre_solve(Run* run) {
    uint32_t count = 0;
    cn_PreSolveContact* contacts = cn_world_pre_solve_contacts(run->world, &count);
    CHECK(count > 0);
    uint64_t previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        cn_PreSolveContact* contact = &contacts[i];
        uint64_t pair = (uint64_t)contact->a << 32 | contact->b;
        CHECK(contact->a < contact->b && pair >= previous && contact->enabled);
        CHECK_NEAR(vec3_length(contact->normal), 1, 1e-4);
        previous = pair;
        run->trace = hash_number(hash_word(run->trace, pair), contact->separation);
        contact->enabled = contact->a == 1 || random_chance(&run->random, 0.8);
        // Some of these are out of range.
        contact->friction = random_float(&run->random, -0.2, 1);
        contact->restitution = random_float(&run->random, -1, 1.2);
        contact->surface_velocity = random_vector(&run->random, random_below(&run->random, 2));
    }
    CHECK_EQUAL(cn_body_destroy(run->world, 1), CN_WORLD_LOCKED);
    CHECK_EQUAL(cn_world_step(run->world, 1, 1), CN_WORLD_LOCKED);
    CHECK_EQUAL(cn_joint_destroy(run->world, 1), CN_WORLD_LOCKED);
    run->pauses++;
}

static void step(Run* run) {
    cn_BodyState before[MAX_IDS];
    for (int32_t i = 0; i < run->live_count; i++) before[i] = *cn_body_state(run->world, run->live[i]);
    float dt = random_chance(&run->random, 0.9) ? 1.0F / 60 : random_float(&run->random, 0.001, 0.05);
    cn_Result result = cn_world_step(run->world, dt, random_chance(&run->random, 0.9) ? 1 : 3);
    for (; result == CN_PRE_SOLVE; result = cn_world_resume(run->world)) pre_solve(run);
    REQUIRE(result == CN_OK);
    follow_events(run);
    for (int32_t i = 0; i < run->live_count; i += 5) check_touching(run, run->live[i]);
    check_bodies(run, before);
    check_joints(run);
    check_broken(run);
    run->trace = hash_word(run->trace, scene_hash(run->world));
}

static void ask_for_pre_solve(cn_World* world, cn_BodyId id) {
    cn_BodyOptions options;
    REQUIRE(cn_body_options(world, id, &options) == CN_OK);
    options.pre_solve = true;
    REQUIRE(cn_body_set_options(world, id, &options) == CN_OK);
}

static uint64_t play(uint64_t seed, uint32_t threads, bool optimizing) {
    Run* run = test_allocate(1, sizeof *run);
    run->random.state = seed;
    run->world = scene_world_with(scene_solver(seed), threads);
    run->last_id = scene_add_ground(run->world);
    shape_set_make(&run->random, run->shapes);
    // Crowded worlds give the threads work; sparse ones fall asleep.
    for (int32_t i = 0; i < (seed % 2 ? FIRST_BODIES : FIRST_BODIES / 10); i++) create_body(run);
    for (int32_t i = 0; i < run->live_count; i += 3) create_joint(run, run->live[i]);
    // Among so few bodies, chance alone may leave none that pauses a step.
    for (int32_t i = 0; i < run->live_count && seed % 2 == 0; i += 4) ask_for_pre_solve(run->world, run->live[i]);

    for (int32_t round = 0; round < ROUNDS; round++) {
        describe_case("seed %d, %u threads, round %d", (int)seed, threads, round);
        for (int32_t calls = random_below(&run->random, 12); calls > 0; calls--) make_call(run);
        if (optimizing && round % 7 == 0) cn_world_optimize(run->world);
        for (int32_t steps = seed % 2 == 0 && round % 30 == 29 ? 120 : 1; steps > 0; steps--) step(run);
    }
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(run->shapes[i]);
    while (run->live_count > 0) destroy_body(run, random_below(&run->random, run->live_count));
    step(run);
    CHECK(run->events_seen > 0 && run->pauses > 0 && run->breaks > 0);
    CHECK_EQUAL(run->touching_count, 0);
    cn_Stats stats;
    cn_world_stats(run->world, &stats);
    CHECK_EQUAL(stats.bodies, 1);
    CHECK_EQUAL(stats.pairs + stats.contacts + stats.islands + stats.joints, 0);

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
