// The colours of contacts, which are the order in which they are solved.
#include "support/harness.h"
#include "support/scene.h"
#include "world/world.h"

TEST(a_crowded_body_keeps_the_last_colours_for_the_ground) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_box(30, 0.5F, 0.5F, 0, &shape) == CN_OK);
    cn_BodyDef def = scene_body_at(world, 0, 1.5, 0);
    cn_BodyId beam;
    REQUIRE(cn_body_create(world, shape, &def, &beam) == CN_OK);
    cn_shape_release(shape);
    // They touch the beam as it falls, so their contacts have the first choice.
    for (int32_t i = 0; i < 40; i++) scene_add_cube(world, 1.4 * (i - 19.5), 2.5);
    for (int32_t i = 0; i < 40; i++) REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK);

    int32_t ground = NONE;
    int32_t highest = NONE;
    for (int32_t i = 0; i < world->graph.active_contacts.count; i++) {
        const Contact* contact = &world->graph.contacts.data[world->graph.active_contacts.data[i].contact];
        if (contact->color == OVERFLOW_COLOR) continue;
        if (!contact_links_islands(contact)) ground = contact->color;
        if (contact_links_islands(contact) && contact->color > highest) highest = contact->color;
    }
    CHECK(highest > COLOR_COUNT / 2);
    CHECK(ground > highest);
    cn_world_destroy(world);
}
