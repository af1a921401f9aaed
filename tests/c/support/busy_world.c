#include "busy_world.h"

#include <stdlib.h>

#include "harness.h"
#include "random_deformables.h"
#include "random_edits.h"
#include "random_joints.h"
#include "random_particles.h"
#include "random_parts.h"
#include "random_things.h"
#include "scene.h"

#define FIRST_LOOSE 6
#define BODIES 16
#define JOINTS 6
#define PARTS CN_PART_ROPE // Deformables would take most of the time in such a crowd.
#define MOST_IDS 128
#define MOST_LINES 64

void busy_step(cn_World* world) {
    cn_Result result = cn_world_step(world, 1.0F / 60, 1);
    if (result == CN_PARTICIPATE) cn_body_apply_force(world, FIRST_LOOSE, 0, 1, 0, NULL);
    CHECK_EQUAL(scene_finish_step(world, result), CN_OK);
}

static void vary_options(Random* random, cn_BodyOptions* options) {
    options->events = random_chance(random, 0.6);
    options->persisted_events = random_chance(random, 0.2);
    options->sensor = random_chance(random, 0.1);
    options->pre_solve = random_chance(random, 0.1);
    options->enabled = random_chance(random, 0.95);
    options->sleep_speed = options->events ? -1 : 0.5F;
    options->one_way.y = random_chance(random, 0.1);
    options->lock_rotation = random_chance(random, 0.1);
    options->material.restitution = random_chance(random, 0.2) ? 0.5F : 0;
    options->material.rolling_resistance = random_chance(random, 0.2) ? 0.05F : 0;
    options->material.surface_velocity.x = random_chance(random, 0.1);
}

static cn_Result add_body(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    Vec3d place = random_in_cube(random);
    cn_BodyDef def = scene_body_at(world, 1.5 * place.x, 1.2 + place.y, 1.5 * place.z);
    def.rotation = random_quat(random);
    if (random_chance(random, 0.1)) def.options.motion = CN_KINEMATIC;
    vary_options(random, &def.options);
    cn_BodyId id;
    return cn_body_create(world, shapes[random_below(random, SET_SOLIDS)], &def, &id);
}

static void add_fixed(cn_World* world, cn_Shape* shape, double x, double y) {
    cn_BodyDef def = scene_body_at(world, x, y, 0);
    def.options.motion = CN_STATIC;
    cn_BodyId id;
    REQUIRE(cn_body_create(world, shape, &def, &id) == CN_OK);
}

static void add_sleeping_stack(cn_World* world) {
    cn_Shape* cube = NULL;
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &cube) == CN_OK);
    cn_BodyId id = 0;
    for (int32_t i = 0; i < 2; i++) {
        cn_BodyDef def = scene_body_at(world, 6, 0.5 + i, 0);
        def.options.events = true;
        REQUIRE(cn_body_create(world, cube, &def, &id) == CN_OK);
    }
    cn_shape_release(cube);
    busy_step(world);
    REQUIRE(cn_body_sleep(world, id) == CN_OK);
}

static int compare_ids(const void* a, const void* b) {
    return (*(const uint32_t*)a > *(const uint32_t*)b) - (*(const uint32_t*)a < *(const uint32_t*)b);
}

uint32_t busy_pick(Random* random, const cn_World* world, IdLister* list) {
    uint32_t ids[MOST_IDS] = {0};
    uint32_t count = list(world, ids, MOST_IDS);
    qsort(ids, count < MOST_IDS ? count : MOST_IDS, sizeof *ids, compare_ids);
    return ids[random_below(random, count > 0 && count < MOST_IDS ? (int32_t)count : MOST_IDS)];
}

cn_World* busy_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver) {
    cn_World* world = scene_world_with(solver, 1);
    add_fixed(world, shapes[SET_SIZE - 1], 0, 0);
    add_sleeping_stack(world);
    for (int32_t i = 0; i < 2; i++) add_fixed(world, shapes[SET_SOLIDS + random_below(random, 5)], -i, 0.3);
    cn_BodyId first = FIRST_LOOSE;
    for (int32_t i = 0; i < BODIES; i++) add_body(random, world, shapes);
    for (cn_BodyId a = first, id; a < first + JOINTS; a++)
        REQUIRE(random_joint(random, world, a, a % 3 == 0 ? 0 : a + 1, &id) == CN_OK);
    for (uint32_t i = 0; i < PARTS; i++) random_part(random, world, i, first + i, first + i + 1);
    REQUIRE(cn_world_set_bodies_collide(world, first, first + JOINTS, false) == CN_OK);
    for (int32_t i = 0; i < 25; i++) busy_step(world);
    for (cn_BodyId id = first + BODIES - 3; id < first + BODIES; id++) {
        REQUIRE(cn_body_destroy(world, id) == CN_OK);
        REQUIRE(cn_body_apply_force(world, id - 5, 0, 100, 0, &(cn_Position){0, 0, 0}) == CN_OK);
    }
    return world;
}

cn_World* draped_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver) {
    cn_World* world = scene_world_with(solver, 1);
    scene_add_ground(world);
    for (int32_t i = 0; i < 2; i++) add_body(random, world, shapes);
    for (uint32_t kind = CN_PART_ROPE; kind <= CN_PART_PIN; kind++) {
        cn_Position place = {kind == CN_PART_CLOTH ? 0.3 : 0, kind == CN_PART_SOFT_BODY ? 0.45 : 1, 0};
        random_deformable(random, world, kind, place, 2);
    }
    random_part(random, world, CN_PART_FORCE, 2, 3);
    for (int32_t i = 0; i < 2; i++) busy_step(world);
    return world;
}

cn_World* flooded_world(Random* random, cn_Shape* const shapes[SET_SIZE], cn_Solver solver) {
    cn_World* world = scene_world_with(solver, 1);
    scene_add_ground(world);
    for (int32_t i = 0; i < 2; i++) add_body(random, world, shapes);
    cn_Shape* lump = NULL;
    REQUIRE(cn_shape_box(0.2F, 0.15F, 0.2F, 0, &lump) == CN_OK);
    for (uint32_t kind = CN_PART_LIQUID; kind <= CN_PART_GRAINS; kind++) {
        cn_Position place = {kind == CN_PART_LIQUID ? -0.2 : 0.2, 0.15, 0};
        REQUIRE(random_particles(random, world, kind, place, 0) == CN_OK);
        REQUIRE(cn_particles_fill(world, cn_world_parts(world, NULL, 0), lump, &place, &QUAT_IDENTITY, &(Vec3){0}) ==
                CN_OK);
        REQUIRE(random_particles(random, world, CN_PART_EMITTER, vec3d(place.x, 0.6, 0), 2) == CN_OK);
        REQUIRE(random_particles(random, world, CN_PART_DRAIN, vec3d(place.x, 0, 0.6), 3) == CN_OK);
    }
    cn_shape_release(lump);
    random_deformable(random, world, CN_PART_CLOTH, vec3d(0, 0.7, 0), 0);
    random_part(random, world, CN_PART_FORCE, 2, 3);
    for (int32_t i = 0; i < 2; i++) busy_step(world);
    return world;
}

static cn_Result edit_joint(Random* random, cn_World* world, cn_BodyId a, cn_BodyId b) {
    cn_JointId id = busy_pick(random, world, cn_world_joints);
    if (id == 0 || random_chance(random, 0.3)) return a != b ? random_joint(random, world, a, b, &id) : CN_OK;
    return random_chance(random, 0.7) ? random_joint_change(random, world, id) : cn_joint_destroy(world, id);
}

cn_Result busy_edit(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    cn_BodyId id = busy_pick(random, world, cn_world_bodies);
    cn_BodyId other = busy_pick(random, world, cn_world_bodies);
    Vec3d place = random_in_cube(random);
    Vec3 v = vec3d_round(place);
    cn_BodyOptions options;
    switch (cn_body_options(world, id, &options) == CN_OK ? random_below(random, 25) : 0) {
    case 0:
        return add_body(random, world, shapes);
    case 1:
        return cn_body_destroy(world, id);
    case 2:
        return cn_body_set_transform(world, id, &place, NULL);
    case 3:
        return cn_body_apply_impulse(world, id, v.x, v.y, v.z, &place);
    case 4:
        return cn_body_set_shape(world, id, shapes[random_below(random, SET_SIZE)]);
    case 5:
        return cn_body_sleep(world, id);
    case 6:
        return cn_world_set_bodies_collide(world, id, other, v.x > 0);
    case 7:
        return cn_world_set_layers_collide(world, 0, id % SET_LAYERS, v.x > 0);
    case 8:
        return cn_body_move_to(world, id, &place, &QUAT_IDENTITY, 1);
    case 9:
        return cn_world_set_gravity(world, v.x, -10, v.z);
    case 10:
    case 11:
        return edit_joint(random, world, id, other);
    case 12:
        return random_part(random, world, (uint32_t)random_below(random, PARTS), id, other);
    case 13:
    case 14:
        return random_part_change(random, world, busy_pick(random, world, cn_world_parts));
    case 15:
    case 16:
        return random_step_only(random, world);
    case 17:
    case 18:
        return random_transfer(random, world);
    case 19:
        return cn_joints_apply_efforts(
            world, &(cn_Effort){busy_pick(random, world, cn_world_joints), id % CN_AXIS_COUNT, 100 * v.x}, 1);
    case 20:
    case 21:
    case 22:
        return random_body_edit(random, world, id, shapes);
    default:
        vary_options(random, &options);
        if (v.x > 0) options.motion = (uint8_t)random_below(random, CN_DYNAMIC + 1);
        return cn_body_set_options(world, id, &options);
    }
}

void busy_query(Random* random, cn_World* world, cn_Shape* const shapes[SET_SIZE]) {
    cn_BodyId id = busy_pick(random, world, cn_world_bodies);
    const cn_BodyState* state = cn_body_state(world, id);
    if (state == NULL) return;
    Vec3d travel = vec3d_scale(random_direction(random), 6);
    cn_Ray path = {vec3d_add_scaled(state->position, travel, -0.5), travel};
    const cn_Shape* shape = shapes[random_below(random, SET_SOLIDS)];
    const cn_QueryFilter filter = {.mask = UINT32_MAX, .sensors = true};
    cn_Hit hit;
    const cn_Hit* hits;
    const cn_BodyId* ids;
    const cn_Touch* touches;
    uint32_t count;
    cn_world_cast_all(world, &path, NULL, NULL, &filter, &hits, &count);
    cn_world_cast(world, &path, shape, &QUAT_IDENTITY, &filter, &hit);
    cn_world_overlap(world, &state->position, shape, &QUAT_IDENTITY, &filter, &ids, &count);
    cn_world_closest_point(world, &path.origin, 10, &filter, &hit);
    CHECK_EQUAL(cn_body_touching(world, id, &touches, &count), CN_OK);
    CHECK_EQUAL(cn_body_cast_rays(world, id, &(cn_Ray){.travel = travel}, 1, &filter, &hit), CN_OK);
    double force[3];
    cn_bodies_read_contact_forces(world, &id, 1, force);
    uint32_t rules[2];
    cn_world_rules_id(world, rules);
    float matrix[16];
    cn_bodies_read_matrices(world, &id, 1, 0.5F, &path.origin, matrix);
    cn_JointId joint = busy_pick(random, world, cn_world_joints);
    cn_JointState joint_state;
    double measures[2];
    cn_joint_state(world, joint, &joint_state);
    cn_joint_measure(world, joint, id % CN_AXIS_COUNT, measures);
    float lines[2][6 * MOST_LINES];
    cn_DebugOptions options = {
        .shapes = random_chance(random, 0.1), .contacts = true, .bounds = true, .joints = true, .parts = true};
    cn_world_debug_lines(world, &options, lines[0], lines[1], MOST_LINES, &count);
}
