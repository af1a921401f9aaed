#include <stdlib.h>

#include "support/clouds.h"
#include "support/harness.h"
#include "support/hull_check.h"
#include "support/saved_shapes.h"

// A simplified outline loses at most this share of the cloud's radius.
#define OUTLINE_LOSS 0.002

typedef struct Outcome {
    int32_t vertices, faces;
    double volume;
} Outcome;

static double rounding_of(const Placement* placement) {
    return ROUNDINGS * FLT_EPSILON * (vec3d_length(placement->scale) + vec3d_length(placement->offset));
}

static void check_vertices_are_from_cloud(const Shape* shape, const float* points, int32_t count, double tolerance) {
    for (int32_t v = 0; v < shape->hull->vertex_count; v++) {
        Vec3d vertex = vec3d_add(vec3_widen(hull_vertex(shape->hull, v)), vec3_widen(shape->centroid));
        int32_t i = 0;
        while (i < count && vec3d_length_squared(vec3d_sub(cloud_point(points, i), vertex)) > tolerance * tolerance)
            i++;
        CHECK(i < count);
    }
}

// Builds and checks a hull that may lose `loss` of the cloud's radius, beyond rounding, and gain `thickening`.
static Outcome try_cloud(Random* random, CloudKind kind, int32_t count, const Placement* placement, double loss,
                         double thickening) {
    Vec3d scale = placement->scale;
    describe_case("kind %d, %d points, scale %g %g %g, %g from the origin, state %llu", kind, count, scale.x, scale.y,
                  scale.z, vec3d_length(placement->offset), (unsigned long long)random->state);
    float* points = cloud_make(random, kind, count, placement);
    Shape* shape = NULL;
    REQUIRE(cn_shape_hull(points, count, 0, &shape) == CN_OK);
    double rounding = rounding_of(placement);
    check_hull(shape->hull, rounding);
    check_holds_cloud(shape, points, count, rounding + loss * max_d(scale.x, max_d(scale.y, scale.z)));
    check_vertices_are_from_cloud(shape, points, count, rounding + thickening);
    CHECK(shape->inner_radius > 0 && shape->volume > 0);
    CHECK(shape->unit_inertia.x > 0 && shape->unit_inertia.y > 0 && shape->unit_inertia.z > 0);
    check_shape_survives_saving(shape);
    Outcome outcome = {shape->hull->vertex_count, shape->hull->face_count, shape->volume};
    cn_shape_release(shape);
    free(points);
    return outcome;
}

// Mostly turned at random, and up to `distance` from the origin.
static Placement place(Random* random, Vec3d scale, double distance) {
    Placement placement = {scale, BASIS_IDENTITY, vec3d_scale(random_in_cube(random), distance)};
    if (random_chance(random, 0.8)) placement.rotation = random_basis(random);
    return placement;
}

static Vec3d random_proportions(Random* random, double size) {
    return vec3d_scale(vec3d_add_scaled(vec3d(0.6, 0.6, 0.6), random_in_cube(random), 0.4), size);
}

// Even, so that it suits a prism.
static int32_t random_count(Random* random, int32_t most) {
    return 2 * (int32_t)random_scale(random, 4, most / 2.0);
}

TEST(four_points_make_a_tetrahedron) {
    Random random = {.state = 1};
    for (int32_t i = 0; i < 200; i++) {
        Placement placement = place(&random, random_proportions(&random, 1), 1);
        Outcome outcome = try_cloud(&random, i % 2 ? CLOUD_CONE : CLOUD_LATTICE, 4, &placement, 0, 0);
        CHECK_EQUAL(outcome.vertices, 4);
        CHECK_EQUAL(outcome.faces, 4);
    }
}

TEST(small_clouds_of_every_kind_and_size_are_held_to_rounding) {
    Random random = {.state = 2};
    for (int32_t i = 0; i < 700; i++) {
        double size = random_scale(&random, 4e-6, 3e8);
        Placement placement = place(&random, random_proportions(&random, size), size);
        try_cloud(&random, i % CLOUD_KIND_COUNT, random_count(&random, HULL_MAX_VERTICES), &placement, 0, 0);
    }
}

TEST(large_clouds_are_simplified_with_little_loss) {
    Random random = {.state = 3};
    for (int32_t count = 1000; count <= 100000; count *= 10) {
        for (CloudKind kind = 0; kind < CLOUD_KIND_COUNT; kind++) {
            Placement placement = place(&random, vec3d(1, 1, 1), 1);
            Outcome outcome = try_cloud(&random, kind, count, &placement, SIMPLIFIED_LOSS, 0);
            if (kind != CLOUD_SPHERE) continue;
            CHECK_EQUAL(outcome.vertices, HULL_MAX_VERTICES);
            CHECK_NEAR(outcome.volume / (4 * PI / 3), 0.975, 0.025);
        }
    }
}

TEST(a_rounded_box_has_six_faces_whatever_lies_on_them) {
    Random random = {.state = 4};
    for (int32_t i = 0; i < 300; i++) {
        Vec3d half = random_proportions(&random, random_scale(&random, 1e-3, 1e3));
        Placement placement = place(&random, half, half.x * random_scale(&random, 0.01, 300));
        int32_t count = i == 0 ? 100000 : random_count(&random, 1000);
        Outcome outcome = try_cloud(&random, CLOUD_BOX_SKIN, count, &placement, 0, 0);
        CHECK_EQUAL(outcome.vertices, 8);
        CHECK_EQUAL(outcome.faces, 6);
    }
}

TEST(rounded_prisms_and_cones_have_one_face_for_each_side_and_cap) {
    Random random = {.state = 5};
    for (int32_t sides = 3; sides <= HULL_MAX_VERTICES / 2; sides++) {
        Placement placement = place(&random, vec3d(1, random_scale(&random, 0.05, 10), 1), 10);
        Outcome prism = try_cloud(&random, CLOUD_PRISM, 2 * sides, &placement, 0, 0);
        CHECK_EQUAL(prism.vertices, 2 * sides);
        CHECK_EQUAL(prism.faces, sides + 2);
        CHECK_EQUAL(try_cloud(&random, CLOUD_CONE, sides + 1, &placement, 0, 0).faces, sides + 1);
    }
}

TEST(clouds_far_from_the_origin_are_as_sound) {
    Random random = {.state = 6};
    for (int32_t i = 0; i < 350; i++) {
        Vec3d half = random_proportions(&random, 1);
        Placement placement = place(&random, half, random_scale(&random, 100, 1e6));
        try_cloud(&random, i % CLOUD_KIND_COUNT, 16 + random_count(&random, 200), &placement, 0, 0);
    }
}

TEST(a_cube_one_float_wide_is_still_a_cube) {
    Random random = {.state = 7};
    Placement placement = {{0.5, 0.5, 0.5}, BASIS_IDENTITY, {1e7 + 0.5, 1e7 + 0.5, -1e7 + 0.5}};
    Outcome outcome = try_cloud(&random, CLOUD_BOX_SKIN, 8, &placement, 0, 0);
    CHECK_EQUAL(outcome.faces, 6);
    CHECK_EQUAL(outcome.volume, 1);
}

TEST(nearly_flat_clouds_keep_their_outline) {
    Random random = {.state = 8};
    for (int32_t i = 0; i < 700; i++) {
        Placement placement = place(&random, vec3d(1, random_scale(&random, 1e-9, 1e-2), 1), 1);
        int32_t count = i < CLOUD_KIND_COUNT ? 100000 : random_count(&random, HULL_MAX_VERTICES);
        try_cloud(&random, i % CLOUD_KIND_COUNT, count, &placement,
                  i < CLOUD_KIND_COUNT ? SIMPLIFIED_LOSS : SHARP_EDGE_LOSS, 0.002);
    }
}

TEST(a_simplified_coin_keeps_its_rim) {
    Random random = {.state = 12};
    for (int32_t i = 0; i < 12; i++) {
        Placement placement = place(&random, vec3d(1, 3e-5 + 2e-6 * i, 1), 1);
        try_cloud(&random, CLOUD_PRISM, 1000, &placement, OUTLINE_LOSS, 0.002);
    }
}

TEST(a_flat_cloud_becomes_a_thin_prism) {
    Random random = {.state = 9};
    for (int32_t i = 0; i < 100; i++) {
        Placement placement = place(&random, vec3d(1, 0, 1), random_scale(&random, 0.01, 100));
        int32_t sides = 3 + i % 30;
        CHECK_EQUAL(try_cloud(&random, CLOUD_PRISM, 2 * sides, &placement, 0, 0.001).faces, sides + 2);
        Outcome square = try_cloud(&random, CLOUD_BOX_SKIN, 100, &placement, 0, 0.001);
        CHECK_EQUAL(square.faces, 6);
        CHECK_NEAR(square.volume / 4, 0.0015, 0.0005);
    }
    Placement placement = place(&random, vec3d(1, 0, 1), 1);
    CHECK_EQUAL(try_cloud(&random, CLOUD_PRISM, 10000, &placement, OUTLINE_LOSS, 0.001).faces, 128 + 2);
    CHECK_EQUAL(try_cloud(&random, CLOUD_FILLED_CUBE, 3, &placement, 0, 0.001).faces, 5);
}

TEST(needles_and_ribbons_are_sound) {
    Random random = {.state = 10};
    for (int32_t i = 0; i < 700; i++) {
        double width = random_scale(&random, 3e-5, 1e-2);
        Placement placement =
            place(&random, vec3d(width, 1, i % 3 ? width : width * random_scale(&random, 1e-4, 1)), 1);
        try_cloud(&random, i % CLOUD_KIND_COUNT, 8 + random_count(&random, 200), &placement, SHARP_EDGE_LOSS, 2e-5);
    }
}

TEST(points_and_lines_are_degenerate) {
    Random random = {.state = 11};
    for (int32_t i = 0; i < 300; i++) {
        Placement placement = place(&random, vec3d(i % 3 != 0, 0, 0), random_scale(&random, 0.01, 1000));
        int32_t count = i < 6 ? i : random_count(&random, 1000);
        describe_case("cloud %d", i);
        float* points = cloud_make(&random, CLOUD_FILLED_CUBE, count, &placement);
        Shape* shape = NULL;
        CHECK_EQUAL(cn_shape_hull(points, count, 0, &shape), CN_DEGENERATE_SHAPE);
        CHECK(shape == NULL);
        free(points);
    }
}

// Rounding its corners turns the short edges of this ribbon.
TEST(edges_are_still_convex_when_their_ends_are_floats) {
    const Vec3 points[] = {{518.365173F, 2240.42603F, 2692.95557F},    {-920.276794F, -1218.33923F, -198.75528F},
                           {-1120.87146F, -1700.56909F, -601.984924F}, {-1120.8689F, -1700.57031F, -601.984741F},
                           {304.283478F, 1725.46667F, 2262.55298F},    {493.813965F, 2181.10376F, 2643.62671F},
                           {-920.274231F, -1218.34045F, -198.755112F}};
    Shape* shape = NULL;
    REQUIRE(cn_shape_hull(&points->x, COUNT_OF(points), 0, &shape) == CN_OK);
    check_hull(shape->hull, ROUNDINGS * FLT_EPSILON * points->z);
    cn_shape_release(shape);
}

// Floats cannot tell the faces of so low a cone apart.
TEST(a_disc_with_one_point_barely_above_it_keeps_its_rim) {
    Random random = {.state = 13};
    for (int32_t i = 0; i < 10; i++) {
        describe_case("disc %d", i);
        Placement placement = place(&random, vec3d(1, 0, 1), 0);
        float* points = cloud_make(&random, CLOUD_PRISM, 500, &placement);
        *(Vec3*)points = vec3d_round(vec3d_add_scaled(cloud_point(points, 0), placement.rotation.y, 2e-4));
        Shape* shape = NULL;
        REQUIRE(cn_shape_hull(points, 500, 0, &shape) == CN_OK);
        check_holds_cloud(shape, points, 500, SHARP_EDGE_LOSS);
        cn_shape_release(shape);
        free(points);
    }
}
