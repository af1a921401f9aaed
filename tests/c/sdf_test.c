#include "shapes/sdf/sdf.h"
#include "state/container.h"
#include "support/harness.h"
#include "support/saved_shapes.h"

static const Vec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
static const uint32_t FACES[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
static const cn_MeshDef TETRAHEDRON = {
    .vertices = &CORNERS[0].x, .vertex_count = 4, .indices = FACES, .triangle_count = 4};

// Bakes a field, joins a ball that makes its root grow, compares the two, and saves and loads the second.
static cn_Result bake_edit_and_load(void) {
    cn_Shape* shapes[4] = {0};
    cn_Buffer file = {0};
    uint32_t count = 0;
    cn_Result result = cn_shape_sdf(&TETRAHEDRON, 0.25F, &shapes[0]);
    if (result == CN_OK) result = cn_shape_sphere(0.5F, &shapes[1]);
    if (result == CN_OK) result = cn_shape_joined(shapes[0], shapes[1], &(Vec3){5, 0, 0}, NULL, &shapes[2]);
    if (result == CN_OK) result = cn_shape_patches(shapes[2], shapes[0], NULL, 0, &count);
    if (result == CN_OK) result = cn_shape_serialize(shapes[2], &file);
    if (result == CN_OK) result = cn_shape_deserialize(file.data, file.size, &shapes[3]);
    if (result == CN_OK) CHECK(count > 0 && shapes[3]->content_hash == shapes[2]->content_hash);
    for (int32_t i = 0; i < 4; i++) {
        if (shapes[i] != NULL) cn_shape_release(shapes[i]);
    }
    cn_buffer_free(&file);
    return result;
}

TEST(running_out_of_memory_at_any_point_is_reported_and_leaks_nothing) {
    // After the first few, the allocations are those of bricks and nodes, which all fail alike.
    for (int32_t allowed = 0;; allowed += allowed < 24 ? 1 : 11) {
        describe_case("allocation %d", allowed);
        fail_allocation_after(allowed);
        cn_Result result = bake_edit_and_load();
        bool failed = stop_failing_allocations();
        CHECK_EQUAL(result, failed ? CN_OUT_OF_MEMORY : CN_OK);
        if (!failed) return;
    }
}

TEST(a_damaged_file_is_refused_or_gives_a_field_that_answers) {
    cn_Shape* shape = NULL;
    cn_Buffer file = {0};
    REQUIRE(cn_shape_sdf(&TETRAHEDRON, 0.25F, &shape) == CN_OK && cn_shape_serialize(shape, &file) == CN_OK);
    check_shape_survives_saving(shape);
    int32_t refused = 0;
    for (uint32_t at = 32; at < file.size; at += at < 200 ? 3 : 2111) {
        uint8_t flip = (uint8_t)(1 << at % 7);
        file.data[at] ^= flip;
        container_seal(file.data, file.size);
        cn_Shape* copy = NULL;
        if (cn_shape_deserialize(file.data, file.size, &copy) == CN_OK) {
            CHECK(copy->volume > 0 && shape_class(copy)->nearest(copy, vec3(2, 2, 2), FLT_MAX).fraction < FLT_MAX);
            cn_shape_release(copy);
        } else {
            refused++;
        }
        file.data[at] ^= flip;
    }
    CHECK(refused > 0);
    cn_buffer_free(&file);
    cn_shape_release(shape);
}
