// Round shapes in motion: they roll true, and come to rest.
#include "math/vector_double.h"
#include "support/harness.h"
#include "support/scene.h"

#define MADE(call) (REQUIRE((call) == CN_OK), shape)

static Quat turn_about(Vec3 axis, double angle) {
    Vec3 v = vec3_scale(axis, (float)sin(angle / 2));
    return (Quat){v.x, v.y, v.z, (float)cos(angle / 2)};
}

static cn_World* world_with_ground(void) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    return world;
}

// Takes over the shape.
static cn_BodyId add_body(cn_World* world, cn_Shape* shape, const cn_BodyDef* def) {
    cn_BodyId id = 0;
    REQUIRE(cn_body_create(world, shape, def, &id) == CN_OK);
    cn_shape_release(shape);
    return id;
}

static cn_BodyId add_at(cn_World* world, cn_Shape* shape, Vec3d at, Quat rotation) {
    cn_BodyDef def = scene_body_at(world, at.x, at.y, at.z);
    def.rotation = rotation;
    return add_body(world, shape, &def);
}

static cn_Shape* scaled(cn_Shape* source, float x, float y, float z) {
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_scaled(source, x, y, z, &shape) == CN_OK);
    cn_shape_release(source);
    return shape;
}

static void step(cn_World* world) {
    REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK);
}

// Ends the world.
static void check_sleeps_at(cn_World* world, int32_t seconds, cn_BodyId id, double height, double tolerance) {
    for (int32_t i = 0; i < 60 * seconds && cn_world_active_count(world) > 0; i++) step(world);
    CHECK_EQUAL(cn_world_active_count(world), 0);
    CHECK_NEAR(cn_body_state(world, id)->position.y, height, tolerance);
    cn_world_destroy(world);
}

TEST(a_wobbling_coin_settles_flat) {
    const float radii[] = {0.5F, 0.012F};
    for (int32_t i = 0; i < COUNT_OF(radii); i++) {
        cn_World* world = world_with_ground();
        cn_Shape* shape = NULL;
        cn_BodyDef def = scene_body_at(world, 0, radii[i], 0);
        def.rotation = turn_about(vec3(1, 0, 0), 0.6);
        def.angular_velocity = vec3(0, 10, 0);
        cn_BodyId coin = add_body(world, MADE(cn_shape_cylinder(0.08F * radii[i], radii[i], 0, &shape)), &def);
        check_sleeps_at(world, 5, coin, 0.08 * radii[i], 0.01 * radii[i]);
    }
}

TEST(a_cone_rolls_around_its_apex) {
    cn_World* world = world_with_ground();
    cn_Shape* shape = NULL;
    Quat lying = turn_about(vec3(1, 0, 0), PI / 2 + atan(0.3));
    Vec3 axis = quat_rotate(lying, vec3(0, -1, 0));
    cn_BodyDef def = scene_body_at(world, 0, axis.y / 2, axis.z / 2);
    def.rotation = lying;
    def.angular_velocity = vec3(0, 0, 3);
    def.velocity = vec3_cross(def.angular_velocity, vec3_scale(axis, 0.75F));
    cn_BodyId cone = add_body(world, MADE(cn_shape_cone(0.5F, 0.3F, 0, &shape)), &def);
    double farthest = -DBL_MAX;
    for (int32_t i = 0; i < 240; i++) {
        step(world);
        const cn_BodyState* state = cn_body_state(world, cone);
        CHECK_AT_MOST(vec3d_length(position_add(state->position, quat_rotate(state->rotation, vec3(0, 0.5F, 0)))),
                      0.02);
        farthest = max_d(farthest, state->position.z);
    }
    CHECK_NEAR(farthest, -axis.z / 2, 0.02); // It has been half way round.
    cn_world_destroy(world);
}

TEST(an_untidy_stack_of_chips_stands_and_sleeps) {
    cn_World* world = world_with_ground();
    cn_Shape* shape = NULL;
    cn_BodyId top = 0;
    for (int32_t i = 0; i < 8; i++) {
        Vec3d at = {0.01 * sin(2.0 * i), 0.02 + 0.041 * i, 0.01 * cos(3.0 * i)};
        top = add_at(world, MADE(cn_shape_cylinder(0.02F, 0.2F, 0, &shape)), at, turn_about(vec3(0, 1, 0), i));
    }
    check_sleeps_at(world, 2, top, 0.3, 0.02);
}

TEST(logs_stack_side_by_side_between_posts) {
    cn_World* world = world_with_ground();
    cn_Shape* shape = NULL;
    for (int32_t side = -1; side <= 1; side += 2) {
        cn_BodyDef def = scene_body_at(world, 2.5 * side, 1, 0);
        def.options.motion = CN_STATIC;
        add_body(world, MADE(cn_shape_box(0.5F, 1, 2, 0, &shape)), &def);
    }
    cn_BodyId top = 0;
    for (int32_t row = 0; row < 4; row++) {
        for (int32_t i = 0; i < 4 - row; i++) {
            Vec3d at = {i - 1.5 + 0.5 * row, 0.5 + 0.87 * row, 0.1 * sin(i + row)};
            top = add_at(world, MADE(cn_shape_cylinder(1, 0.5F, 0, &shape)), at, turn_about(vec3(1, 0, 0), PI / 2));
        }
    }
    check_sleeps_at(world, 2, top, 0.5 + 3 * sqrt(0.75), 0.01);
}

TEST(eggs_and_oval_rollers_stop_rocking_on_their_flattest_sides) {
    for (int32_t i = 0; i < 4; i++) {
        describe_case("case %d", i);
        float r = i < 2 ? 0.5F : 0.05F;
        cn_World* world = world_with_ground();
        cn_Shape* shape = NULL;
        cn_Shape* source = MADE(i % 2 ? cn_shape_sphere(r, &shape) : cn_shape_cylinder(r, r, 0, &shape));
        Quat rotation = quat_mul(turn_about(vec3(0, 0, 1), 1), turn_about(vec3(1, 0, 0), PI / 2));
        cn_BodyId id = add_at(world, scaled(source, 1, 0.8F, 0.5F), vec3d(0, r, 0), rotation);
        check_sleeps_at(world, 90, id, 0.5 * r, 0.01 * r);
    }
}

TEST(a_weighted_ball_stops_rocking) {
    cn_World* world = world_with_ground();
    cn_Shape* shape = NULL;
    cn_BodyDef def = scene_body_at(world, 0, 0.5, 0);
    def.rotation = turn_about(vec3(0, 0, 1), 0.1);
    def.options.has_center_of_mass = true;
    def.options.center_of_mass = vec3(0, -0.25F, 0);
    check_sleeps_at(world, 90, add_body(world, MADE(cn_shape_sphere(0.5F, &shape)), &def), 0.5, 0.002);
}
