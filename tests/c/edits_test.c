// Edits under failing allocations, and their files under damage. The leak checker sees whatever is left behind.
#include "state/container.h"
#include "support/harness.h"
#include "support/scene.h"

#define SIDE 12
#define GROUND_COUNT 3

static cn_Shape* cube;

static cn_ChildDef child_at(float x, float y, float z) {
    return (cn_ChildDef){.shape = cube, .position = {x, y, z}, .rotation = {0, 0, 0, 1}, .layer = -1};
}

// Each has its top at y = 1 about (2, 2).
static cn_Result make_ground(int32_t kind, cn_Shape** shape) {
    float heights[SIDE * SIDE] = {0};
    uint8_t cells[SIDE * SIDE * SIDE];
    for (int32_t i = 0; i < COUNT_OF(cells); i++) cells[i] = i / SIDE % SIDE < 2;
    cn_HeightFieldDef def = {
        .heights = heights, .columns = SIDE, .rows = SIDE, .offset = {0, 1, 0}, .scale = {1, 1, 1}};
    if (kind == 0) return cn_shape_height_field(&def, shape);
    if (kind == 1) return cn_shape_voxels(cells, (uint32_t[]){SIDE, SIDE, SIDE}, 0.5F, shape);
    return cn_shape_compound((cn_ChildDef[]){child_at(2, 0.5F, 2), child_at(4, 0.5F, 2)}, 2, shape);
}

// Raises that top to y = 1.5.
static cn_Result raise_ground(int32_t kind, cn_Shape* ground, cn_Shape** shape) {
    cn_ChildDef child = child_at(2, 1, 2);
    if (kind == 0) return cn_shape_with_heights(ground, 2, 2, 1, 1, &(float){0.5F}, shape);
    if (kind == 1) return cn_shape_joined(ground, cube, &child.position, NULL, shape);
    return cn_shape_with_children(ground, &child, 1, &(uint32_t){0}, 1, shape);
}

// Makes every call of an edit once, or twice if it runs out of memory, and gives the hash of the world.
static uint64_t play(int32_t kind, int32_t successes, bool* failed) {
    cn_World* world = scene_world(1);
    cn_Shape* shapes[3];
    REQUIRE(make_ground(kind, &shapes[0]) == CN_OK);
    cn_BodyDef def = scene_body_at(world, 0, 0, 0);
    def.options.motion = CN_STATIC;
    cn_BodyId ground;
    cn_BodyId crate;
    REQUIRE(cn_body_create(world, shapes[0], &def, &ground) == CN_OK);
    def = scene_body_at(world, 2, 1.5, 2);
    REQUIRE(cn_body_create(world, cube, &def, &crate) == CN_OK);
    REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK);
    cn_shape_release(shapes[0]);

    cn_Buffer file = {0};
    uint32_t count;
    fail_allocation_after(successes);
    RETRY(make_ground(kind, &shapes[0]));
    RETRY(raise_ground(kind, shapes[0], &shapes[1]));
    RETRY(cn_shape_patches(shapes[1], shapes[0], NULL, 0, &count));
    RETRY(cn_shape_serialize(shapes[1], &file));
    RETRY(cn_shape_deserialize(file.data, file.size, &shapes[2]));
    RETRY(cn_body_set_shape(world, ground, shapes[2]));
    *failed = allocations_before_failure() < 0;
    stop_failing_allocations();

    cn_Bounds bounds;
    REQUIRE(cn_world_step(world, 1.0F / 60, 1) == CN_OK && cn_body_bounds(world, crate, &bounds) == CN_OK);
    CHECK_NEAR(bounds.min.y, 1.5, 0.02);
    uint64_t hash = scene_hash(world);
    for (int32_t i = 0; i < 3; i++) cn_shape_release(shapes[i]);
    cn_buffer_free(&file);
    cn_world_destroy(world);
    return hash;
}

TEST(an_edit_survives_each_failed_allocation) {
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &cube) == CN_OK);
    for (int32_t kind = 0; kind < GROUND_COUNT; kind++) {
        bool failed = true;
        uint64_t hash = play(kind, INT32_MAX, &(bool){false});
        int32_t successes = 0;
        for (; failed; successes++) CHECK(play(kind, successes, &failed) == hash);
        CHECK(successes > 10);
    }
    cn_shape_release(cube);
}

TEST(so_does_a_split) {
    cn_Shape* bar;
    cn_Shape* cut;
    REQUIRE(cn_shape_voxels((uint8_t[]){1, 1, 1, 1, 1, 1}, (uint32_t[]){6, 1, 1}, 1, &bar) == CN_OK);
    REQUIRE(cn_shape_with_voxels(bar, (int32_t[]){1, 0, 0, 0, 4, 0, 0, 0}, 2, &cut) == CN_OK);
    bool failed = true;
    for (int32_t successes = 0; failed; successes++) {
        cn_Shape* parts[3];
        uint32_t count;
        fail_allocation_after(successes);
        cn_Result result = cn_shape_split(cut, bar, NULL, parts, 3, &count);
        failed = stop_failing_allocations();
        REQUIRE(result == (failed ? CN_OUT_OF_MEMORY : CN_OK));
        for (int32_t i = 0; !failed && i < 3; i++) {
            CHECK_EQUAL(cn_shape_volume(parts[i]), i == 0 ? 2 : 1);
            cn_shape_release(parts[i]);
        }
    }
    cn_shape_release(cut);
    cn_shape_release(bar);
}

// What loads must stand being drawn and edited again.
static bool loads(int32_t kind, const uint8_t* file, uint32_t size) {
    cn_Shape* shape;
    cn_Shape* edited;
    if (cn_shape_deserialize(file, size, &shape) != CN_OK) return false;
    uint32_t counts[2];
    cn_shape_patch_triangles(shape, 0, NULL, NULL, &counts[0], &counts[1]);
    if (raise_ground(kind, shape, &edited) == CN_OK) cn_shape_release(edited);
    cn_shape_release(shape);
    return true;
}

TEST(a_damaged_edit_is_refused_or_is_safe) {
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &cube) == CN_OK);
    for (int32_t kind = 0; kind < GROUND_COUNT; kind++) {
        cn_Shape* ground;
        cn_Shape* edited;
        cn_Buffer file = {0};
        REQUIRE(make_ground(kind, &ground) == CN_OK && raise_ground(kind, ground, &edited) == CN_OK);
        REQUIRE(cn_shape_serialize(edited, &file) == CN_OK);
        int32_t refused = 0;
        // A field's edit is the last record, after the whole of the field.
        for (uint32_t at = kind == 0 ? file.size - 64 : 32; at < file.size; at++) {
            for (uint32_t bit = 1; bit < 256; bit *= 128) {
                file.data[at] ^= bit;
                container_seal(file.data, file.size);
                refused += !loads(kind, file.data, file.size);
                file.data[at] ^= bit;
            }
        }
        container_seal(file.data, file.size);
        CHECK(refused > 20 && loads(kind, file.data, file.size));
        cn_buffer_free(&file);
        cn_shape_release(edited);
        cn_shape_release(ground);
    }
    cn_shape_release(cube);
}
