// Fails each allocation of one call on a busy world in turn. The call reports it, another world goes on as if nothing
// had happened, and the world is as it was, or else a restore makes it so. The leak checker sees whatever is left
// behind.
#include "base/memory.h"
#include "support/busy_world.h"
#include "support/harness.h"
#include "support/random_deformables.h"
#include "support/random_particles.h"
#include "support/random_things.h"
#include "support/saved_shapes.h"
#include "support/scene.h"

#define NEWCOMERS 12
#define EDITS 60
#define CROWD 40
#define TRANSFERS 12

static const cn_LoadOptions LOAD = {.threads = 1};
static const cn_QueryFilter EVERYTHING = {.mask = UINT32_MAX, .sensors = true};

static cn_Shape* shapes[SET_SIZE];
static cn_Buffer file, foreign_file, state; // Of the busy world.
static cn_Buffer later, foreign_later;      // Its state with more bodies.

typedef cn_Result Call(cn_World* world, int32_t variant);

// The working room that one world leaves for the next.
static void free_spare_room(void) {
    Allocator allocator = {0};
    IndexArray room = {0};
    spare_borrow(&allocator, &room.data, &room.capacity, sizeof *room.data);
    allocator_release(&allocator);
}

// It has no room to spare, so every array has to grow.
static cn_World* open_world(void) {
    free_spare_room();
    cn_World* world = NULL;
    REQUIRE(cn_world_deserialize(file.data, file.size, &LOAD, &world) == CN_OK);
    return world;
}

static void add_newcomers(cn_World* world, cn_Shape* shape) {
    for (int32_t i = 0; i < NEWCOMERS; i++) {
        cn_BodyDef def = scene_body_at(world, 0.3 * i - 2, 0.4, 0);
        def.options.events = true;
        def.options.sensor = i % 6 == 0;
        def.options.pre_solve = i % 6 == 1;
        REQUIRE(cn_body_create(world, shape, &def, &(cn_BodyId){0}) == CN_OK);
    }
}

static void begin(cn_Solver solver) {
    Random random = {.state = 1};
    shape_set_make(&random, shapes);
    cn_World* world = busy_world(&random, shapes, solver);
    REQUIRE(cn_world_serialize(world, &file) == CN_OK && cn_world_serialize(world, &foreign_file) == CN_OK);
    REQUIRE(cn_world_save(world, &state) == CN_OK);
    add_newcomers(world, cn_body_shape(world, 2));
    busy_step(world);
    REQUIRE(cn_world_save(world, &later) == CN_OK && cn_world_save(world, &foreign_later) == CN_OK);
    data_make_foreign(foreign_file.data, foreign_file.size);
    data_make_foreign(foreign_later.data, foreign_later.size);
    cn_world_destroy(world);
}

static void end(void) {
    cn_buffer_free(&file);
    cn_buffer_free(&foreign_file);
    cn_buffer_free(&state);
    cn_buffer_free(&later);
    cn_buffer_free(&foreign_later);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
}

// The hash of a small world with one of the same shapes, after a step.
static uint64_t run_bystander(cn_World* world, const cn_Buffer* start) {
    REQUIRE(cn_world_restore(world, start->data, start->size) == CN_OK);
    busy_step(world);
    return scene_hash(world);
}

static void recover(cn_World* world, uint64_t hash) {
    if (cn_world_step(world, 0, 1) == CN_WORLD_FAILED)
        CHECK_EQUAL(cn_world_restore(world, state.data, state.size), CN_OK);
    CHECK(scene_hash(world) == hash);
}

// Returns how many allocations the call makes.
static int32_t fail_each_allocation(Call* call, int32_t variant) {
    cn_World* bystander = scene_world(1);
    cn_BodyDef def = scene_body_at(bystander, 0, 0, 0);
    cn_Buffer start = {0};
    scene_add_ground(bystander);
    REQUIRE(cn_body_create(bystander, shapes[0], &def, &(cn_BodyId){0}) == CN_OK &&
            cn_world_save(bystander, &start) == CN_OK);
    uint64_t undisturbed = run_bystander(bystander, &start);

    cn_World* world = open_world();
    uint64_t before = scene_hash(world);
    fail_allocation_after(INT32_MAX);
    cn_Result expected = call(world, variant);
    int32_t count = INT32_MAX - allocations_before_failure();
    stop_failing_allocations();
    uint64_t after = scene_hash(world);
    cn_world_destroy(world);
    for (int32_t allowed = 0; allowed < count; allowed++) {
        describe_case("variant %d, allocation %d", variant, allowed);
        world = open_world();
        fail_allocation_after(allowed);
        cn_Result result = call(world, variant);
        CHECK(stop_failing_allocations() && result == CN_OUT_OF_MEMORY);
        CHECK(run_bystander(bystander, &start) == undisturbed);
        recover(world, before);
        CHECK(call(world, variant) == expected && scene_hash(world) == after);
        cn_world_destroy(world);
    }
    cn_buffer_free(&start);
    cn_world_destroy(bystander);
    return count;
}

// The second collision step has what the first made.
static cn_Result step(cn_World* world, int32_t collision_steps) {
    return scene_finish_step(world, cn_world_step(world, 1.0F / 30, (uint32_t)collision_steps));
}

TEST(a_restore_mends_a_world_whose_step_failed) {
    for (cn_Solver solver = CN_SOLVER_SOFT; solver <= CN_SOLVER_AUTO; solver++) {
        begin(solver);
        CHECK(fail_each_allocation(step, 2) > 0);
        end();
    }
}

static cn_Result write_data(cn_World* world, int32_t whole) {
    cn_Buffer buffer = {0};
    cn_Result result = (whole ? cn_world_serialize : cn_world_save)(world, &buffer);
    cn_buffer_free(&buffer);
    return result;
}

static cn_Result read_file(cn_World* world, int32_t foreign) {
    const cn_Buffer* data = foreign ? &foreign_file : &file;
    world = NULL;
    cn_Result result = cn_world_deserialize(data->data, data->size, &LOAD, &world);
    CHECK_EQUAL(world != NULL, result == CN_OK);
    if (world != NULL) cn_world_destroy(world);
    return result;
}

static cn_Result restore(cn_World* world, int32_t foreign) {
    const cn_Buffer* data = foreign ? &foreign_later : &later;
    return cn_world_restore(world, data->data, data->size);
}

static cn_Result lend_or_measure(cn_World* world, int32_t lend) {
    cn_Result result = CN_OK;
    for (int32_t i = 0; lend && result == CN_OK && i < CROWD; i++) {
        cn_Shape* ball;
        if ((result = cn_shape_sphere(1.0F + (float)i, &ball)) != CN_OK) return result;
        result = cn_world_keep_shape(world, ball);
        cn_shape_release(ball);
    }
    if (lend) return result;
    return cn_shapes_bytes((const cn_Shape* const*)shapes, SET_SIZE, &(double){0});
}

TEST(saving_and_reading_can_be_done_again) {
    begin(CN_SOLVER_AUTO);
    for (int32_t variant = 0; variant < 2; variant++) {
        CHECK(fail_each_allocation(write_data, variant) > 0);
        CHECK(fail_each_allocation(read_file, variant) > 0);
        CHECK(fail_each_allocation(restore, variant) > 0);
        CHECK(fail_each_allocation(lend_or_measure, variant) > 0);
    }
    end();
}

static cn_Result list_touches(cn_World* world, int32_t body) {
    const cn_Touch* touches;
    return cn_body_touching(world, (cn_BodyId)body, &touches, &(uint32_t){0});
}

static cn_Result ask(cn_World* world, int32_t question) {
    const cn_Ray path = {{-3, 0.5, 0}, {12, 0, 0}};
    const cn_Position middle = {0, 0.5, 0};
    const cn_Hit* hits;
    const cn_BodyId* ids;
    uint32_t count;
    if (question == 0) return cn_world_cast_all(world, &path, shapes[0], &QUAT_IDENTITY, &EVERYTHING, &hits, &count);
    if (question == 1) return cn_world_overlap(world, &middle, shapes[0], &QUAT_IDENTITY, &EVERYTHING, &ids, &count);
    return list_touches(world, 1);
}

static cn_Result edit(cn_World* world, int32_t seed) {
    return busy_edit(&(Random){.state = (uint64_t)seed}, world, shapes);
}

TEST(queries_and_edits_can_be_made_again) {
    begin(CN_SOLVER_AUTO);
    for (int32_t question = 0; question < 3; question++) CHECK(fail_each_allocation(ask, question) > 0);
    int32_t allocations = 0;
    for (int32_t seed = 0; seed < EDITS; seed++) allocations += fail_each_allocation(edit, seed);
    CHECK(allocations > 0);
    end();
}

// Unlike a whole step, it leaves a world that needs no restore.
static cn_Result step_only(cn_World* world, int32_t seed) {
    cn_Result result = random_step_only(&(Random){.state = (uint64_t)seed}, world);
    CHECK_EQUAL(cn_world_step(world, 0, 1), CN_OK);
    return result;
}

static cn_Result transfer(cn_World* world, int32_t seed) {
    return random_transfer(&(Random){.state = (uint64_t)seed}, world);
}

TEST(things_can_be_stepped_saved_and_restored_again) {
    begin(CN_SOLVER_AUTO);
    for (int32_t seed = 0; seed < TRANSFERS; seed++) CHECK(fail_each_allocation(transfer, seed) > 0);
    CHECK(fail_each_allocation(step_only, 0) > 0);
    end();
}

static void add_joints(cn_World* world, float break_force) {
    cn_JointDef def;
    REQUIRE(cn_joint_defaults(world, CN_JOINT_BALL, 2, 0, &def) == CN_OK);
    def.options.break_force = break_force;
    for (int32_t i = 0; i < CROWD; i++) REQUIRE(cn_joint_create(world, &def, &(cn_JointId){0}) == CN_OK);
}

static void add_crowd_of_joints(cn_World* world) {
    add_joints(world, 0);
}

static void add_crowd_of_exclusions(cn_World* world) {
    add_newcomers(world, shapes[0]);
    for (cn_BodyId a = 1; a <= NEWCOMERS; a++) {
        for (cn_BodyId b = 1; b < a; b++) REQUIRE(cn_world_set_bodies_collide(world, a, b, false) == CN_OK);
    }
}

static void add_crowd_of_contacts(cn_World* world) {
    cn_ChildDef children[CROWD];
    for (int32_t i = 0; i < CROWD; i++)
        children[i] =
            (cn_ChildDef){.shape = shapes[0], .position.x = 0.1F * (float)i, .rotation = QUAT_IDENTITY, .layer = NONE};
    cn_Shape* compound = NULL;
    REQUIRE(cn_shape_compound(children, CROWD, &compound) == CN_OK && cn_body_set_shape(world, 2, compound) == CN_OK);
    cn_shape_release(compound);
}

static void add_crowd_of_sensors(cn_World* world) {
    cn_BodyDef def = scene_body_at(world, 0, 0, 0);
    def.options.motion = CN_KINEMATIC;
    def.velocity.x = 1;
    for (int32_t i = 0; i < CROWD / 2; i++) {
        def.options.sensor = i % 2;
        REQUIRE(cn_body_create(world, shapes[0], &def, &(cn_BodyId){0}) == CN_OK);
    }
}

// Body 2, on the ground.
static cn_World* small_world(bool persisted_events) {
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    cn_BodyDef def = scene_body_at(world, 0, 0.5, 0);
    def.options.persisted_events = persisted_events;
    REQUIRE(cn_body_create(world, shapes[0], &def, &(cn_BodyId){0}) == CN_OK);
    return world;
}

// Makes it the world that open_world gives.
static void put_away(cn_World* world) {
    REQUIRE(cn_world_serialize(world, &file) == CN_OK && cn_world_save(world, &state) == CN_OK);
    cn_world_destroy(world);
}

// Some working arrays start with room for every body, so only these make them grow.
TEST(so_can_calls_on_worlds_in_which_other_things_outnumber_the_bodies) {
    void (*const crowds[])(cn_World*) = {add_crowd_of_joints, add_crowd_of_exclusions, add_crowd_of_contacts,
                                         add_crowd_of_sensors};
    shape_set_make(&(Random){.state = 1}, shapes);
    for (int32_t i = 0; i < COUNT_OF(crowds); i++) {
        cn_World* world = small_world(false);
        crowds[i](world);
        busy_step(world);
        put_away(world);
        CHECK(fail_each_allocation(step, 1) > 0 && fail_each_allocation(write_data, 0) > 0 &&
              fail_each_allocation(read_file, 0) > 0);
        fail_each_allocation(list_touches, 1);
    }
    end();
}

TEST(so_can_steps_that_end_in_many_events_or_broken_joints) {
    shape_set_make(&(Random){.state = 1}, shapes);
    put_away(small_world(true));
    CHECK(fail_each_allocation(step, CROWD) > 0);

    cn_World* world = small_world(false);
    add_joints(world, 1e-3F);
    put_away(world);
    CHECK(fail_each_allocation(step, 1) > 0);
    end();
}

static cn_Result fracture(cn_World* world, int32_t variant) {
    cn_FractureDef def = {.point = {0, 1, 0}, .pieces = 5, .radius = variant == 0 ? -1 : 0};
    return cn_body_fracture(world, 2, &def, &(cn_Fracture){0});
}

TEST(so_can_fractures_and_steps_that_end_in_one) {
    shape_set_make(&(Random){.state = 1}, shapes);
    cn_Shape* post = NULL;
    REQUIRE(cn_shape_cylinder(1.5F, 0.2F, 0, &post) == CN_OK);
    cn_World* world = scene_world(1);
    scene_add_ground(world);
    cn_BodyDef def = scene_body_at(world, 0, 1.5, 0);
    def.options.motion = CN_STATIC;
    REQUIRE(cn_body_create(world, post, &def, &(cn_BodyId){0}) == CN_OK);
    def = scene_body_at(world, 0.45, 2, 0);
    def.velocity.x = -20;
    REQUIRE(cn_body_create(world, post, &def, &(cn_BodyId){0}) == CN_OK);
    cn_BreakableDef breakable = {.body = 2, .impulse = 4000, .pieces = 8, .bonded = true};
    REQUIRE(cn_part_create(world, CN_PART_BREAKABLE, &breakable, sizeof breakable, &(cn_PartId){0}) == CN_OK);
    cn_shape_release(post);
    put_away(world);
    CHECK(fail_each_allocation(fracture, 0) > 0 && fail_each_allocation(fracture, 1) > 0);

    world = open_world();
    uint32_t count = 0;
    CHECK(step(world, 1) == CN_OK && cn_world_fractures(world, &count) != NULL && count == 1);
    cn_world_destroy(world);
    CHECK(fail_each_allocation(step, 1) > 0);
    end();
}

static cn_Result add_deformable(cn_World* world, int32_t kind) {
    return random_deformable(&(Random){.state = (uint64_t)kind}, world, (uint32_t)kind, vec3d(0, 1.1, 0), 2);
}

TEST(so_can_the_makers_of_deformables_and_steps_in_which_those_touch) {
    shape_set_make(&(Random){.state = 1}, shapes);
    put_away(small_world(true));
    for (int32_t kind = CN_PART_ROPE; kind <= CN_PART_PIN; kind++) {
        CHECK(fail_each_allocation(add_deformable, kind) > 0);
        cn_World* world = open_world();
        REQUIRE(add_deformable(world, kind) == CN_OK);
        put_away(world);
    }
    CHECK(fail_each_allocation(step, 2) > 0);
    end();
}

static cn_Result add_particles(cn_World* world, int32_t kind) {
    return random_particles(&(Random){.state = (uint64_t)kind}, world, (uint32_t)kind, vec3d(0.6, 1.1, 0), 0);
}

static cn_Result fill(cn_World* world, int32_t id) {
    cn_Shape* lump = NULL;
    cn_Result result = cn_shape_sphere(0.22F, &lump);
    if (result != CN_OK) return result;
    result =
        cn_particles_fill(world, (cn_PartId)id, lump, &(cn_Position){0.8, 0.4 * id, 0}, &QUAT_IDENTITY, &(Vec3){0});
    cn_shape_release(lump);
    return result;
}

static cn_Result empty(cn_World* world, int32_t id) {
    return cn_particles_remove(world, (cn_PartId)id, NULL, &(cn_Position){0}, &QUAT_IDENTITY);
}

TEST(so_can_calls_on_particles_and_steps_that_emit_them) {
    shape_set_make(&(Random){.state = 1}, shapes);
    put_away(small_world(false));
    for (int32_t kind = CN_PART_LIQUID; kind <= CN_PART_DRAIN; kind++) {
        int32_t id = kind - CN_PART_LIQUID + 1;
        CHECK(fail_each_allocation(add_particles, kind) > 0);
        cn_World* world = open_world();
        REQUIRE(add_particles(world, kind) == CN_OK);
        put_away(world);
        if (kind > CN_PART_GRAINS) continue;
        CHECK(fail_each_allocation(fill, id) > 1);
        world = open_world();
        REQUIRE(fill(world, id) == CN_OK);
        put_away(world);
        CHECK(fail_each_allocation(empty, id) > 0);
    }
    CHECK(fail_each_allocation(step, 2) > 0 && fail_each_allocation(write_data, 0) > 0 &&
          fail_each_allocation(read_file, 0) > 0);
    end();
}

// The newest pairs are listed first, so it is the sensors that find the list full.
TEST(so_can_listing_many_contacts_and_then_many_sensors) {
    shape_set_make(&(Random){.state = 1}, shapes);
    cn_World* world = small_world(false);
    add_crowd_of_contacts(world);
    cn_BodyDef def = scene_body_at(world, 0, 0, 5);
    def.options.motion = CN_STATIC;
    def.options.sensor = true;
    cn_BodyId id;
    for (int32_t i = 0; i < CROWD; i++) REQUIRE(cn_body_create(world, shapes[0], &def, &id) == CN_OK);
    scene_add_ground(world);
    def = scene_body_at(world, 0, 0.3, 5);
    REQUIRE(cn_body_create(world, cn_body_shape(world, 2), &def, &id) == CN_OK);
    busy_step(world);
    put_away(world);
    CHECK(fail_each_allocation(list_touches, (int32_t)id) > 0);
    end();
}
