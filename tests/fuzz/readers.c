// Gives every reader of saved data damaged bytes with a right checksum, and uses whatever loads.
#include <stdlib.h>

#include "mutations.h"
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random_edits.h"
#include "support/random_fields.h"
#include "support/random_things.h"
#include "support/scene.h"
#include "targets.h"
#include "trials.h"
#include "world/validate.h"

#define SCENES 13 // For each reader. The first has deformables, and the second has particles.

// More would only take longer.
static const cn_LoadOptions LOAD = {.limits = {.sub_steps = 16, .ticks = 100}, .threads = 1};

typedef struct Scene {
    cn_Shape* shapes[SET_SIZE];
    cn_Shape* since; // For a difference, the version that it is from.
    cn_Buffer world; // For a state, a file of the world that saved it.
    cn_Thing thing;  // For the state of one thing, whose it is.
    cn_Buffer data;  // What is damaged.
} Scene;

typedef struct Reader {
    void (*write)(Random* random, cn_World* world, Scene* scene);
    cn_Result (*read)(Random* random, const Scene* scene, const Mutant* mutant);
} Reader;

static void write_shape(Random* random, cn_World* world, Scene* scene) {
    (void)world;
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

// Of a compound, a height field, or what a ball becomes: voxels or a distance field. It may also be written whole.
static void write_version(Random* random, cn_World* world, Scene* scene) {
    (void)world;
    cn_Shape* version = scene->shapes[(int32_t[]){0, 0, SET_SOLIDS - 2, SET_SOLIDS + 2}[random_below(random, 4)]];
    cn_shape_retain(version);
    for (int32_t i = 0; i < 3; i++) {
        if (scene->since != NULL) cn_shape_release(scene->since);
        scene->since = version;
        while (random_version(random, scene->since, scene->shapes, &version) != CN_OK) continue;
    }
    REQUIRE(cn_shape_serialize_since(version, random_chance(random, 0.7) ? scene->since : NULL, &scene->data) == CN_OK);
    cn_shape_release(version);
}

static cn_Result read_shape(Random* random, const Scene* scene, const Mutant* mutant) {
    cn_Shape* shape = NULL;
    cn_Result result = cn_shape_deserialize_since(mutant->bytes, mutant->size, scene->since, &shape);
    if (result != CN_OK) return result;
    try_shape(random, shape);
    cn_Shape* version;
    if (scene->since != NULL && random_version(random, shape, scene->shapes, &version) == CN_OK) {
        try_shape(random, version);
        cn_shape_release(version);
    }
    cn_shape_release(shape);
    return CN_OK;
}

static void write_world(Random* random, cn_World* world, Scene* scene) {
    busy_edit(random, world, scene->shapes);
    REQUIRE(cn_world_serialize(world, &scene->data) == CN_OK);
}

static cn_Result read_world(Random* random, const Scene* scene, const Mutant* mutant) {
    cn_World* world = NULL;
    cn_Result result = cn_world_deserialize(mutant->bytes, mutant->size, &LOAD, &world);
    if (result != CN_OK) return result;
    try_world(random, world, scene->shapes);
    cn_world_destroy(world);
    return CN_OK;
}

// Enough static bodies for a state to have blocks of them.
static void add_scenery(cn_World* world, const Scene* scene) {
    for (int32_t i = 0; i < 70; i++) {
        cn_BodyDef def = scene_body_at(world, 3 * i, -0.4, 0);
        def.options.motion = CN_STATIC;
        REQUIRE(cn_body_create(world, scene->shapes[0], &def, &(cn_BodyId){0}) == CN_OK);
    }
    busy_step(world);
}

static cn_Result roll_back(cn_World* world, const uint8_t* state, uint32_t size) {
    cn_Result result = cn_world_plan_rollback(world, state, size, &(cn_RestorePlan){0});
    return result == CN_OK ? cn_world_finish_restore(world, state, size) : result;
}

static void write_state(Random* random, cn_World* world, Scene* scene) {
    if (random_chance(random, 0.4)) add_scenery(world, scene);
    if (random_chance(random, 0.7)) cn_world_set_identity(world, 1, 2);
    REQUIRE(cn_world_save(world, &scene->data) == CN_OK);
    REQUIRE(cn_world_serialize(world, &scene->world) == CN_OK);
}

// The world is first taken a little way from the state, so that bodies and joints have to come and go.
static cn_Result read_state(Random* random, const Scene* scene, const Mutant* mutant) {
    cn_World* world = NULL;
    REQUIRE(cn_world_deserialize(scene->world.data, scene->world.size, &LOAD, &world) == CN_OK);
    if (random_chance(random, 0.7)) cn_world_set_identity(world, 1, 2);
    REQUIRE(cn_world_restore(world, scene->data.data, scene->data.size) == CN_OK);
    while (random_chance(random, 0.7)) busy_edit(random, world, scene->shapes);
    uint64_t hash = scene_hash(world);
    cn_Result result = (random_chance(random, 0.5) ? roll_back : cn_world_restore)(world, mutant->bytes, mutant->size);
    if (result != CN_OK) CHECK(scene_hash(world) == hash);
    if (result == CN_OK || random_chance(random, 0.1)) try_world(random, world, scene->shapes);
    cn_world_destroy(world);
    return result;
}

// Most have contacts, joints or both.
static void write_thing(Random* random, cn_World* world, Scene* scene) {
    scene->thing = random_thing(random, world);
    REQUIRE(cn_thing_save(world, &scene->thing, random_chance(random, 0.8), &scene->data) == CN_OK);
    REQUIRE(cn_world_serialize(world, &scene->world) == CN_OK);
}

static cn_Result read_thing(Random* random, const Scene* scene, const Mutant* mutant) {
    cn_World* world = NULL;
    REQUIRE(cn_world_deserialize(scene->world.data, scene->world.size, &LOAD, &world) == CN_OK);
    while (random_chance(random, 0.5)) busy_edit(random, world, scene->shapes);
    cn_Thing thing = scene->thing;
    cn_Buffer again = {0};
    while (random_chance(random, 0.2) || cn_thing_save(world, &thing, true, &again) != CN_OK)
        thing = random_thing(random, world);
    uint64_t hash = scene_hash(world);
    cn_Result result = cn_thing_restore(world, &thing, mutant->bytes, mutant->size);
    if (result != CN_OK) CHECK(scene_hash(world) == hash);
    if (result == CN_OK && random_chance(random, 0.5)) {
        CHECK_EQUAL(scene_finish_step(world, cn_world_step_only(world, &thing, 1, 1.0F / 60, 1)), CN_OK);
        REQUIRE(cn_thing_save(world, &thing, true, &again) == CN_OK);
        check_true(cn_thing_restore(world, &thing, again.data, again.size) == CN_OK, cn_data_fault(), __FILE__,
                   __LINE__);
    }
    if (result == CN_OK) try_world(random, world, scene->shapes);
    cn_buffer_free(&again);
    cn_world_destroy(world);
    return result;
}

// In a small world the calls are most of the bytes.
static void write_recording(Random* random, cn_World* world, Scene* scene) {
    bool small = random_chance(random, 0.6);
    for (cn_BodyId id = 4; small && id < 20; id++) cn_body_destroy(world, id);
    if (random_chance(random, 0.3)) add_scenery(world, scene);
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
static cn_Result read_recording(Random* random, const Scene* scene, const Mutant* mutant) {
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
    if (result == CN_OK && random_chance(random, 0.2)) try_world(random, world, scene->shapes);
    CHECK_EQUAL(seek(replay, 0), CN_OK);
    CHECK(scene_hash(world) == first_hash);
    cn_replay_destroy(replay);
    cn_world_destroy(world);
    return result;
}

static const Reader READERS[] = {{write_shape, read_shape}, {write_world, read_world},
                                 {write_state, read_state}, {write_recording, read_recording},
                                 {write_thing, read_thing}, {write_version, read_shape}};

// The valid files. Each is written when it is first wanted, and depends only on its place here.
static const Scene* scene_for(int32_t reader, int32_t number) {
    static Scene scenes[COUNT_OF(READERS)][SCENES];
    Scene* scene = &scenes[reader][number];
    if (scene->data.size > 0) return scene;
    Random random = {.state = (uint64_t)(reader * SCENES + number)};
    shape_set_make(&random, scene->shapes);
    if (number == SCENES - 1) shape_set_add_field(&random, scene->shapes);
    cn_World* world = (number == 0   ? draped_world
                       : number == 1 ? flooded_world
                                     : busy_world)(&random, scene->shapes, scene_solver((uint64_t)number));
    READERS[reader].write(&random, world, scene);
    cn_world_destroy(world);
    return scene;
}

bool fuzz_readers(Random* random) {
    int32_t reader = random_below(random, COUNT_OF(READERS));
    const Scene* scene = scene_for(reader, random_below(random, SCENES));
    Mutant mutant = mutant_of(random, &scene->data);
    describe_case("reader %d: %s", reader, mutant.changes);
    validate_allows_missing_pairs = true;
    cn_Result result = READERS[reader].read(random, scene, &mutant);
    validate_allows_missing_pairs = false;
    CHECK(result == CN_OK || result == CN_WRONG_SHAPE || (result >= CN_NOT_SAVED_DATA && *cn_data_fault() != 0));
    free(mutant.bytes);
    return result == CN_OK;
}
