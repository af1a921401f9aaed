// Rounded, conical and stretched shapes, and the plane.
#include <stdlib.h>

#include "shapes/convex.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/oracle.h"

#define MADE(call) (REQUIRE((call) == CN_OK), shape)

static double moment_about(const Shape* shape, Vec3d axis) {
    Vec3d a = vec3_widen(quat_unrotate(shape->inertia_rotation, vec3d_round(axis)));
    return vec3d_dot(vec3d(a.x * a.x, a.y * a.y, a.z * a.z), vec3_widen(shape->unit_inertia));
}

// The integrals of 1, p and the square of the distance from one axis through the origin.
typedef struct Sums {
    Vec3d axis;
    double volume, second;
    Vec3d first;
} Sums;

static double squared_from(Vec3d axis, Vec3d p) {
    return vec3d_length_squared(vec3d_cross(axis, p));
}

static void add_mass(Sums* sums, Vec3d at, double volume) {
    sums->volume += volume;
    sums->first = vec3d_add_scaled(sums->first, at, volume);
    sums->second += volume * squared_from(sums->axis, at);
}

static void check_sums(const Shape* shape, const Sums* sums, double tolerance) {
    Vec3d center = vec3d_scale(sums->first, 1 / sums->volume);
    CHECK_NEAR(shape->volume / sums->volume, 1, tolerance);
    CHECK_AT_MOST(vec3d_length(vec3d_sub(center, vec3_widen(shape->centroid))), tolerance);
    CHECK_NEAR(moment_about(shape, sums->axis) / (sums->second / sums->volume - squared_from(sums->axis, center)), 1,
               tolerance);
}

static void check_slices(Shape* shape, double half, double bottom, double top, double round) {
    const int32_t slices = 20000;
    Sums sums = {.axis = {2.0 / 7, 6.0 / 7, 3.0 / 7}};
    for (int32_t i = 0; i < slices; i++) {
        double t = (i + 0.5) / slices;
        double y = half * (2 * t - 1);
        double radius =
            bottom + t * (top - bottom) - round + sqrt(round * round - pow(max_d(fabs(y) - half + round, 0), 2));
        // A disc has the moments of four masses at 1 / √2 of its radius.
        for (int32_t k = 0; k < 4; k++) {
            add_mass(&sums, vec3d(k & 1 ? radius / 2 : -radius / 2, y, k & 2 ? radius / 2 : -radius / 2),
                     PI * radius * radius * half / slices / 2);
        }
    }
    check_sums(shape, &sums, 2e-6);
    CHECK_EQUAL(shape->unit_inertia.x, shape->unit_inertia.z);
    cn_shape_release(shape);
}

TEST(cylinders_and_cones_weigh_what_their_slices_add_up_to) {
    const float cylinders[][3] = {{1, 0.5F, 0}, {1, 0.5F, 0.2F}, {0.1F, 2, 0.1F}, {1, 0.5F, 0.5F}, {1, 1, 1}};
    const float cones[][3] = {{1, 0.5F, 0}, {0.2F, 0, 3}, {1, 0.7F, 0.3F}, {1, 2, 2}};
    Shape* shape = NULL;
    for (int32_t i = 0; i < COUNT_OF(cylinders); i++) {
        const float* c = cylinders[i];
        check_slices(MADE(cn_shape_cylinder(c[0], c[1], c[2], &shape)), c[0], c[1], c[1], c[2]);
    }
    for (int32_t i = 0; i < COUNT_OF(cones); i++) {
        const float* c = cones[i];
        check_slices(MADE(cn_shape_cone(c[0], c[1], c[2], &shape)), c[0], c[1], c[2], 0);
    }
}

TEST(a_rounded_box_weighs_as_the_rounded_hull_of_its_corners) {
    Random random = {.state = 1};
    for (int32_t i = 0; i < 30; i++) {
        Vec3 half = vec3d_round(vec3d_add(random_in_cube(&random), vec3d(1.5, 1.5, 1.5)));
        float round = (float)random_between(&random, 0, 0.49);
        Placement placement = {vec3_widen(half), random_basis(&random), {0, 0, 0}};
        float* points = cloud_make(&random, CLOUD_BOX_SKIN, 8, &placement);
        Shape* shape = NULL;
        Shape* box = MADE(cn_shape_box(half.x, half.y, half.z, round, &shape));
        Shape* hull = MADE(cn_shape_hull(points, 8, round, &shape));
        Vec3d axis = random_direction(&random);
        CHECK_NEAR(hull->volume / box->volume, 1, 1e-5);
        CHECK_NEAR(moment_about(hull, basis_apply(&placement.rotation, axis)) / moment_about(box, axis), 1, 1e-5);
        CHECK_NEAR(hull->inner_radius, box->inner_radius, 1e-5);
        CHECK_EQUAL(hull->hull->vertex_count, 8);
        free(points);
        cn_shape_release(box);
        cn_shape_release(hull);
    }
}

TEST(a_rounded_tetrahedron_weighs_what_its_cells_add_up_to) {
    static Solid solid;
    const int32_t cells = 48;
    const float points[] = {0, 0, 0, 1, 0.1F, 0, 0.2F, 0.8F, 0.1F, 0.1F, 0.2F, 1};
    Shape* shape = NULL;
    solid_place(&solid, MADE(cn_shape_hull(points, 4, 0.1F, &shape)), &BASIS_IDENTITY, vec3d(0, 0, 0));
    Sums sums = {.axis = {2.0 / 7, 6.0 / 7, 3.0 / 7}};
    double cell = 1.0 / cells;
    for (int32_t i = 0; i < cells * cells * cells; i++) {
        int32_t row = i / cells;
        int32_t layer = row / cells;
        Vec3d at = vec3d_scale(vec3d(i % cells + 0.5, row % cells + 0.5, layer + 0.5), cell);
        if (at.x + at.y + at.z > 1.4) continue;
        double distance = solid_distance(&solid, vec3d_sub(at, vec3_widen(shape->centroid)));
        add_mass(&sums, at, cell * cell * cell * min_d(max_d(0.5 - distance / cell, 0), 1));
    }
    check_sums(shape, &sums, 5e-3);
    cn_shape_release(shape);
}

TEST(rounding_keeps_the_outer_size_down_to_no_core_at_all) {
    const float sizes[][3] = {{1, 1, 1}, {1, 3, 1}, {3, 1, 1}, {2, 1, 3}};
    const ShapeKind kinds[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX, SHAPE_BOX};
    const double volumes[] = {4 * PI / 3, 16 * PI / 3, 16 * PI / 3, 16 + 22 * PI / 3};
    for (int32_t i = 0; i < COUNT_OF(sizes); i++) {
        Shape* shape = NULL;
        cn_Bounds bounds;
        cn_shape_bounds(MADE(cn_shape_box(sizes[i][0], sizes[i][1], sizes[i][2], 1, &shape)), &bounds);
        CHECK_EQUAL(shape->kind, kinds[i]);
        CHECK_NEAR(shape->volume, volumes[i], 1e-9);
        CHECK_AT_MOST(vec3d_length(vec3d_sub(bounds.max, vec3d(sizes[i][0], sizes[i][1], sizes[i][2]))), 1e-6);
        cn_shape_release(shape);
    }
}

TEST(a_rounded_hull_stays_within_the_sharp_one_whatever_is_asked) {
    Random random = {.state = 2};
    for (int32_t i = 0; i < 10 * CLOUD_KIND_COUNT; i++) {
        describe_case("cloud %d", i);
        Placement placement = {{1, random_scale(&random, 1e-5, 1), 0.5}, random_basis(&random), {1, 0, 0}};
        int32_t count = i < CLOUD_KIND_COUNT ? 300 : 24;
        float* points = cloud_make(&random, (CloudKind)(i % CLOUD_KIND_COUNT), count, &placement);
        Shape* shape = NULL;
        Shape* sharp = MADE(cn_shape_hull(points, count, 0, &shape));
        float round = sharp->inner_radius * (float)random_scale(&random, 0.01, 10);
        REQUIRE(cn_shape_hull(points, count, round, &shape) == CN_OK);
        CHECK_AT_MOST(shape->radius, round);
        CHECK_AT_MOST(min_f(round, 0.98F * sharp->inner_radius - 3e-4F), shape->radius);
        for (int32_t face = 0; face < sharp->hull->face_count; face++) {
            Vec3 normal = hull_normal(sharp->hull, face);
            Vec3 farthest = vec3_add(convex_support(shape, normal), vec3_sub(shape->centroid, sharp->centroid));
            CHECK_AT_MOST(vec3_dot(farthest, normal) + shape->radius, hull_offset(sharp->hull, face) + 1e-5);
        }
        free(points);
        cn_shape_release(sharp);
        cn_shape_release(shape);
    }
}

// How far a shape reaches from its origin along a direction, times the direction's length.
static double reach_of(const Shape* shape, Vec3d direction) {
    static Solid solid;
    solid_place(&solid, shape, &BASIS_IDENTITY, vec3_widen(shape->centroid));
    return vec3d_dot(solid_support(&solid, direction), direction) + shape->radius * vec3d_length(direction);
}

// The mean of (p · d)² is half the sum of the moments, less the moment about d.
static double spread_along(const Shape* shape, Vec3d d) {
    double sum = (double)shape->unit_inertia.x + shape->unit_inertia.y + shape->unit_inertia.z;
    return (sum / 2 - moment_about(shape, vec3d_normalize(d))) * vec3d_length_squared(d);
}

static Shape* any_shape(Random* random, int32_t index) {
    ShapeKind kind = (ShapeKind)(index % SHAPE_PLANE);
    return kind != SHAPE_STRETCHED && random_chance(random, 0.5) ? random_rounded_shape(random, kind, 1)
                                                                 : random_shape(random, kind, 1);
}

static Mat3 any_map(Random* random) {
    if (random_chance(random, 0.3)) return random_map(random);
    Basis axes = random_chance(random, 0.5) ? BASIS_IDENTITY : random_basis(random);
    double height = random_chance(random, 0.5) ? 2 : 0.7;
    axes.x = vec3d_scale(axes.x, random_chance(random, 0.5) ? 2 : -2);
    axes.y = vec3d_scale(axes.y, random_chance(random, 0.5) ? height : -height);
    axes.z = vec3d_scale(axes.z, random_chance(random, 0.5) ? 2 : -2);
    return basis_round(&axes);
}

TEST(a_mapped_shape_reaches_and_weighs_as_the_map_demands) {
    Random random = {.state = 3};
    for (int32_t i = 0; i < 900; i++) {
        describe_case("shape %d", i);
        Shape* source = any_shape(&random, i);
        Mat3 map = any_map(&random);
        Quat turn;
        Shape* shape = NULL;
        REQUIRE(convex_mapped(source, &map, &turn, &shape) == CN_OK);
        // The core that a fully rounded box keeps is weighed only once it is mapped.
        double tolerance = source->kind == SHAPE_BOX && core_inner_radius(source) < 2e-4 ? 3e-4 : 2e-5;
        CHECK_NEAR(shape->volume / source->volume / fabs(mat3_volume(&map)), 1, tolerance);
        CHECK_AT_MOST(vec3_length(vec3_sub(quat_rotate(turn, shape->centroid), mat3_mul(&map, source->centroid))),
                      1e-5);
        for (int32_t k = 0; k < 8; k++) {
            Vec3d direction = random_direction(&random);
            Vec3d turned = vec3_widen(quat_unrotate(turn, vec3d_round(direction)));
            Vec3d before = mat3_transpose_mul_wide(&map, direction);
            CHECK_NEAR(reach_of(shape, turned), reach_of(source, before), 1e-5);
            CHECK_NEAR(spread_along(shape, turned), spread_along(source, before), tolerance);
            double reach = vec3d_dot(convex_support_wide(shape, turned), turned);
            CHECK_NEAR(reach + shape->radius + vec3d_dot(vec3_widen(shape->centroid), turned), reach_of(shape, turned),
                       1e-6);
            CHECK(in_range(reach, core_inner_radius(shape) - 1e-6, shape->core_radius + 1e-6));
        }
        cn_shape_release(source);
        cn_shape_release(shape);
    }
}

static Shape* scaled(Shape* source, float x, float y, float z, ShapeKind expected) {
    Shape* shape = NULL;
    REQUIRE(convex_mapped(source, &(Mat3){{x, 0, 0}, {0, y, 0}, {0, 0, z}}, NULL, &shape) == CN_OK);
    CHECK_EQUAL(shape->kind, expected);
    cn_shape_release(source);
    return shape;
}

TEST(a_map_gives_the_simplest_kind_that_is_exact) {
    Shape* shape = NULL;
    Shape* ellipsoid = scaled(MADE(cn_shape_sphere(1, &shape)), 1, 2, 3, SHAPE_STRETCHED);
    CHECK_NEAR(ellipsoid->volume, 8 * PI, 1e-9);
    CHECK_NEAR(moment_about(ellipsoid, vec3d(1, 0, 0)), (4 + 9) / 5.0, 1e-6);
    CHECK(!convex_has_face(ellipsoid, (F4){0, 1, 0, 0}));
    cn_shape_release(scaled(ellipsoid, 6, -3, 2, SHAPE_SPHERE));
    cn_shape_release(scaled(MADE(cn_shape_capsule(1, 1, &shape)), -2, 2, 2, SHAPE_CAPSULE));
    cn_shape_release(scaled(MADE(cn_shape_box(1, 1, 1, 0, &shape)), 1, 2, -3, SHAPE_BOX));
    cn_shape_release(scaled(MADE(cn_shape_box(1, 1, 1, 0.1F, &shape)), 1, 2, 3, SHAPE_STRETCHED));
    Shape* cone = scaled(MADE(cn_shape_cone(1, 1, 0, &shape)), 2, -1, 2, SHAPE_CONE);
    for (int32_t i = 0; i < 2; i++) {
        CHECK(convex_has_face(cone, (F4){0, 1, 0, 0}) && !convex_has_face(cone, (F4){0, -1, 0, 0}));
        cone = scaled(cone, 2, 1, 1, SHAPE_STRETCHED);
    }
    cn_shape_release(cone);
}

TEST(a_plane_is_bounded_only_along_its_normal) {
    Shape* shape = NULL;
    cn_Bounds bounds;
    cn_shape_bounds(MADE(cn_shape_plane(&shape)), &bounds);
    CHECK(bounds.max.y == 0 && bounds.min.y == -PLANE_EXTENT && bounds.max.x == PLANE_EXTENT);
    CHECK(convex_has_face(shape, (F4){0, 1, 0, 0}) && !convex_has_face(shape, (F4){0, -1, 0, 0}));
    CHECK_EQUAL(cn_shape_volume(shape), 0);
    float vertices[12];
    uint32_t indices[6];
    cn_shape_triangles(shape, vertices, indices);
    for (int32_t i = 0; i < 6; i += 3) {
        Vec3d a = cloud_point(vertices, indices[i]);
        CHECK(vec3d_cross(vec3d_sub(cloud_point(vertices, indices[i + 1]), a),
                          vec3d_sub(cloud_point(vertices, indices[i + 2]), a))
                  .y > 0);
    }
    cn_shape_release(shape);
}

TEST(bad_radii_rounding_and_maps_are_refused) {
    const float bad[] = {NAN, INFINITY, 2 * CN_MAX_SIZE, -1, CN_MIN_SIZE / 2, 0};
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    Shape* shape = NULL;
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        describe_case("%g", bad[i]);
        CHECK_EQUAL(cn_shape_cylinder(bad[i], 1, 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_cylinder(1, bad[i], 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_cone(bad[i], 1, 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_cone(1, bad[i], 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_cone(1, 0, bad[i], &shape), CN_INVALID_ARGUMENT);
        if (i >= 4) continue;
        CHECK_EQUAL(cn_shape_cone(1, 1, bad[i], &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_cylinder(1, 1, bad[i], &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_box(1, 1, 1, bad[i], &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_hull(points, 4, bad[i], &shape), CN_INVALID_ARGUMENT);
    }
    CHECK_EQUAL(cn_shape_box(2, 1, 2, 1.1F, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_shape_cylinder(1, 2, 1.1F, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_shape_cylinder(2, 1, 1.1F, &shape), CN_INVALID_ARGUMENT);
    const float factors[] = {NAN, INFINITY, 0, 1e30F};
    for (int32_t i = 0; i < COUNT_OF(factors) * SHAPE_PLANE; i++) {
        Shape* source = any_shape(&(Random){.state = i}, i);
        Mat3 map = {{factors[i / SHAPE_PLANE], 0, 0}, {0, 1, 0}, {0, 0, 1}};
        CHECK_EQUAL(convex_mapped(source, &map, NULL, &shape), CN_INVALID_ARGUMENT);
        cn_shape_release(source);
    }
    CHECK(shape == NULL);
}

// The leak checker sees whatever a failure leaves behind.
TEST(a_map_that_runs_out_of_memory_says_so) {
    Random random = {.state = 4};
    for (int32_t i = 0; i < 10 * SHAPE_PLANE; i++) {
        Shape* source = any_shape(&random, i);
        Mat3 map = any_map(&random);
        Quat turn;
        Shape* shape = NULL;
        for (int32_t allowed = 0; shape == NULL; allowed++) {
            fail_allocation_after(allowed);
            cn_Result result = convex_mapped(source, &map, &turn, &shape);
            REQUIRE(result == (stop_failing_allocations() ? CN_OUT_OF_MEMORY : CN_OK));
        }
        cn_shape_release(shape);
        CHECK_EQUAL(source->references + 0, 1);
        cn_shape_release(source);
    }
}
