#include <stdlib.h>

#include "shapes/compound.h"
#include "support/harness.h"
#include "support/random.h"

#define MOST_TRIANGLES 24

typedef struct Soup {
    Vec3 corners[3 * MOST_TRIANGLES];
    uint32_t count;
} Soup;

static cn_Result decompose_soup(const Soup* soup, uint32_t max_hulls, float tolerance, cn_Shape** shape) {
    cn_MeshDef def = {.vertices = &soup->corners[0].x, .vertex_count = 3 * soup->count, .triangle_count = soup->count};
    return cn_shape_decompose(&def, max_hulls, tolerance, shape);
}

// How far a point is above the faces of the hull that holds it best.
static double height_over(const cn_Shape* shape, Vec3 point) {
    double least = INFINITY;
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) {
        const Leaf* leaf = &shape->compound->leaves[i];
        Vec3 local = vec3_sub(vec3_sub(point, shape->centroid), leaf->pose.origin);
        const Hull* hull = leaf->shape->hull;
        double height = -INFINITY;
        for (int32_t face = 0; face < hull->face_count; face++) {
            height = fmax(height, vec3_dot(hull_normal(hull, face), local) - hull_offset(hull, face));
        }
        least = fmin(least, height);
    }
    return least;
}

static bool has_area(const Vec3 p[3]) {
    return vec3d_length(vec3d_cross(vec3_widen(vec3_sub(p[1], p[0])), vec3_widen(vec3_sub(p[2], p[0])))) > 0;
}

// On a coarse lattice, triangles share planes, edges and corners, and some have no area.
static Soup random_soup(Random* random, Vec3 stretch, bool on_lattice) {
    Soup soup = {.count = 2 + (uint32_t)random_below(random, MOST_TRIANGLES - 1)};
    for (uint32_t i = 0; i < 3 * soup.count; i++) {
        Vec3d p = random_in_cube(random);
        if (on_lattice) p = vec3d(round(p.x), round(p.y), round(p.z));
        soup.corners[i] = vec3_mul(vec3d_round(p), stretch);
    }
    return soup;
}

TEST(any_soup_is_covered_within_the_budget_and_its_own_box) {
    static const Vec3 STRETCHES[] = {{1, 1, 1}, {1e9F, 1e8F, 2e7F}, {1e-4F, 1e-5F, 1e-5F},
                                     {5, 0, 1}, {1, 1e-3F, 1e-3F},  {1, 1e-4F, 0.2F}};
    const char* cases = getenv("CAIRN_FUZZ_CASES");
    for (int32_t seed = 0; seed < (cases != NULL ? strtol(cases, NULL, 10) : COUNT_OF(STRETCHES)); seed++) {
        describe_case("seed %d", seed);
        Random random = {(uint64_t)seed};
        Vec3 stretch = STRETCHES[seed % COUNT_OF(STRETCHES)];
        Soup soup = random_soup(&random, stretch, random_chance(&random, 0.5));
        int32_t budget = 1 + random_below(&random, 4);
        cn_Shape* shape = NULL;
        bool solid = false;
        for (size_t i = 0; i < soup.count; i++) solid |= has_area(&soup.corners[3 * i]);
        CHECK_EQUAL(decompose_soup(&soup, (uint32_t)budget, 0, &shape), solid ? CN_OK : CN_DEGENERATE_SHAPE);
        if (shape == NULL) continue;
        CHECK_AT_MOST(shape->compound->leaf_count, budget);
        double size = 2 * vec3_length(stretch);
        for (const Vec3* p = soup.corners; p < soup.corners + 3 * (size_t)soup.count; p += 3) {
            if (!has_area(p)) continue;
            CHECK_AT_MOST(height_over(shape, p[0]), 0.004 * size);
            CHECK_AT_MOST(height_over(shape, vec3_scale(vec3_add(vec3_add(p[0], p[1]), p[2]), 1.0F / 3)), 0.004 * size);
        }
        cn_Bounds bounds;
        cn_shape_bounds(shape, &bounds);
        CHECK_AT_MOST(fmax(bounds.max.y, -bounds.min.y), stretch.y + 0.006 * size);
        cn_shape_release(shape);
    }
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
