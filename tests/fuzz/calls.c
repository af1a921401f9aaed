// Any sequence of calls, with any arguments, while memory may run out. A refusal changes nothing, bodies stay finite, a
// restore gives the hash that was saved, and a recording of it all plays back to the bit.
#include "awkward.h"
#include "support/harness.h"
#include "support/scene.h"
#include "targets.h"
#include "trials.h"
#include "wild_arguments.h"
#include "wild_calls.h"

#define STARTS 4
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
    bool lacked_memory;
    int32_t refusals;
} Run;

static const Start* start_at(int32_t number) {
    static Start starts[STARTS];
    Start* start = &starts[number];
    if (start->busy_file.size > 0) return start;
    Random random = {.state = (uint64_t)number};
    shape_set_make(&random, start->shapes);
    cn_World* world = busy_world(&random, start->shapes, scene_solver((uint64_t)number));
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

static void step(Run* run) {
    float dt = random_chance(run->random, 0.8) ? 1.0F / 60
                                               : wild_float(run->random, (float)random_scale(run->random, 1e-4, 2));
    uint32_t collision_steps = random_chance(run->random, 0.9) ? 1 : (uint32_t)random_below(run->random, 4);
    uint64_t hash = scene_hash(run->world);
    maybe_fail_an_allocation(run);
    cn_Result result = cn_world_step(run->world, dt, collision_steps);
    check_memory_report(run, result);
    for (; result == CN_PRE_SOLVE; result = cn_world_resume(run->world)) meddle_in_pause(run);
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

// Goes on in a world that is read from a file, to see that it keeps step with this one.
static void step_beside_a_copy(Run* run) {
    cn_Buffer file = {0};
    cn_World* copy = NULL;
    REQUIRE(cn_world_serialize(run->world, &file) == CN_OK);
    cn_Result result = cn_world_deserialize(file.data, file.size, &LOAD, &copy);
    cn_buffer_free(&file);
    if (!check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__)) return;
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
    int32_t kind = random_below(run->random, 50);
    if (kind < COUNT_OF(RARE)) {
        RARE[kind](run);
    } else if (kind < 18) {
        step(run);
    } else if (kind == 18) {
        cn_world_optimize(run->world);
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
    if (random_chance(random, 0.3)) REQUIRE(cn_world_record(run.world, 0, &recording) == CN_OK);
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
    cn_world_destroy(run.world);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(run.shapes[i]);
    return run.refusals <= calls / 8;
}
