// Recordings when memory runs out, and when their calls have been changed. The sanitizers and the world's validator see
// whatever either leaves behind.
#include <stdlib.h>

#include "record/calls.h"
#include "support/harness.h"
#include "support/random.h"
#include "support/scene.h"

#define STEPS 12

static const cn_LoadOptions OPTIONS = {.limits = {.bodies = 50, .sub_steps = 16}, .threads = 1};

static cn_Result add_pair(cn_World* world, cn_Shape* shape, double x) {
    cn_BodyId ids[2];
    cn_Result result = CN_OK;
    for (int32_t i = 0; i < 2 && result == CN_OK; i++) {
        cn_BodyDef def = scene_body_at(world, x, 0.5 + i, 0);
        def.options.pre_solve = def.options.events = true;
        result = cn_body_create(world, shape, &def, &ids[i]);
    }
    cn_JointDef def;
    if (result == CN_OK) result = cn_joint_defaults(world, CN_JOINT_HINGE, ids[0], ids[1], &def);
    def.axes = &(cn_AxisDef){.axis = CN_AXIS_ANGLE_X, .min = -1, .max = 1};
    def.axis_count = 1;
    return result == CN_OK ? cn_joint_create(world, &def, &(cn_JointId){0}) : result;
}

static cn_Result step(cn_World* world) {
    cn_Result result = cn_world_step(world, 1.0F / 60, 1);
    for (uint32_t count; result == CN_PRE_SOLVE; result = cn_world_resume(world))
        cn_world_pre_solve_contacts(world, &count)->surface_velocity.x = 1;
    return result;
}

// Stops at the first call that fails.
static void play_scene(cn_World* world, cn_Shape* shape) {
    cn_Buffer state = {0};
    cn_Result result = CN_OK;
    for (int32_t tick = 0; tick < STEPS && result == CN_OK; tick++) {
        if (tick % 4 == 0) result = add_pair(world, shape, tick);
        if (tick == 2) result = cn_world_save(world, &state);
        if (tick == 5) result = cn_body_destroy(world, 2);
        if (tick == 7) result = cn_world_restore(world, state.data, state.size);
        if (result == CN_OK) result = cn_body_apply_impulse(world, 3, 9, 0, 0, &(cn_Position){0, 1, 0});
        if (result == CN_OK) result = step(world);
    }
    cn_buffer_free(&state);
}

// Gives the final hash, or zero if there is no file.
static uint64_t record(cn_Buffer* file, int32_t allocations) {
    cn_Shape* shape;
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &shape) == CN_OK);
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    fail_allocation_after(allocations);
    cn_Recording* recording;
    cn_Result result = cn_world_record(world, 5, &recording);
    if (result == CN_OK) {
        play_scene(world, shape);
        result = cn_recording_finish(recording, file);
    }
    CHECK(result == CN_OK || result == CN_OUT_OF_MEMORY);
    uint64_t hash = result == CN_OK ? scene_hash(world) : 0;
    cn_world_destroy(world);
    cn_shape_release(shape);
    return hash;
}

// Verifies, seeks to the end, back and to the end again.
static cn_Result play(const cn_Buffer* file, int32_t* mismatch, uint64_t* hash) {
    cn_Replay* replay;
    cn_World* world;
    cn_Result result = cn_replay_open(file->data, file->size, &OPTIONS, &replay, &world);
    if (result != CN_OK) return result;
    cn_ReplayStatus status;
    cn_replay_status(replay, &status);
    const uint32_t ticks[] = {status.length, status.length / 3, status.length};
    for (int32_t i = 0; i < COUNT_OF(ticks); i++) {
        CHECK_EQUAL(cn_replay_aim(replay, ticks[i]), CN_OK);
        result = cn_replay_play(replay, NULL);
        if (i == 1 && cn_replay_verify(replay, mismatch) != CN_OK) *mismatch = INT32_MIN;
    }
    *hash = scene_hash(world);
    cn_replay_destroy(replay);
    cn_world_destroy(world);
    return result;
}

TEST(a_recording_that_lacked_memory_says_so_or_is_whole) {
    int32_t refused = 0;
    bool failed = true;
    for (int32_t allowed = 0; failed; allowed++) {
        describe_case("allocation %d", allowed);
        cn_Buffer file = {0};
        uint64_t expected = record(&file, allowed);
        failed = stop_failing_allocations();
        refused += expected == 0;
        int32_t mismatch = 0;
        uint64_t hash = 0;
        if (expected != 0) CHECK(play(&file, &mismatch, &hash) == CN_OK && mismatch == -1 && hash == expected);
        cn_buffer_free(&file);
    }
    CHECK(refused > 0);
}

TEST(a_replay_that_lacked_memory_finds_no_mismatch_and_recovers) {
    cn_Buffer file = {0};
    uint64_t expected = record(&file, INT32_MAX);
    bool failed = true;
    for (int32_t allowed = 0; failed; allowed++) {
        describe_case("allocation %d", allowed);
        int32_t mismatch = -1;
        uint64_t hash = 0;
        fail_allocation_after(allowed);
        cn_Result result = play(&file, &mismatch, &hash);
        failed = stop_failing_allocations();
        CHECK(mismatch < 0 && (result == CN_OK ? hash == expected : failed && result == CN_OUT_OF_MEMORY));
    }
    cn_buffer_free(&file);
}

// Any byte of a call but those of a state, which has a checksum of its own.
static void change_a_call(cn_Buffer* file, Random* random) {
    Container container = container_reopen(file->data, file->size);
    Section calls = container_section(&container, CALLS_TAG);
    Reader reader;
    const uint8_t* start;
    Call call;
    do {
        for (reader = reader_of(calls);
             start = reader.next, call_read(&reader, &container.sizes, &call) && random_chance(random, 0.97);)
            continue;
    } while (reader.overrun);
    bool has_state = call.kind == CALL_KEY_FRAME || call.kind == CALL_RESTORE;
    int32_t at = random_below(random, (int32_t)((has_state ? call.bytes : reader.next) - start));
    file->data[start - file->data + at] ^= (uint8_t)(1 + random_below(random, 255));
    container_seal(file->data, file->size);
}

TEST(changed_calls_are_refused_or_played) {
    cn_Buffer file = {0};
    uint64_t expected = record(&file, INT32_MAX);
    stop_failing_allocations();
    REQUIRE(file.data != NULL);
    cn_Buffer copy = {test_allocate(file.size, 1), file.size, file.size};
    Random random = {.state = 1};
    int32_t refused = 0;
    int32_t noticed = 0;
    for (int32_t round = 0; round < 1000; round++) {
        describe_case("round %d", round);
        memcpy(copy.data, file.data, file.size);
        change_a_call(&copy, &random);
        int32_t mismatch = INT32_MIN;
        uint64_t hash = 0;
        cn_Result result = play(&copy, &mismatch, &hash);
        if (mismatch == -1) CHECK(result == CN_OK && hash == expected);
        refused += mismatch == INT32_MIN;
        noticed += mismatch >= 0;
    }
    CHECK(refused > 50 && noticed > 50);
    free(copy.data);
    cn_buffer_free(&file);
}
