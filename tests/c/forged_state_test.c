// States that no world would write, which load all the same.
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/scene.h"
#include "world/world.h"

static void save_and_restore(cn_World* world) {
    cn_Buffer state = {0};
    REQUIRE(cn_world_save(world, &state) == CN_OK && cn_world_restore(world, state.data, state.size) == CN_OK);
    cn_buffer_free(&state);
}

TEST(a_rolling_impulse_without_rolling_resistance_does_not_make_later_saves_differ) {
    cn_World* world = scene_world(1);
    cn_BodyId ground = scene_add_ground(world);
    cn_BodyDef def = scene_body_at(world, 0, 1, 0);
    REQUIRE(cn_body_create(world, cn_body_shape(world, ground), &def, &(cn_BodyId){0}) == CN_OK);
    REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK && world->graph.contact_slots.used == 1);
    // The impulse is saved along with the speed, which a later step clears.
    world->graph.contacts.data->rolling_impulse.x = world->graph.contacts.data->approach_speed = 1;
    save_and_restore(world);
    world->graph.contacts.data->approach_speed = 0;
    world->graph.contacts.data->cache = (CollideCache){0};
    uint64_t hash = scene_hash(world);
    save_and_restore(world);
    CHECK(scene_hash(world) == hash);
    cn_world_destroy(world);
}

static void flip_contact_flags(cn_World* world, uint32_t flags) {
    for (int32_t i = 0; i < world->graph.contact_slots.used; i++) world->graph.contacts.data[i].flags ^= flags;
}

// The steps also validate the world.
static void check_flipped_flags(cn_World* world, uint32_t flags) {
    cn_Buffer file = {0};
    flip_contact_flags(world, flags);
    REQUIRE(cn_world_serialize(world, &file) == CN_OK);
    flip_contact_flags(world, flags);
    cn_World* forged = NULL;
    REQUIRE(cn_world_deserialize(file.data, file.size, &(cn_LoadOptions){.threads = 1}, &forged) == CN_OK);
    for (int32_t i = 0; i < 3; i++) busy_step(forged);
    uint64_t hash = scene_hash(forged);
    save_and_restore(forged);
    CHECK(scene_hash(forged) == hash);
    cn_world_destroy(forged);
    cn_buffer_free(&file);
}

TEST(contacts_with_any_one_or_two_wrong_flags_are_safe_to_step) {
    for (uint32_t seed = 0; seed < 2; seed++) {
        Random random = {.state = seed};
        cn_Shape* shapes[SET_SIZE];
        shape_set_make(&random, shapes);
        cn_World* world = busy_world(&random, shapes, scene_solver(seed));
        for (uint32_t first = 1; first <= CONTACT_OF_BALL; first *= 2) {
            for (uint32_t second = 1; second <= first; second *= 2) check_flipped_flags(world, first | second);
        }
        cn_world_destroy(world);
        for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
    }
}
