// Gives every reader of saved data damaged bytes with a right checksum, and uses whatever loads.
//
// CAIRN_FUZZ_CASES sets how many cases each test runs. CAIRN_FUZZ_FIRST sets the number of the first, and has each one
// printed before it runs. A case depends only on its number.
#include <stdio.h>
#include <stdlib.h>

#include "shapes/compound.h"
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/mutations.h"
#include "support/scene.h"
#include "world/validate.h"

#define USUAL_CASES 200
#define CASES_PER_SCENE 100

// More would only take longer.
static const cn_LoadOptions LOAD = {.limits = {.sub_steps = 16, .ticks = 100}, .threads = 1};

typedef struct Scene {
    cn_Shape* shapes[SET_SIZE];
    cn_World* world;
    cn_Buffer data; // What is damaged.
} Scene;

typedef struct Target {
    void (*write)(Random* random, Scene* scene);
    cn_Result (*read)(Random* random, Scene* scene, const Mutant* mutant);
} Target;

static int32_t setting(const char* name, int32_t usual) {
    const char* text = getenv(name);
    return text != NULL ? (int32_t)strtol(text, NULL, 10) : usual;
}

static void fuzz(Target target) {
    int32_t first = setting("CAIRN_FUZZ_FIRST", 0);
    int32_t count = setting("CAIRN_FUZZ_CASES", USUAL_CASES);
    int32_t loaded = 0;
    validate_allows_missing_pairs = true;
    for (int32_t number = first; number < first + count;) {
        Random random = {(uint64_t)(number / CASES_PER_SCENE)};
        Scene scene = {0};
        shape_set_make(&random, scene.shapes);
        scene.world =
            busy_world(&random, scene.shapes, number / CASES_PER_SCENE % 2 ? CN_SOLVER_COUPLED : CN_SOLVER_SOFT);
        target.write(&random, &scene);
        do {
            random.state = hash_word(HASH_SEED, (uint64_t)number);
            Mutant mutant = mutant_of(&random, &scene.data);
            describe_case("case %d: %s", number, mutant.changes);
            if (first > 0) (void)fprintf(stderr, "case %d: %s\n", number, mutant.changes);
            cn_Result result = target.read(&random, &scene, &mutant);
            CHECK(result == CN_OK || (result >= CN_NOT_SAVED_DATA && *cn_data_fault() != 0));
            loaded += result == CN_OK;
            free(mutant.bytes);
        } while (++number % CASES_PER_SCENE != 0 && number < first + count);
        cn_buffer_free(&scene.data);
        cn_world_destroy(scene.world);
        for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(scene.shapes[i]);
    }
    // Both the checks and what comes after them must have had work.
    if (count >= USUAL_CASES) CHECK(loaded > count / 20 && loaded < count - count / 20);
}

// Whatever a world has become, it can go back to its own state and on again in the same way.
static void exercise(Random* random, Scene* scene, cn_World* world) {
    for (int32_t round = 0; round < 2; round++) {
        if (random_chance(random, 0.3)) busy_query(random, world, scene->shapes);
        while (random_chance(random, 0.4)) busy_edit(random, world, scene->shapes);
        busy_step(world);
    }
    cn_Buffer state = {0};
    uint64_t hash = scene_hash(world);
    REQUIRE(cn_world_save(world, &state) == CN_OK);
    busy_step(world);
    uint64_t next_hash = scene_hash(world);
    cn_Result result = cn_world_restore(world, state.data, state.size);
    check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__);
    CHECK(scene_hash(world) == hash);
    busy_step(world);
    CHECK(scene_hash(world) == next_hash);
    cn_buffer_free(&state);
}

static void write_shape(Random* random, Scene* scene) {
    cn_ChildDef children[3];
    int32_t kinds = random_chance(random, 0.5) ? SET_SOLIDS : SET_SIZE - SET_SOLIDS;
    for (int32_t i = 0; i < COUNT_OF(children); i++) {
        int32_t index = random_below(random, kinds) + (kinds == SET_SOLIDS ? 0 : SET_SOLIDS);
        children[i] = (cn_ChildDef){.shape = scene->shapes[index], .rotation = QUAT_IDENTITY, .layer = NONE};
    }
    cn_Shape* compound = NULL;
    REQUIRE(cn_shape_compound(children, COUNT_OF(children), &compound) == CN_OK);
    REQUIRE(cn_shape_serialize(random_chance(random, 0.5) ? compound : children->shape, &scene->data) == CN_OK);
    cn_shape_release(compound);
}

static void draw(const cn_Shape* shape) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    float* vertices = test_allocate(vertex_count, 3 * sizeof *vertices);
    uint32_t* indices = test_allocate(triangle_count, 3 * sizeof *indices);
    cn_shape_triangles(shape, vertices, indices);
    bool in_range = true;
    for (uint32_t i = 0; i < 3 * triangle_count; i++) in_range &= indices[i] < vertex_count;
    CHECK(in_range);
    free(vertices);
    free(indices);
}

static cn_Result read_shape(Random* random, Scene* scene, const Mutant* mutant) {
    cn_Shape* shape = NULL;
    cn_Result result = cn_shape_deserialize(mutant->bytes, mutant->size, &shape);
    if (result != CN_OK) return result;
    draw(shape);
    cn_Shape* scaled = NULL;
    if (cn_shape_scaled(shape, 1, -2, 0.5F, &scaled) == CN_OK) cn_shape_release(scaled);
    cn_World* world = scene_world(1);
    for (int32_t i = 0; i < 4; i++) {
        cn_BodyDef def = scene_body_at(world, 0.2 * i, 0.3 * i, 0);
        if (i == 0 && !shape_is_solid(shape)) def.options.motion = CN_STATIC;
        cn_BodyId id;
        cn_Shape* own = i == 0 ? shape : scene->shapes[random_below(random, SET_SOLIDS)];
        CHECK_EQUAL(cn_body_create(world, own, &def, &id), CN_OK);
    }
    cn_shape_release(shape);
    exercise(random, scene, world);
    cn_world_destroy(world);
    return CN_OK;
}

TEST(damaged_shape_files) {
    fuzz((Target){write_shape, read_shape});
}

static void write_world(Random* random, Scene* scene) {
    busy_edit(random, scene->world, scene->shapes);
    REQUIRE(cn_world_serialize(scene->world, &scene->data) == CN_OK);
}

static cn_Result read_world(Random* random, Scene* scene, const Mutant* mutant) {
    cn_World* world = NULL;
    cn_Result result = cn_world_deserialize(mutant->bytes, mutant->size, &LOAD, &world);
    if (result != CN_OK) return result;
    exercise(random, scene, world);
    cn_world_destroy(world);
    return CN_OK;
}

TEST(damaged_world_files) {
    fuzz((Target){write_world, read_world});
}

static void write_state(Random* random, Scene* scene) {
    if (random_chance(random, 0.7)) cn_world_set_identity(scene->world, 1, 2);
    REQUIRE(cn_world_save(scene->world, &scene->data) == CN_OK);
}

// The world is first taken a little way from the state, so that bodies and joints have to come and go.
static cn_Result read_state(Random* random, Scene* scene, const Mutant* mutant) {
    cn_World* world = scene->world;
    REQUIRE(cn_world_restore(world, scene->data.data, scene->data.size) == CN_OK);
    while (random_chance(random, 0.7)) busy_edit(random, world, scene->shapes);
    uint64_t hash = scene_hash(world);
    cn_Result result = cn_world_restore(world, mutant->bytes, mutant->size);
    if (result != CN_OK) CHECK(scene_hash(world) == hash);
    if (result == CN_OK || random_chance(random, 0.1)) exercise(random, scene, world);
    return result;
}

TEST(damaged_states) {
    fuzz((Target){write_state, read_state});
}

// In a small world the calls are most of the bytes.
static void write_recording(Random* random, Scene* scene) {
    cn_World* world = scene->world;
    bool small = random_chance(random, 0.6);
    for (cn_BodyId id = 4; small && id < 20; id++) cn_body_destroy(world, id);
    cn_Recording* recording = NULL;
    cn_Buffer state = {0};
    REQUIRE(cn_world_record(world, 3, &recording) == CN_OK);
    for (int32_t tick = 0; tick < 5; tick++) {
        if (tick == 1) REQUIRE(cn_world_save(world, &state) == CN_OK);
        if (tick == 3) REQUIRE(cn_world_restore(world, state.data, state.size) == CN_OK);
        for (int32_t i = 0; i < (small ? 12 : 2); i++) busy_edit(random, world, scene->shapes);
        busy_step(world);
    }
    REQUIRE(cn_recording_finish(recording, &scene->data) == CN_OK);
    cn_buffer_free(&state);
}

static cn_Result seek(cn_Replay* replay, uint32_t tick) {
    cn_Result result = cn_replay_aim(replay, tick);
    return result == CN_OK ? cn_replay_play(replay, NULL) : result;
}

// A replay that has met a bad call must still go back to its start.
static cn_Result read_recording(Random* random, Scene* scene, const Mutant* mutant) {
    cn_Replay* replay = NULL;
    cn_World* world = NULL;
    cn_Result result = cn_replay_open(mutant->bytes, mutant->size, &LOAD, &replay, &world);
    if (result != CN_OK) return result;
    uint64_t first_hash = scene_hash(world);
    cn_ReplayStatus status;
    cn_replay_status(replay, &status);
    int32_t mismatch;
    if (random_chance(random, 0.6)) result = cn_replay_verify(replay, &mismatch);
    if (result == CN_OK || random_chance(random, 0.5))
        result = seek(replay, (uint32_t)random_below(random, (int32_t)status.length + 1));
    if (result == CN_OK && random_chance(random, 0.2)) exercise(random, scene, world);
    CHECK_EQUAL(seek(replay, 0), CN_OK);
    CHECK(scene_hash(world) == first_hash);
    cn_replay_destroy(replay);
    cn_world_destroy(world);
    return result;
}

TEST(damaged_recordings) {
    fuzz((Target){write_recording, read_recording});
}
