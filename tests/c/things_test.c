// States and steps of single things, through the C API.
#include <string.h>

#include "state/things/thing.h"
#include "support/harness.h"
#include "support/random.h"
#include "support/scene.h"

#define DT (1.0F / 60)
#define HEAP 48

static cn_World* grounded_world(void) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    return world;
}

static cn_PartId add_character(cn_World* world) {
    cn_CharacterDef def;
    cn_character_defaults(world, &def);
    def.position.x = 5;
    cn_PartId id = 0;
    REQUIRE(cn_part_create(world, CN_PART_CHARACTER, &def, sizeof def, &id) == CN_OK);
    return id;
}

static void run(cn_World* world, int32_t steps) {
    for (int32_t i = 0; i < steps; i++) REQUIRE(cn_world_step(world, DT, 1) == CN_OK);
}

static bool same_motion(const cn_World* a, cn_BodyId in_a, const cn_World* b, cn_BodyId in_b) {
    uint32_t hashes[2][2];
    REQUIRE(cn_body_hash(a, in_a, hashes[0]) == CN_OK && cn_body_hash(b, in_b, hashes[1]) == CN_OK);
    return memcmp(hashes[0], hashes[1], sizeof hashes[0]) == 0;
}

TEST(a_sliding_body_goes_on_bit_for_bit_as_another_body_of_another_world) {
    cn_World* server = grounded_world();
    cn_World* client = grounded_world();
    cn_Thing crate = {.body = scene_add_cube(server, 0, 0.5)};
    scene_add_cube(client, -9, 0.5);
    cn_Thing copy = {.body = scene_add_cube(client, 9, 3)};
    REQUIRE(cn_body_set_velocity(server, crate.body, 4, 0, 1) == CN_OK);
    run(server, 10);
    cn_Buffer state = {0};
    CHECK_EQUAL(cn_thing_save(server, &crate, true, &state), CN_OK);
    CHECK_EQUAL(cn_thing_restore(client, &copy, state.data, state.size), CN_OK);
    run(server, 20);
    run(client, 20);
    CHECK(cn_body_state(client, copy.body)->position.x > 1 && same_motion(server, crate.body, client, copy.body));
    cn_buffer_free(&state);
    cn_world_destroy(server);
    cn_world_destroy(client);
}

TEST(forged_riders_are_refused_or_leave_a_world_that_steps) {
    cn_World* world = grounded_world();
    cn_Thing crate = {.body = scene_add_cube(world, 5, 0.5)};
    cn_Thing rider = {.part = add_character(world)};
    REQUIRE(cn_part_command(world, rider.part, CN_CHARACTER_COMMAND_SET_POSITION, &(cn_Position){5, 1, 0},
                            sizeof(cn_Position)) == CN_OK);
    run(world, 5);
    cn_Buffer whole = {0};
    cn_Buffer state = {0};
    REQUIRE(cn_world_save(world, &whole) == CN_OK && cn_thing_save(world, &crate, true, &state) == CN_OK);
    Container container = container_reopen(state.data, state.size);
    Section riders = container_section(&container, THING_RIDERS_TAG);
    REQUIRE(riders.count == 1);
    uint8_t* bytes = state.data + (riders.bytes - state.data);
    int32_t refusals = 0;
    for (uint32_t i = 0; i < 8 * riders.size; i++) {
        bytes[i / 8] ^= (uint8_t)(1U << i % 8);
        container_seal(state.data, state.size);
        cn_Result result = cn_thing_restore(world, &crate, state.data, state.size);
        CHECK(result == CN_OK || result == CN_DATA_CORRUPT);
        refusals += result != CN_OK;
        run(world, 1);
        REQUIRE(cn_world_restore(world, whole.data, whole.size) == CN_OK);
        bytes[i / 8] ^= (uint8_t)(1U << i % 8);
    }
    CHECK(refusals > 0);
    cn_buffer_free(&whole);
    cn_buffer_free(&state);
    cn_world_destroy(world);
}

TEST(what_is_no_thing_or_another_kind_of_thing_is_refused) {
    cn_World* world = grounded_world();
    cn_Thing crate = {.body = scene_add_cube(world, 0, 0.5)};
    cn_Thing character = {.part = add_character(world)};
    cn_Thing meter = {0};
    cn_AccelerometerDef def = {.body = crate.body};
    REQUIRE(cn_part_create(world, CN_PART_ACCELEROMETER, &def, sizeof def, &meter.part) == CN_OK);
    cn_Buffer state = {0};
    REQUIRE(cn_thing_save(world, &crate, false, &state) == CN_OK);
    uint64_t hash = scene_hash(world);
    const struct {
        cn_Thing thing;
        cn_Result result;
    } cases[] = {{{0, 0}, CN_UNKNOWN_BODY},
                 {{0, 9}, CN_UNKNOWN_PART},
                 {{crate.body, character.part}, CN_INVALID_ARGUMENT},
                 {meter, CN_INVALID_ARGUMENT}};
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_EQUAL(cn_thing_save(world, &cases[i].thing, true, &(cn_Buffer){0}), cases[i].result);
        CHECK_EQUAL(cn_thing_restore(world, &cases[i].thing, state.data, state.size), cases[i].result);
        CHECK_EQUAL(cn_world_step_only(world, (cn_Thing[]){crate, cases[i].thing}, 2, DT, 1), cases[i].result);
    }
    CHECK_EQUAL(cn_thing_restore(world, &character, state.data, state.size), CN_NOT_SAVED_DATA);
    CHECK_EQUAL(cn_world_restore(world, state.data, state.size), CN_NOT_SAVED_DATA);
    CHECK_EQUAL(cn_thing_restore(world, &crate, state.data, state.size - 1), CN_DATA_CUT_SHORT);
    CHECK(scene_hash(world) == hash);
    cn_buffer_free(&state);
    cn_world_destroy(world);
}

TEST(a_body_that_is_stepped_alone_falls_as_in_whole_steps_and_nothing_else_does) {
    cn_World* worlds[] = {grounded_world(), grounded_world()};
    for (int32_t i = 0; i < 2; i++) {
        scene_add_cube(worlds[i], 0, 1);
        scene_add_cube(worlds[i], 5, 1);
    }
    run(worlds[0], 30);
    for (int32_t i = 0; i < 30; i++)
        CHECK_EQUAL(cn_world_step_only(worlds[1], &(cn_Thing){.body = 2}, 1, DT, 1), CN_OK);
    CHECK(same_motion(worlds[0], 2, worlds[1], 2));
    CHECK_NEAR(cn_body_state(worlds[1], 2)->position.y, 0.5, 0.01);
    CHECK(cn_body_state(worlds[1], 3)->position.y == 1 && cn_world_tick(worlds[1]) == 0);
    for (int32_t i = 0; i < 2; i++) cn_world_destroy(worlds[i]);
}

TEST(a_step_of_one_thing_pauses_for_its_contacts_and_locks_the_world) {
    cn_World* world = grounded_world();
    cn_Thing crate = {.body = scene_add_cube(world, 0, 0.5)};
    cn_BodyOptions options;
    REQUIRE(cn_body_options(world, crate.body, &options) == CN_OK);
    options.pre_solve = true;
    REQUIRE(cn_body_set_options(world, crate.body, &options) == CN_OK);
    REQUIRE(cn_world_step_only(world, &crate, 1, DT, 1) == CN_PRE_SOLVE);
    uint32_t count = 0;
    cn_PreSolveContact* contact = cn_world_pre_solve_contacts(world, &count);
    REQUIRE(count == 1 && contact->a == 1 && contact->b == crate.body);
    contact->enabled = false;
    CHECK_EQUAL(cn_body_apply_force(world, crate.body, 1, 0, 0, NULL), CN_WORLD_LOCKED);
    CHECK_EQUAL(cn_thing_save(world, &crate, true, &(cn_Buffer){0}), CN_WORLD_LOCKED);
    CHECK_EQUAL(cn_world_resume(world), CN_OK);
    CHECK_NEAR(cn_body_state(world, crate.body)->velocity.y, -9.81 * DT, 1e-3);
    cn_world_destroy(world);
}

TEST(a_joint_that_breaks_in_a_step_of_one_thing_is_broken_afterwards) {
    cn_World* world = scene_world(1);
    cn_Thing crate = {.body = scene_add_cube(world, 0, 0)};
    cn_JointDef def;
    cn_JointId id = 0;
    REQUIRE(cn_joint_defaults(world, CN_JOINT_BALL, crate.body, 0, &def) == CN_OK);
    def.options.break_force = 1;
    REQUIRE(cn_joint_create(world, &def, &id) == CN_OK && cn_world_step_only(world, &crate, 1, DT, 1) == CN_OK);
    cn_JointState state;
    CHECK(cn_joint_state(world, id, &state) == CN_OK && state.broken);
    CHECK(cn_joint_options(world, id, &def.options) == CN_OK && !def.options.enabled);
    cn_world_destroy(world);
}

// A world that is read from a file has its pairs in other slots. Some of the new contacts of the bodies that move find
// their colours taken by contacts with those that do not.
TEST(most_of_a_heap_is_stepped_alike_in_a_world_and_in_its_copy) {
    cn_World* world = grounded_world();
    Random random = {.state = 1};
    cn_Thing things[HEAP * 3 / 4];
    for (int32_t i = 0; i < HEAP; i++) {
        int32_t shifted = i / 8 % 2;
        cn_BodyId id = scene_add_cube(world, 1.05 * (i % 8) + 0.5 * shifted, 0.5 + 0.14 * i);
        REQUIRE(cn_body_set_angular_velocity(world, id, 0, 0, (float)random_between(&random, -3, 3)) == CN_OK);
        if (i % 4 > 0) things[i - i / 4 - 1] = (cn_Thing){.body = id};
    }
    cn_Buffer file = {0};
    for (int32_t round = 0; round < 40; round++) {
        describe_case("round %d", round);
        cn_World* copy = NULL;
        REQUIRE(cn_world_serialize(world, &file) == CN_OK);
        REQUIRE(cn_world_deserialize(file.data, file.size, &(cn_LoadOptions){.threads = 1}, &copy) == CN_OK);
        for (int32_t side = 0; side < 2; side++) {
            REQUIRE(cn_world_step_only(side == 0 ? world : copy, things, COUNT_OF(things), 3 * DT, 3) == CN_OK);
            run(side == 0 ? world : copy, 2);
        }
        CHECK(scene_hash(copy) == scene_hash(world));
        cn_world_destroy(copy);
    }
    cn_buffer_free(&file);
    cn_world_destroy(world);
}
