// Any sequence of calls, with any arguments, while memory may run out. A refusal changes nothing, bodies stay finite, a
// restore gives the hash that was saved, and a recording of it all plays back to the bit.
#include "awkward.h"
#include "support/harness.h"
#include "support/random_fields.h"
#include "support/random_things.h"
#include "support/scene.h"
#include "targets.h"
#include "trials.h"
#include "wild_arguments.h"
#include "wild_calls.h"

#define STARTS 6 // The first has deformables, and the second has particles.
#define MOST_CALLS 120
#define MOST_SUB_STEPS 8 // More would only take longer.

static const cn_LoadOptions LOAD = {.threads = 1, .exact = true};

typedef struct Start {
    cn_Shape* shapes[SET_SIZE];
    cn_Buffer busy_file;
} Start;

typedef struct Run {
    Random* random;
    cn_World* world;
    cn_Shape* shapes[SET_SIZE];
    cn_Buffer state;
    uint64_t saved_hash;
    cn_Thing thing; // The last whose state was saved.
    cn_Buffer thing_state;
    bool lacked_memory;
    int32_t refusals;
} Run;

static const Start* start_at(int32_t number) {
    static Start starts[STARTS];
    Start* start = &starts[number];
    if (start->busy_file.size > 0) return start;
    Random random = {.state = (uint64_t)number};
    shape_set_make(&random, start->shapes);
    if (number == STARTS - 1) shape_set_add_field(&random, start->shapes);
    cn_World* world = (number == 0   ? draped_world
                       : number == 1 ? flooded_world
                                     : busy_world)(&random, start->shapes, scene_solver((uint64_t)number));
    REQUIRE(cn_world_serialize(world, &start->busy_file) == CN_OK);
    cn_world_destroy(world);
    return start;
}

// A busy world, or else bare ground under any settings.
static cn_World* first_world(Random* random, const Start* start) {
    cn_World* world = NULL;
    cn_WorldDef def;
    if (random_chance(random, 0.75)) {
        cn_world_defaults(random_chance(random, 0.2) ? (float)random_scale(random, 1e-3, 1e3) : 1, &def);
        def.solver = (uint32_t)random_below(random, CN_SOLVER_AUTO + 1);
        def.sub_steps = (uint32_t)random_below(random, MOST_SUB_STEPS + 1);
        spoil(random, &def, offsetof(cn_WorldDef, sub_steps));
        if (cn_world_create(&def, &world) == CN_OK) scene_add_ground(world);
    }
    if (world == NULL)
        REQUIRE(cn_world_deserialize(start->busy_file.data, start->busy_file.size, &LOAD, &world) == CN_OK);
    return world;
}

static void maybe_fail_an_allocation(Run* run) {
    fail_allocation_after(random_chance(run->random, 0.05) ? random_below(run->random, 4) : -1);
}

// Only a call that lacked memory may say so.
static void check_memory_report(Run* run, cn_Result result) {
    bool failed = stop_failing_allocations();
    CHECK(failed || result != CN_OUT_OF_MEMORY);
    run->lacked_memory |= failed;
}

static void edit(Run* run) {
    uint64_t hash = scene_hash(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = (random_chance(run->random, 0.5) ? wild_edit : busy_edit)(run->random, run->world, run->shapes);
    check_memory_report(run, result);
    if (result != CN_OK) CHECK(scene_hash(run->world) == hash);
    run->refusals += result != CN_OK;
}

static void query(Run* run) {
    (random_chance(run->random, 0.8) ? wild_query : busy_query)(run->random, run->world, run->shapes);
}

// For a world that is locked, and so can only be read.
static void edit_in_vain(Run* run) {
    uint64_t hash = scene_hash(run->world);
    edit(run);
    query(run);
    CHECK(scene_hash(run->world) == hash);
}

static void save(Run* run) {
    if (random_chance(run->random, 0.3)) cn_world_forget_saves(run->world);
    REQUIRE(cn_world_save(run->world, &run->state) == CN_OK);
    run->saved_hash = scene_hash(run->world);
}

static void restore(Run* run) {
    cn_RestorePlan plan;
    uint32_t bodies = cn_world_bodies(run->world, NULL, 0);
    cn_Result result = cn_world_plan_restore(run->world, run->state.data, run->state.size, &plan);
    if (!check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__)) return;
    if (random_chance(run->random, 0.2)) edit_in_vain(run);
    CHECK_EQUAL(cn_world_finish_restore(run->world, run->state.data, run->state.size), CN_OK);
    CHECK_EQUAL(cn_world_bodies(run->world, NULL, 0), bodies - plan.leaving_bodies.count + plan.arriving_bodies.count);
    CHECK(scene_hash(run->world) == run->saved_hash);
}

static void meddle_in_pause(Run* run) {
    edit_in_vain(run);
    uint32_t count;
    cn_PreSolveContact* contacts = cn_world_pre_solve_contacts(run->world, &count);
    cn_PreSolveContact* contact = &contacts[random_below(run->random, (int32_t)count)];
    contact->enabled = random_chance(run->random, 0.8);
    spoil(run->random, &contact->surface_velocity,
          offsetof(cn_PreSolveContact, enabled) - offsetof(cn_PreSolveContact, surface_velocity));
}

// Only loads and commands to participants are taken now.
static void participate(Run* run) {
    while (random_chance(run->random, 0.6)) {
        uint64_t hash = scene_hash(run->world);
        if (wild_load(run->random, run->world) != CN_OK) CHECK(scene_hash(run->world) == hash);
    }
    if (random_chance(run->random, 0.2)) edit(run);
    if (random_chance(run->random, 0.1)) query(run);
}

static cn_Result serve_pauses(Run* run, cn_Result result) {
    check_memory_report(run, result);
    while (result == CN_PRE_SOLVE || result == CN_PARTICIPATE) {
        (result == CN_PRE_SOLVE ? meddle_in_pause : participate)(run);
        maybe_fail_an_allocation(run);
        result = cn_world_resume(run->world);
        check_memory_report(run, result);
    }
    return result;
}

static float draw_dt(Random* random) {
    return random_chance(random, 0.8) ? 1.0F / 60 : wild_float(random, (float)random_scale(random, 1e-4, 2));
}

static uint32_t draw_collision_steps(Random* random) {
    return random_chance(random, 0.9) ? 1 : (uint32_t)random_below(random, 4);
}

static void step(Run* run) {
    float dt = draw_dt(run->random);
    uint32_t collision_steps = draw_collision_steps(run->random);
    uint64_t hash = scene_hash(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = serve_pauses(run, cn_world_step(run->world, dt, collision_steps));
    if (result == CN_OUT_OF_MEMORY) {
        CHECK_EQUAL(cn_world_step(run->world, 1, 1), CN_WORLD_FAILED);
        wild_query(run->random, run->world, run->shapes);
        CHECK_EQUAL(cn_world_restore(run->world, run->state.data, run->state.size), CN_OK);
        CHECK(scene_hash(run->world) == run->saved_hash);
    } else if (result != CN_OK) {
        CHECK(result == CN_INVALID_ARGUMENT && scene_hash(run->world) == hash);
    }
    check_bodies_are_finite(run->world);
    check_step_reports(run->world);
}

static void step_only(Run* run) {
    cn_Thing things[MOST_THINGS];
    int32_t count = random_below(run->random, MOST_THINGS + 1);
    for (int32_t i = 0; i < count; i++) things[i] = wild_thing(run->random, run->world);
    float dt = draw_dt(run->random);
    uint32_t collision_steps = draw_collision_steps(run->random);
    uint64_t hash = scene_hash(run->world);
    double tick = cn_world_tick(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = cn_world_step_only(run->world, things, (uint32_t)count, dt, collision_steps);
    CHECK(result != CN_PARTICIPATE);
    if (serve_pauses(run, result) != CN_OK) CHECK(scene_hash(run->world) == hash);
    CHECK(cn_world_tick(run->world) == tick && cn_world_step(run->world, 0, 1) == CN_OK);
    check_bodies_are_finite(run->world);
}

static void save_thing(Run* run) {
    run->thing = wild_thing(run->random, run->world);
    uint64_t hash = scene_hash(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = cn_thing_save(run->world, &run->thing, random_chance(run->random, 0.7), &run->thing_state);
    check_memory_report(run, result);
    CHECK(scene_hash(run->world) == hash);
    if (result != CN_OK) cn_buffer_free(&run->thing_state);
}

// The world may have changed in any way since, but the engine's own bytes are never corrupt.
static void restore_thing(Run* run) {
    if (run->thing_state.size == 0) save_thing(run);
    cn_Thing thing = random_chance(run->random, 0.7) ? run->thing : wild_thing(run->random, run->world);
    uint64_t hash = scene_hash(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = cn_thing_restore(run->world, &thing, run->thing_state.data, run->thing_state.size);
    check_memory_report(run, result);
    check_true(result != CN_DATA_CORRUPT, cn_data_fault(), __FILE__, __LINE__);
    if (result != CN_OK) CHECK(scene_hash(run->world) == hash);
}

// Goes on in a world that is read from a file, to see that it keeps step with this one.
static void step_beside_a_copy(Run* run) {
    cn_Buffer file = {0};
    cn_World* copy = NULL;
    REQUIRE(cn_world_serialize(run->world, &file) == CN_OK);
    cn_Result result = cn_world_deserialize(file.data, file.size, &LOAD, &copy);
    cn_buffer_free(&file);
    if (!check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__)) return;
    // The copy's slots and trees are others, which must not show in what these calls do.
    while (random_chance(run->random, 0.7)) {
        cn_Result (*call)(Random*, cn_World*) = random_chance(run->random, 0.5) ? random_step_only : random_transfer;
        Random same = *run->random;
        CHECK_EQUAL(call(&same, copy), call(run->random, run->world));
    }
    busy_step(run->world);
    busy_step(copy);
    CHECK(scene_hash(copy) == scene_hash(run->world));
    cn_world_destroy(copy);
}

static void reshape(Run* run) {
    wild_shape(run->random, run->shapes);
}

static void make_call(Run* run) {
    static void (*const RARE[])(Run*) = {query, query, query, reshape, reshape, save, restore, step_beside_a_copy};
    int32_t kind = random_below(run->random, 60);
    if (kind < COUNT_OF(RARE)) {
        RARE[kind](run);
    } else if (kind < 18) {
        step(run);
    } else if (kind == 18) {
        cn_world_optimize(run->world);
    } else if (kind < 24) {
        step_only(run);
    } else if (kind < 29) {
        (kind < 26 ? save_thing : restore_thing)(run);
    } else {
        edit(run);
    }
}

static void check_recording(const Run* run, cn_Recording* recording) {
    cn_Buffer file = {0};
    cn_Replay* replay = NULL;
    cn_World* world = NULL;
    cn_Result result = cn_recording_finish(recording, &file);
    CHECK(result == CN_OK || (result == CN_OUT_OF_MEMORY && run->lacked_memory));
    if (result == CN_OK) {
        result = cn_replay_open(file.data, file.size, &LOAD, &replay, &world);
        check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__);
    }
    if (result == CN_OK) {
        cn_ReplayStatus status;
        int32_t mismatch = 0;
        CHECK(cn_replay_verify(replay, &mismatch) == CN_OK && mismatch == -1);
        cn_replay_status(replay, &status);
        CHECK(cn_replay_aim(replay, status.length) == CN_OK && cn_replay_play(replay, NULL) == CN_OK);
        cn_replay_status(replay, &status);
        CHECK_EQUAL(status.mismatch, -1);
        CHECK(scene_hash(world) == scene_hash(run->world));
        cn_replay_destroy(replay);
        cn_world_destroy(world);
    }
    cn_buffer_free(&file);
}

bool fuzz_calls(Random* random) {
    int32_t calls = 1 + random_below(random, MOST_CALLS);
    const Start* start = start_at(random_below(random, STARTS));
    Run run = {.random = random, .world = first_world(random, start)};
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_retain(run.shapes[i] = start->shapes[i]);
    cn_Recording* recording = NULL;
    if (random_chance(random, 0.4)) REQUIRE(cn_world_record(run.world, random_below(random, 3), &recording) == CN_OK);
    save(&run);
    for (int32_t call = 0; call < calls && !checks_have_failed(); call++) {
        describe_case("call %d of %d", call, calls);
        make_call(&run);
    }
    step(&run);
    save(&run);
    restore(&run);
    if (recording != NULL) check_recording(&run, recording);
    cn_buffer_free(&run.state);
    cn_buffer_free(&run.thing_state);
    cn_world_destroy(run.world);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(run.shapes[i]);
    return run.refusals <= calls / 8;
}
