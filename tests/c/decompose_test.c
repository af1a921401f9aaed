#include "shapes/compound.h"
#include "support/harness.h"

#define MOST_TRIANGLES 3

typedef struct Soup {
    Vec3 corners[3 * MOST_TRIANGLES];
    uint32_t count;
} Soup;

static cn_Result decompose_soup(const Soup* soup, uint32_t max_hulls, float tolerance, cn_Shape** shape) {
    cn_MeshDef def = {.vertices = &soup->corners[0].x, .vertex_count = 3 * soup->count, .triangle_count = soup->count};
    return cn_shape_decompose(&def, max_hulls, tolerance, shape);
}

// Two long, narrow strips, end to end.
static const Soup STRIPS = {{{0, 0, 0}, {40, 0, 0}, {0, 1, 0}, {100, 0, 0}, {60, 0, 0}, {100, 0, 1}}, 2};

TEST(bad_arguments_and_meshes_without_area_are_refused) {
    cn_Shape* shape = NULL;
    CHECK_EQUAL(decompose_soup(&STRIPS, 0, 0, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(decompose_soup(&STRIPS, CN_MAX_HULLS + 1, 0, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(decompose_soup(&STRIPS, 1, NAN, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(decompose_soup(&(Soup){{{0, INFINITY, 0}}, 1}, 1, 0, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(decompose_soup(&(Soup){.count = 0}, 1, 0, &shape), CN_DEGENERATE_SHAPE);
    CHECK_EQUAL(decompose_soup(&(Soup){.count = 3}, 1, 0, &shape), CN_DEGENERATE_SHAPE);
    CHECK_EQUAL(decompose_soup(&(Soup){{{1e-40F, 0, 0}, {0, 1e-41F, 0}}, 1}, 4, 0, &shape), CN_DEGENERATE_SHAPE);
    CHECK_EQUAL(decompose_soup(&(Soup){{{1e9F, 0, 0}, {0, 1e-20F, 0}}, 1}, 4, 0, &shape), CN_DEGENERATE_SHAPE);
    CHECK(shape == NULL);
}

TEST(running_out_of_memory_at_any_point_is_reported_and_leaks_nothing) {
    for (int32_t allowed = 0;; allowed++) {
        describe_case("allocation %d", allowed);
        cn_Shape* shape = NULL;
        fail_allocation_after(allowed);
        cn_Result result = decompose_soup(&STRIPS, 2, 0, &shape);
        if (stop_failing_allocations()) {
            CHECK_EQUAL(result, CN_OUT_OF_MEMORY);
            continue;
        }
        REQUIRE(result == CN_OK);
        CHECK_EQUAL(shape->compound->leaf_count, 2);
        CHECK(allowed > 10);
        cn_shape_release(shape);
        return;
    }
}
