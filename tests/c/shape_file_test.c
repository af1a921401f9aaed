// Shapes come back from files with every bit, and records that are wrong in a known way are refused for that.
#include <stdlib.h>

#include "shapes/compound.h"
#include "shapes/convex.h"
#include "shapes/kinds.h"
#include "state/shape_records.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/saved_shapes.h"
#include "support/shape_set.h"
#include "support/surfaces.h"

// Where the first record starts in a shape file, and its definition.
#define RECORD 48
#define DEFINITION (RECORD + 20)

static Soup soup;

static void check_and_release(Shape* shape) {
    check_shape_survives_saving(shape);
    cn_shape_release(shape);
}

TEST(every_kind_comes_back_with_every_bit) {
    Random random = {.state = 1};
    for (int32_t round = 0; round < 10; round++) {
        Shape* shapes[SET_SIZE];
        shape_set_make(&random, shapes);
        for (int32_t i = 0; i < SET_SIZE; i++) {
            describe_case("round %d, shape %d", round, i);
            Vec3 factors = random_factors(&random);
            Shape* scaled = NULL;
            REQUIRE(cn_shape_scaled(shapes[i], factors.x, factors.y, factors.z, &scaled) == CN_OK);
            check_and_release(scaled);
            check_and_release(shapes[i]);
        }
    }
}

TEST(rounded_hulls_of_any_proportions_come_back) {
    Random random = {.state = 2};
    for (int32_t i = 0; i < 300; i++) {
        describe_case("hull %d", i);
        double size = random_scale(&random, 1e-2, 1e5);
        Placement placement = {.scale = {size, size * random_scale(&random, 1e-3, 1), 0}};
        placement.scale.z = size * random_scale(&random, 1e-6, 1);
        placement.rotation = random_basis(&random);
        placement.offset = vec3d_scale(random_direction(&random), size * (i % 3) * (i % 50));
        float* points = cloud_make(&random, (CloudKind)(i % CLOUD_KIND_COUNT), 24, &placement);
        Shape* shape = NULL;
        float round = (float)(size * random_scale(&random, 1e-5, 1));
        if (cn_shape_hull(points, 24, round, &shape) == CN_OK) check_and_release(shape);
        free(points);
    }
}

TEST(welded_meshes_and_mirrored_fields_come_back) {
    Random random = {.state = 3};
    for (int32_t i = 0; i < 6; i++) {
        soup_torus(&soup, &random, 3 + 6 * i, 3 + 3 * i, vec3d(0, 10 * i, 0), 1e-7);
        soup.corners[i][1] = soup.corners[i][2];
        soup_add(&soup, vec3(0, 0, 0), vec3(1, 1, 1), vec3(2, 2, 2));
        check_and_release(soup_mesh(&soup, i % 2));
        check_and_release(soup_field(&soup, &random, 0.1 * i));
    }
    soup.count = 0;
    soup_add(&soup, vec3(-0.0F, 0, 0), vec3(0, -0.0F, 1), vec3(1, 0, -0.0F));
    check_and_release(soup_mesh(&soup, false));
}

static cn_Buffer file_of(Shape* shape) {
    cn_Buffer file = {0};
    REQUIRE(cn_shape_serialize(shape, &file) == CN_OK);
    cn_shape_release(shape);
    return file;
}

static uint32_t word_at(const cn_Buffer* file, uint32_t offset) {
    return record_word(&(Reader){file->data + offset, 4, false});
}

static void check_fault(const cn_Buffer* file, const char* fault) {
    describe_case("%s", fault);
    Shape* shape = NULL;
    CHECK_EQUAL(cn_shape_deserialize(file->data, file->size, &shape), CN_DATA_CORRUPT);
    check_true(strstr(cn_data_fault(), fault) != NULL && shape == NULL, cn_data_fault(), __FILE__, __LINE__);
}

static void check_refused_with(cn_Buffer* file, uint32_t offset, uint32_t word, const char* fault) {
    uint32_t old = word_at(file, offset);
    memcpy(file->data + offset, &word, sizeof word);
    container_seal(file->data, file->size);
    check_fault(file, fault);
    memcpy(file->data + offset, &old, sizeof old);
}

TEST(a_hull_must_be_closed_and_convex) {
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    Shape* shape = NULL;
    REQUIRE(cn_shape_hull(points, 4, 0, &shape) == CN_OK);
    cn_Buffer file = file_of(shape);
    uint32_t vertices = DEFINITION + 24;
    uint32_t corners = vertices + 4 * 28 + 5 * 2;
    uint32_t pair = word_at(&file, corners);
    check_refused_with(&file, DEFINITION, 257, "number of vertices");
    check_refused_with(&file, DEFINITION + 4, 5, "number of vertices");
    check_refused_with(&file, vertices, 0x7fc00000, "out of range");
    check_refused_with(&file, vertices, 0x40000000, "not convex");
    check_refused_with(&file, corners, pair << 16 | pair >> 16, "not closed");
    check_refused_with(&file, corners, pair | 4, "not closed");
    check_refused_with(&file, RECORD + 8, 99, "no known kind");
    check_refused_with(&file, RECORD + 12, UINT32_MAX, "runs past");
    cn_buffer_free(&file);
}

static const Mat3 STRETCH = {{1, 0, 0}, {0, 2, 0}, {0, 0, 3}};

TEST(a_stretched_shape_must_have_a_source_that_scaling_would_stretch) {
    Shape* sources[4];
    REQUIRE(cn_shape_cone(1, 1, 0, &sources[0]) == CN_OK);
    REQUIRE(shape_stretched(sources[0], &STRETCH, &sources[1]) == CN_OK);
    REQUIRE(cn_shape_box(1, 1, 1, 0, &sources[2]) == CN_OK);
    REQUIRE(cn_shape_ellipsoid(1, 2, 3, &sources[3]) == CN_OK);
    check_shape_survives_saving(sources[1]);
    for (int32_t i = 1; i < 4; i++) {
        Shape* shape = NULL;
        REQUIRE(shape_stretched(sources[i], &STRETCH, &shape) == CN_OK);
        cn_Buffer file = file_of(shape);
        check_fault(&file, "not made from a curved one");
        cn_buffer_free(&file);
    }
    for (int32_t i = 0; i < 4; i++) cn_shape_release(sources[i]);
}

// An ellipsoid has a `mapped` of its own, so convex_mapped knows nothing of it.
TEST(a_kind_that_convex_mapped_does_not_know_is_stretched) {
    Shape* source = NULL;
    Shape* shape = NULL;
    REQUIRE(cn_shape_ellipsoid(1, 2, 3, &source) == CN_OK);
    REQUIRE(convex_mapped(source, &STRETCH, NULL, &shape) == CN_OK);
    CHECK(shape->kind == SHAPE_STRETCHED && shape->source == source);
    cn_shape_release(shape);
    cn_shape_release(source);
}

TEST(a_mesh_must_have_each_triangle_once_in_a_tree) {
    soup_torus(&soup, &(Random){.state = 4}, 8, 8, vec3d(0, 0, 0), 0);
    cn_Buffer file = file_of(soup_mesh(&soup, false));
    uint32_t triangles = DEFINITION + 16 + 12 * word_at(&file, DEFINITION);
    uint32_t links = DEFINITION + word_at(&file, RECORD + 12) + 2 * (uint32_t)soup.count;
    check_refused_with(&file, DEFINITION + 4, CN_MAX_TRIANGLES, "number of vertices or triangles");
    check_refused_with(&file, DEFINITION + 8, 1000000, "number of vertices or triangles");
    check_refused_with(&file, triangles, word_at(&file, DEFINITION), "indices are wrong");
    check_refused_with(&file, triangles + 12, word_at(&file, triangles + 28), "indices are wrong");
    check_refused_with(&file, links + 16, 1, "tree is broken");
    check_refused_with(&file, links + 4, 1, "tree is broken");
    check_refused_with(&file, links + 4, NO_LINK, "tree is broken");
    check_refused_with(&file, links + 4, 1000, "tree is broken");
    check_refused_with(&file, links + 4, ~(4U * (uint32_t)soup.count), "tree is broken");
    cn_buffer_free(&file);
}

// Each node has one triangle and the next node.
TEST(a_tree_may_be_no_deeper_than_a_walk_can_hold) {
    soup_torus(&soup, &(Random){.state = 5}, 8, 8, vec3d(0, 0, 0), 0);
    for (int32_t depth = PACKED_MAX_HEIGHT + 1; depth >= PACKED_MAX_HEIGHT; depth--) {
        soup.count = depth;
        Shape* mesh = soup_mesh(&soup, false);
        int32_t links[PACKED_MAX_HEIGHT + 1][LANES] = {0};
        for (int32_t i = 0; i < depth; i++) {
            links[i][0] = ~(4 * i);
            links[i][1] = (i + 1) % depth;
        }
        SurfaceData data = mesh->surface->data;
        Reader reader = {(const uint8_t*)links, (uint32_t)depth * sizeof *links, false};
        CHECK_EQUAL(mesh_tree_read(&reader, &data), depth > PACKED_MAX_HEIGHT ? CN_DATA_CORRUPT : CN_OK);
        memory_free(data.nodes);
        cn_shape_release(mesh);
    }
}

TEST(keys_that_crowd_the_table_are_refused) {
    cn_Buffer file = {0};
    Writer writer = writer_begin(&file, CN_DATA_SHAPE);
    writer_section(&writer, SHAPES_TAG, 1);
    for (uint64_t i = 0; i < 1000; i++) {
        uint64_t key = i * 0xf1de83e19937733dULL; // The inverse of the table's multiplier.
        writer_append(&writer, &key, sizeof key);
        writer_append(&writer, (uint32_t[7]){SHAPE_PLANE, 16}, 28);
    }
    REQUIRE(writer_finish(&writer) == CN_OK);
    check_fault(&file, "not hashes");
    cn_buffer_free(&file);
}

TEST(lack_of_memory_is_reported_and_leaks_nothing) {
    Shape* shapes[SET_SIZE];
    cn_ChildDef children[SET_SIZE] = {0};
    shape_set_make(&(Random){.state = 6}, shapes);
    for (int32_t i = 0; i < SET_SIZE; i++) children[i] = (cn_ChildDef){.shape = shapes[i], .rotation = QUAT_IDENTITY};
    Shape* all = NULL;
    REQUIRE(cn_shape_compound(children, SET_SIZE, &all) == CN_OK);
    cn_Buffer file = {0};
    for (int32_t stage = 0; stage < 3; stage++) {
        if (stage == 2) data_make_foreign(file.data, file.size);
        bool failed = true;
        for (int32_t count = 0; failed; count++) {
            Shape* copy = NULL;
            if (stage == 0) cn_buffer_free(&file);
            fail_allocation_after(count);
            cn_Result result =
                stage == 0 ? cn_shape_serialize(all, &file) : cn_shape_deserialize(file.data, file.size, &copy);
            failed = stop_failing_allocations();
            CHECK_EQUAL(result, failed ? CN_OUT_OF_MEMORY : CN_OK);
            if (copy != NULL) cn_shape_release(copy);
        }
    }
    cn_buffer_free(&file);
    cn_shape_release(all);
    for (int32_t i = 0; i < SET_SIZE; i++) cn_shape_release(shapes[i]);
}
