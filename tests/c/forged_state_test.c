// States that no world would write, which load all the same.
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
    REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK && world->contact_slots.used == 1);
    // The impulse is saved along with the speed, which a later step clears.
    world->contacts.data->rolling_impulse.x = world->contacts.data->approach_speed = 1;
    save_and_restore(world);
    world->contacts.data->approach_speed = 0;
    world->contacts.data->cache = (CollideCache){0};
    uint64_t hash = scene_hash(world);
    save_and_restore(world);
    CHECK(scene_hash(world) == hash);
    cn_world_destroy(world);
}
