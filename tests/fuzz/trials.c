#include "trials.h"

#include <stdlib.h>

#include "shapes/compound.h"
#include "support/busy_world.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/scene.h"

#define VISITORS 3

void check_bodies_are_finite(const cn_World* world) {
    uint32_t count = cn_world_bodies(world, NULL, 0);
    cn_BodyId* ids = test_allocate(count, sizeof *ids);
    cn_world_bodies(world, ids, count);
    for (uint32_t i = 0; i < count; i++) {
        const cn_BodyState* state = cn_body_state(world, ids[i]);
        CHECK(isfinite(vec3d_length(state->position)));
        CHECK(vec3_within(state->velocity, FLT_MAX) && vec3_within(state->angular_velocity, FLT_MAX));
        CHECK_NEAR(quat_dot(state->rotation, state->rotation), 1, 1e-3);
    }
    free(ids);
}

void check_step_reports(cn_World* world) {
    uint32_t count;
    const cn_ContactEvent* events = cn_world_contact_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(events[i].a < events[i].b && (i == 0 || events[i - 1].a <= events[i].a));
        CHECK(isfinite(vec3d_length(events[i].point)) && vec3_within(events[i].normal, 1.001F));
        CHECK(!isnan(events[i].speed) && !isnan(events[i].impulse));
    }
    for (int32_t list = 0; list < 2; list++) {
        const cn_BodyId* ids = (list == 0 ? cn_world_moved : cn_world_slept)(world, &count);
        for (uint32_t i = 1; i < count; i++) CHECK(ids[i - 1] < ids[i]);
    }
    const cn_JointId* broken = cn_world_broken(world, &count);
    cn_JointState state;
    for (uint32_t i = 0; i < count; i++) {
        if (cn_joint_state(world, broken[i], &state) == CN_OK) CHECK(!isnan(state.force.x) && !isnan(state.torque.x));
    }
    cn_Stats stats;
    cn_world_stats(world, &stats);
    CHECK(stats.bodies == cn_world_bodies(world, NULL, 0) && stats.awake_bodies == cn_world_active_count(world));
}

static void check_step_repeats(cn_World* world) {
    cn_Buffer state = {0};
    uint64_t hash = scene_hash(world);
    REQUIRE(cn_world_save(world, &state) == CN_OK);
    busy_step(world);
    check_bodies_are_finite(world);
    uint64_t next_hash = scene_hash(world);
    cn_Result result = cn_world_restore(world, state.data, state.size);
    check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__);
    CHECK(scene_hash(world) == hash);
    busy_step(world);
    CHECK(scene_hash(world) == next_hash);
    cn_buffer_free(&state);
}

void try_world(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    for (int32_t round = 0; round < 2; round++) {
        if (random_chance(random, 0.3)) busy_query(random, world, shapes);
        while (random_chance(random, 0.4)) busy_edit(random, world, shapes);
        busy_step(world);
    }
    check_step_repeats(world);
}

// Checks the triangles that draw a shape, and gives some corners of them.
static void draw(Random* random, const cn_Shape* shape, Vec3 corners[VISITORS]) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    Vec3* vertices = test_allocate(vertex_count, sizeof *vertices);
    uint32_t* indices = test_allocate(triangle_count, 3 * sizeof *indices);
    cn_shape_triangles(shape, &vertices->x, indices);
    bool sound = true;
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        sound &= indices[i] < vertex_count && vec3_within(vertices[indices[i]], FLT_MAX);
    REQUIRE(sound);
    for (int32_t i = 0; i < VISITORS; i++)
        corners[i] = vertices[indices[random_below(random, 3 * (int32_t)triangle_count)]];
    free(vertices);
    free(indices);
}

// A body that is cast at a place, and then thrown at it.
static void send_visitor(Random* random, cn_World* world, cn_Shape* shape, Vec3d place, double size) {
    Vec3d travel = vec3d_scale(random_direction(random), size);
    cn_BodyDef def = scene_body_at(world, place.x - travel.x, place.y - travel.y, place.z - travel.z);
    def.rotation = random_quat(random);
    def.velocity = vec3d_round(vec3d_scale(travel, min_d(random_scale(random, 1, 200), CN_MAX_RATE / 2 / size)));
    def.options.continuous = random_chance(random, 0.3);
    cn_Hit hits[2];
    REQUIRE(cn_world_cast(world, &(cn_Ray){def.position, travel}, shape, &def.rotation, NULL, &hits[0]) == CN_OK);
    REQUIRE(cn_world_closest_point(world, &def.position, INFINITY, NULL, &hits[1]) == CN_OK);
    CHECK(in_range(hits[0].fraction, 0, 1) && hits[1].fraction >= 0);
    for (int32_t i = 0; i < 2; i++) CHECK(isfinite(vec3d_length(hits[i].point)) && vec3_within(hits[i].normal, 1.001F));
    cn_BodyId id;
    CHECK_EQUAL(cn_body_create(world, shape, &def, &id), CN_OK);
}

static void meet_visitors(Random* random, cn_Shape* shape) {
    Vec3 corners[VISITORS];
    draw(random, shape, corners);
    cn_World* world = scene_world_with(random_chance(random, 0.3) ? CN_SOLVER_COUPLED : CN_SOLVER_AUTO, 1);
    cn_BodyDef def = scene_body_at(world, 0, 0, 0);
    if (!shape_is_solid(shape)) def.options.motion = CN_STATIC;
    cn_BodyId id;
    CHECK_EQUAL(cn_body_create(world, shape, &def, &id), CN_OK);
    if (shape_is_solid(shape) && random_chance(random, 0.3))
        send_visitor(random, world, shape, vec3d(0, 0, 0), shape->inner_radius);
    double width = vec3d_length(vec3_widen(shape->half_extents)) + shape->radius;
    for (int32_t i = 0; i < VISITORS; i++) {
        double size = min_d(max_d(width * random_scale(random, 0.01, 1), 1e-3), 1e8);
        cn_Shape* visitor = random_shape(random, (ShapeKind)random_below(random, SHAPE_PLANE), size);
        if (vec3_within(corners[i], CN_MAX_SIZE)) send_visitor(random, world, visitor, vec3_widen(corners[i]), size);
        cn_shape_release(visitor);
    }
    busy_step(world);
    check_step_repeats(world);
    cn_world_destroy(world);
}

cn_Result scale_quickly(cn_Shape* source, Vec3 scale, cn_Shape** shape) {
    if (shape_is_solid(source) && shape_has_surface(source))
        scale = vec3(scale.x, scale.y == scale.x ? scale.x : -1.5F * scale.x, scale.x);
    return cn_shape_scaled(source, scale.x, scale.y, scale.z, shape);
}

void try_shape(Random* random, cn_Shape* shape) {
    cn_Shape* scaled = NULL;
    if (random_chance(random, 0.3)) {
        float x = (float)random_scale(random, 1e-3, 1e3);
        float y = random_chance(random, 0.5) ? x : (float)-random_scale(random, 1e-3, 1e3);
        cn_Result result = scale_quickly(shape, vec3(x, y, x), &scaled);
        CHECK(result == CN_OK || result == CN_INVALID_ARGUMENT || result == CN_DEGENERATE_SHAPE);
    }
    meet_visitors(random, scaled != NULL ? scaled : shape);
    if (scaled != NULL) cn_shape_release(scaled);
}
