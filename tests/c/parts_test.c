// Game parts of every kind through the C API, with the engine's validators on.
#include <math.h>

#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random_parts.h"
#include "support/scene.h"

#define FORGERIES 600

TEST(bad_defs_and_commands_change_nothing) {
    cn_World* world = scene_world(1);
    cn_BodyId body = scene_add_cube(world, 0, 1);
    struct {
        cn_ForceDef def;
        cn_BodyId ids[2];
    } force = {.ids = {body, body}};
    cn_force_defaults(world, CN_FORCE_TYPE_WIND, &force.def);
    cn_PartId id = 0;
    REQUIRE(cn_part_create(world, CN_PART_FORCE, &force, sizeof force.def, &id) == CN_OK);
    uint64_t hash = scene_hash(world);

    for (uint32_t kind = 0; kind <= CN_PART_KIND_COUNT; kind++) {
        CHECK_EQUAL(cn_part_create(world, kind, NULL, 0, &id), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_part_create(world, kind, &force, 7, &id), CN_INVALID_ARGUMENT);
    }
    // Any word of a def, as a NaN. The low word of a double cannot make one.
    for (size_t at = offsetof(cn_ForceDef, position) + 4; at < sizeof force.def; at += at < 20 ? 8 : 4) {
        cn_ForceDef def = force.def;
        memset((char*)&def + at, 0xff, 4);
        if (at != offsetof(cn_ForceDef, mask) && at != offsetof(cn_ForceDef, wave_time))
            CHECK_EQUAL(cn_part_command(world, id, CN_FORCE_COMMAND_SET, &def, sizeof def), CN_INVALID_ARGUMENT);
    }
    CHECK_EQUAL(cn_part_command(world, id, 1, &force, sizeof force.def), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_part_command(world, id + 1, 0, NULL, 0), CN_UNKNOWN_PART);
    CHECK_EQUAL(cn_part_set_tag(world, id, INFINITY), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_part_create(world, CN_PART_FORCE, &force, sizeof force.def + 4, &id), CN_INVALID_ARGUMENT);
    force.def.listed = true;
    CHECK_EQUAL(cn_part_create(world, CN_PART_FORCE, &force, sizeof force, &id), CN_INVALID_ARGUMENT);
    force.ids[1]++;
    CHECK_EQUAL(cn_part_create(world, CN_PART_FORCE, &force, sizeof force, &id), CN_UNKNOWN_BODY);
    CHECK(scene_hash(world) == hash);
    CHECK_EQUAL(cn_world_parts(world, NULL, 0), 1);
    cn_world_destroy(world);
}

// Changes some words of a part's data, other than its ids and counts. Half of them are among the first, and half among
// the last, where the particles are.
static void forge_words(Random* random, const cn_PartInfo* info) {
    static const float VALUES[] = {0, 1e-30F, 1e-6F, 0.3F, -0.3F, 40, 1e4F, -1e4F, 1e9F, -1e9F, 1e30F, NAN};
    int32_t words = (int32_t)info->data_size / 4 - 2;
    for (int32_t left = 1 + random_below(random, 3); left > 0; left--) {
        int32_t at = random_below(random, words < 24 ? words : 24);
        if (random_chance(random, 0.5)) at = words - 1 - random_below(random, words < 120 ? words : 120);
        ((float*)info->data)[2 + at] = VALUES[random_below(random, COUNT_OF(VALUES))];
    }
}

TEST(forged_particles_emitters_and_drains_are_refused_or_safe_to_step) {
    Random random = {.state = 1};
    cn_Shape* shapes[SET_SIZE];
    shape_set_make(&random, shapes);
    cn_World* world = flooded_world(&random, shapes, CN_SOLVER_AUTO);
    cn_Buffer sound = {0};
    cn_Buffer forged = {0};
    REQUIRE(cn_world_save(world, &sound) == CN_OK);
    int32_t accepted = 0;
    for (int32_t trial = 0; trial < FORGERIES; trial++) {
        describe_case("trial %d", trial);
        random.state = (uint64_t)trial;
        cn_PartInfo info;
        REQUIRE(cn_part_info(world, 1 + (cn_PartId)trial % 6, &info) == CN_OK);
        forge_words(&random, &info);
        REQUIRE(cn_world_save(world, &forged) == CN_OK);
        cn_Result result = cn_world_restore(world, forged.data, forged.size);
        CHECK(result == CN_OK || result == CN_DATA_CORRUPT);
        accepted += result == CN_OK;
        for (int32_t i = 0; result == CN_OK && i < 2; i++) {
            busy_step(world);
            // What a step leaves must pass the checks too, which no NaN does.
            CHECK(cn_world_save(world, &forged) == CN_OK && cn_world_restore(world, forged.data, forged.size) == CN_OK);
        }
        REQUIRE(cn_world_restore(world, sound.data, sound.size) == CN_OK);
    }
    CHECK(accepted > FORGERIES / 10 && accepted < FORGERIES);
    cn_buffer_free(&sound);
    cn_buffer_free(&forged);
    cn_world_destroy(world);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
}

// The hash after a part of each kind has been made, saved, destroyed and restored, or zero if a step failed.
static uint64_t live_through(int32_t allowed) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    for (int32_t i = 0; i < CN_PART_KIND_COUNT; i++) scene_add_cube(world, 4 * i, 1);
    fail_allocation_after(allowed);
    for (uint32_t kind = 0; kind < CN_PART_KIND_COUNT; kind++)
        RETRY(random_part(&(Random){.state = kind}, world, kind, 2 + kind, 0));
    cn_Buffer state = {0};
    RETRY(cn_world_save(world, &state));
    // A state only names the rest meshes of deformables, so they are lent to the restore.
    cn_Shape* meshes[CN_PART_PIN - CN_PART_ROPE];
    for (uint32_t kind = CN_PART_ROPE; kind < CN_PART_PIN; kind++) {
        cn_PartInfo info;
        REQUIRE(cn_part_info(world, 1 + kind, &info) == CN_OK);
        cn_shape_retain(meshes[kind - CN_PART_ROPE] = cn_body_shape(world, info.first_body));
    }
    for (cn_PartId id = CN_PART_KIND_COUNT; id >= 1; id--) CHECK_EQUAL(cn_part_destroy(world, id), CN_OK);
    CHECK_EQUAL(cn_world_bodies(world, NULL, 0) + cn_world_joints(world, NULL, 0), 1 + CN_PART_KIND_COUNT);
    cn_world_forget_saves(world);
    for (int32_t i = 0; i < CN_PART_PIN - CN_PART_ROPE; i++) {
        RETRY(cn_world_keep_shape(world, meshes[i]));
        cn_shape_release(meshes[i]);
    }
    RETRY(cn_world_restore(world, state.data, state.size));
    uint64_t hash = scene_finish_step(world, cn_world_step(world, 1.0F / 60, 2)) == CN_OK ? scene_hash(world) : 0;
    cn_buffer_free(&state);
    cn_world_destroy(world);
    return hash;
}

TEST(running_out_of_memory_leaves_no_trace) {
    uint64_t expected = live_through(INT32_MAX);
    for (int32_t allowed = 0;; allowed++) {
        describe_case("allocation %d", allowed);
        uint64_t hash = live_through(allowed);
        if (!stop_failing_allocations()) break;
        CHECK(hash == expected || hash == 0);
    }
}

TEST(random_calls_on_parts_are_recorded) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Random random = {.state = seed};
        cn_Shape* shapes[SET_SIZE];
        shape_set_make(&random, shapes);
        cn_World* world = busy_world(&random, shapes, scene_solver(seed));
        cn_Recording* recording = NULL;
        REQUIRE(cn_world_record(world, 10, &recording) == CN_OK);
        for (int32_t tick = 0; tick < 40; tick++) {
            for (cn_PartId id = 1; id <= 10; id += 1 + (cn_PartId)random_below(&random, 5))
                random_part_change(&random, world, id);
            for (int32_t i = 0; i < 3; i++) busy_edit(&random, world, shapes);
            busy_step(world);
        }
        cn_Buffer file = {0};
        REQUIRE(cn_recording_finish(recording, &file) == CN_OK);
        cn_world_destroy(world);

        cn_Replay* replay = NULL;
        int32_t mismatch = 0;
        REQUIRE(cn_replay_open(file.data, file.size, &(cn_LoadOptions){.threads = 2}, &replay, &world) == CN_OK);
        CHECK_EQUAL(cn_replay_verify(replay, &mismatch), CN_OK);
        CHECK_EQUAL(mismatch, -1);
        cn_replay_destroy(replay);
        cn_world_destroy(world);
        cn_buffer_free(&file);
        for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
    }
}
