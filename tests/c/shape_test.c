#include <stdlib.h>

#include "support/clouds.h"
#include "support/harness.h"
#include "support/hull_check.h"
#include "support/oracle.h"

#define KINDS (SHAPE_STRETCHED + 1)

static void check_vector(Vec3d actual, Vec3d expected, double tolerance) {
    CHECK_AT_MOST(vec3d_length(vec3d_sub(actual, expected)), tolerance);
}

// The moment of inertia about a unit axis through the centroid, at a mass of 1.
static double moment_about(const Shape* shape, Vec3d axis) {
    Vec3d a = vec3_widen(quat_unrotate(shape->inertia_rotation, vec3d_round(axis)));
    return vec3d_dot(vec3d(a.x * a.x, a.y * a.y, a.z * a.z), vec3_widen(shape->unit_inertia));
}

// The moments are about the axes of `frame`, which must be the principal ones.
static void check_mass(const Shape* shape, double volume, Vec3d moments, const Basis* frame, double tolerance) {
    CHECK_NEAR(cn_shape_volume(shape) / volume, 1, tolerance);
    CHECK_NEAR(quat_dot(shape->inertia_rotation, shape->inertia_rotation), 1, 4 * FLT_EPSILON);
    CHECK_NEAR(moment_about(shape, frame->x) / moments.x, 1, tolerance);
    CHECK_NEAR(moment_about(shape, frame->y) / moments.y, 1, tolerance);
    CHECK_NEAR(moment_about(shape, frame->z) / moments.z, 1, tolerance);
    Vec3d slanted = basis_apply(frame, vec3d(2.0 / 7, 3.0 / 7, 6.0 / 7));
    CHECK_NEAR(49 * moment_about(shape, slanted) / (4 * moments.x + 9 * moments.y + 36 * moments.z), 1, tolerance);
}

static int32_t equal_moments(const Shape* shape) {
    Vec3 m = shape->unit_inertia;
    return (m.x == m.y) + (m.y == m.z) + (m.z == m.x);
}

static Vec3d box_moments(Vec3d h) {
    return vec3d((h.y * h.y + h.z * h.z) / 3, (h.z * h.z + h.x * h.x) / 3, (h.x * h.x + h.y * h.y) / 3);
}

static Placement turned_and_moved(Random* random, Vec3d scale) {
    Basis rotation = random_basis(random);
    return (Placement){scale, rotation, vec3d_scale(random_in_cube(random), scale.x)};
}

TEST(a_sphere_and_a_capsule_without_length_weigh_alike_at_every_size) {
    const float radii[] = {CN_MIN_SIZE, 0.3F, CN_MAX_SIZE};
    for (int32_t i = 0; i < 2 * COUNT_OF(radii); i++) {
        double r = radii[i % COUNT_OF(radii)];
        Shape* shape = NULL;
        REQUIRE((i % 2 ? cn_shape_sphere((float)r, &shape) : cn_shape_capsule(0, (float)r, &shape)) == CN_OK);
        check_mass(shape, 4 * PI * r * r * r / 3, vec3d_scale(vec3d(1, 1, 1), 0.4 * r * r), &BASIS_IDENTITY, 1e-6);
        CHECK_EQUAL(equal_moments(shape), 3);
        CHECK_EQUAL(shape->inner_radius, r);
        CHECK_EQUAL(shape->core_radius, 0);
        cn_shape_release(shape);
    }
}

TEST(a_capsule_weighs_what_its_slices_add_up_to) {
    const int32_t slices = 100000;
    const float halves[] = {0.01F, 0.5F, 20};
    for (int32_t i = 0; i < COUNT_OF(halves); i++) {
        double radius = 0.25;
        double thickness = (halves[i] + radius) / slices;
        double volume = 0;
        Vec3d moments = {0, 0, 0};
        for (int32_t k = 0; k < slices; k++) {
            double y = (k + 0.5) * thickness;
            double squared = radius * radius - pow(max_d(y - halves[i], 0), 2);
            double disc = 2 * PI * squared * thickness;
            volume += disc;
            moments = vec3d_add_scaled(moments, vec3d(squared / 4 + y * y, squared / 2, squared / 4 + y * y), disc);
        }
        Shape* shape = NULL;
        REQUIRE(cn_shape_capsule(halves[i], (float)radius, &shape) == CN_OK);
        check_mass(shape, volume, vec3d_scale(moments, 1 / volume), &BASIS_IDENTITY, 1e-6);
        CHECK_EQUAL(shape->unit_inertia.x, shape->unit_inertia.z);
        cn_shape_release(shape);
    }
}

TEST(a_box_has_its_closed_form_and_its_hull_in_the_stated_order) {
    Shape* box = NULL;
    REQUIRE(cn_shape_box(2, 3, 6, 0, &box) == CN_OK);
    check_mass(box, 288, box_moments(vec3d(2, 3, 6)), &BASIS_IDENTITY, 1e-6);
    CHECK_EQUAL(box->inner_radius, 2);
    CHECK_EQUAL(box->core_radius, 7);
    check_hull(box->hull, 0);
    for (int32_t i = 0; i < 8; i++) {
        check_vector(vec3_widen(hull_vertex(box->hull, i)), vec3d(i & 1 ? 2 : -2, i & 2 ? 3 : -3, i & 4 ? 6 : -6), 0);
    }
    for (int32_t face = 0; face < 6; face++) {
        Vec3d axis = vec3d(face >> 1 == 0, face >> 1 == 1, face >> 1 == 2);
        check_vector(vec3_widen(hull_normal(box->hull, face)), vec3d_scale(axis, face & 1 ? 1 : -1), 0);
    }
    cn_shape_release(box);
}

TEST(the_hull_of_a_turned_box_weighs_as_the_box) {
    Random random = {.state = 1};
    for (int32_t i = 0; i < 200; i++) {
        double size = random_scale(&random, 1e-5, 1e8);
        Vec3d h = vec3d_scale(vec3d_add(random_in_cube(&random), vec3d(1.2, 1.2, 1.2)), size);
        Placement placement = turned_and_moved(&random, h);
        Shape* shape = cloud_hull(&random, CLOUD_BOX_SKIN, 8, &placement);
        check_mass(shape, 8 * h.x * h.y * h.z, box_moments(h), &placement.rotation, 1e-5);
        check_vector(vec3_widen(shape->centroid), placement.offset, 1e-5 * size);
        CHECK_NEAR(shape->inner_radius, min_d(h.x, min_d(h.y, h.z)), 1e-5 * size);
        CHECK_NEAR(shape->core_radius, vec3d_length(h), 1e-5 * size);
        cn_shape_release(shape);
    }
}

TEST(a_square_pyramid_balances_a_quarter_of_the_way_up) {
    Random random = {.state = 2};
    Placement placement = turned_and_moved(&random, vec3d(1, 1.5, 1));
    Shape* shape = cloud_hull(&random, CLOUD_CONE, 5, &placement);
    // With side a = √2 and height h = 3: V = a²h/3, and the moments are a²/10 about the axis and a²/20 + 3h²/80 across.
    check_mass(shape, 2, vec3d(0.1 + 27.0 / 80, 0.2, 0.1 + 27.0 / 80), &placement.rotation, 2e-6);
    check_vector(vec3_widen(shape->centroid), vec3d_add_scaled(placement.offset, placement.rotation.y, -0.75), 1e-6);
    cn_shape_release(shape);
}

TEST(symmetry_makes_moments_equal_to_the_bit) {
    Random random = {.state = 3};
    for (int32_t i = 0; i < 100; i++) {
        Placement placement = turned_and_moved(&random, vec3d(1, 1, 1));
        Shape* cube = cloud_hull(&random, CLOUD_BOX_SKIN, 8, &placement);
        CHECK_EQUAL(equal_moments(cube), 3);
        CHECK_EQUAL(cube->inertia_rotation.w, 1);
        Shape* prism = cloud_hull(&random, CLOUD_PRISM, 2 * (3 + i), &placement);
        CHECK_EQUAL(equal_moments(prism), 1);
        cn_shape_release(cube);
        cn_shape_release(prism);
    }
}

// Every kind in turn, and rounded in every other round.
static Shape* nth_shape(Random* random, int32_t index, double size) {
    ShapeKind kind = (ShapeKind)(index % KINDS);
    return index / KINDS % 2 && kind != SHAPE_STRETCHED ? random_rounded_shape(random, kind, size)
                                                        : random_shape(random, kind, size);
}

TEST(extents_and_bounds_are_tight) {
    static Solid solid;
    Random random = {.state = 4};
    for (int32_t i = 0; i < 400; i++) {
        Shape* shape = nth_shape(&random, i, 1);
        Basis rotation = i < 10 * KINDS ? BASIS_IDENTITY : random_basis(&random);
        solid_place(&solid, shape, &rotation, vec3d(0, 0, 0));
        Vec3d sides[2];
        for (int32_t k = 0; k < 2; k++) {
            double s = 2 * k - 1;
            Vec3d core = vec3d(solid_support(&solid, vec3d(s, 0, 0)).x, solid_support(&solid, vec3d(0, s, 0)).y,
                               solid_support(&solid, vec3d(0, 0, s)).z);
            sides[k] = vec3d_add_scaled(core, vec3d(s, s, s), shape->radius);
        }
        Mat3 matrix = basis_round(&rotation);
        Vec3 low;
        Vec3 high;
        shape_extent(shape, &matrix, &low, &high);
        check_vector(vec3_widen(low), sides[0], 1e-6);
        check_vector(vec3_widen(high), sides[1], 1e-6);
        if (i < 10 * KINDS) {
            cn_Bounds bounds;
            cn_shape_bounds(shape, &bounds);
            check_vector(bounds.min, vec3d_add(sides[0], vec3_widen(shape->centroid)), 1e-6);
            check_vector(bounds.max, vec3d_add(sides[1], vec3_widen(shape->centroid)), 1e-6);
            Vec3d corner = vec3_widen(vec3_add(shape->box_center, shape->half_extents));
            check_vector(vec3d_add_scaled(corner, vec3d(1, 1, 1), shape->radius), sides[1], 1e-6);
        }
        cn_shape_release(shape);
    }
}

static uint32_t index_after(const uint32_t* indices, uint32_t corner) {
    return indices[corner % 3 == 2 ? corner - 2 : corner + 1];
}

static void check_mesh(const Shape* shape) {
    static Solid solid;
    solid_place(&solid, shape, &BASIS_IDENTITY, vec3_widen(shape->centroid));
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    float* vertices = test_allocate(vertex_count, 3 * sizeof *vertices);
    uint32_t* indices = test_allocate(triangle_count, 3 * sizeof *indices);
    uint8_t* uses = test_allocate(vertex_count, vertex_count);
    cn_shape_triangles(shape, vertices, indices);

    double volume = 0;
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        REQUIRE(indices[i] < vertex_count && index_after(indices, i) < vertex_count);
        uses[indices[i] * vertex_count + index_after(indices, i)]++;
        Vec3d corner = cloud_point(vertices, indices[i]);
        // The oracle searches on curved shapes, so there it takes only some corners.
        if (!solid.is_curved || i % 199 == 0) {
            Vec3d next = vec3d_sub(cloud_point(vertices, index_after(indices, i)), corner);
            Vec3d last = vec3d_sub(cloud_point(vertices, indices[i - i % 3 + (i + 2) % 3]), corner);
            CHECK_NEAR(solid_distance_from(&solid, corner, vec3d_cross(next, last), -1e-6), 0, 1e-6);
        }
        if (i % 3 != 0) continue;
        Vec3d others = vec3d_cross(cloud_point(vertices, indices[i + 1]), cloud_point(vertices, indices[i + 2]));
        volume += vec3d_dot(corner, others) / 6;
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        CHECK_EQUAL(uses[index_after(indices, i) * vertex_count + indices[i]], 1);
    }
    CHECK_NEAR(volume / shape->volume, 1, shape->hull != NULL && shape->radius == 0 ? 1e-5 : 0.03);
    free(vertices);
    free(indices);
    free(uses);
}

TEST(meshes_are_closed_face_outward_and_lie_on_the_shape) {
    Random random = {.state = 5};
    for (int32_t i = 0; i < 40; i++) {
        Shape* shape = NULL;
        if (i == 0) REQUIRE(cn_shape_capsule(0, 1, &shape) == CN_OK);
        if (i > 0) shape = nth_shape(&random, i, 1);
        describe_case("shape %d, of kind %d", i, shape->kind);
        check_mesh(shape);
        cn_shape_release(shape);
    }
}

TEST(the_hash_follows_kind_and_geometry) {
    uint64_t hashes[40];
    for (int32_t i = 0; i < COUNT_OF(hashes); i++) {
        Shape* first = nth_shape(&(Random){.state = i}, i, 1 + i);
        Shape* second = nth_shape(&(Random){.state = i}, i, 1 + i);
        hashes[i] = first->content_hash;
        CHECK(second->content_hash == hashes[i]);
        for (int32_t j = 0; j < i; j++) CHECK(hashes[j] != hashes[i]);
        cn_shape_release(first);
        cn_shape_release(second);
    }
}

TEST(bad_sizes_and_points_are_refused) {
    const float bad[] = {NAN, INFINITY, -INFINITY, 2 * CN_MAX_SIZE, -1, CN_MIN_SIZE / 2, 0};
    Shape* shape = NULL;
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        describe_case("%g", bad[i]);
        CHECK_EQUAL(cn_shape_sphere(bad[i], &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_capsule(1, bad[i], &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_box(bad[i], 1, 1, 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_box(1, bad[i], 1, 0, &shape), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_shape_box(1, 1, bad[i], 0, &shape), CN_INVALID_ARGUMENT);
        if (i < 5) CHECK_EQUAL(cn_shape_capsule(bad[i], 1, &shape), CN_INVALID_ARGUMENT);
        const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, bad[i]};
        if (i < 4) CHECK_EQUAL(cn_shape_hull(points, 4, 0, &shape), CN_INVALID_ARGUMENT);
    }
    const float speck[] = {0, 0, 0, 1e-7F, 0, 0, 0, 1e-7F, 0, 0, 0, 1e-7F};
    CHECK_EQUAL(cn_shape_hull(speck, 4, 0, &shape), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_shape_hull(speck, CN_MAX_RESERVE + 1, 0, &shape), CN_INVALID_ARGUMENT);
    CHECK(shape == NULL);
}

#define MAKERS 8

static cn_Result make_shape(int32_t maker, Shape** shape) {
    const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (maker == 0) return cn_shape_sphere(1, shape);
    if (maker == 1) return cn_shape_capsule(1, 1, shape);
    if (maker == 2) return cn_shape_box(1, 1, 1, 0, shape);
    if (maker == 3) return cn_shape_cylinder(1, 1, 0, shape);
    if (maker == 4) return cn_shape_cone(1, 1, 0, shape);
    if (maker == 5) return cn_shape_plane(shape);
    return cn_shape_hull(points, 4, maker == 6 ? 0 : 0.1F, shape);
}

// The leak checker sees whatever a failure leaves behind.
TEST(running_out_of_memory_at_any_point_is_reported) {
    for (int32_t maker = 0; maker < MAKERS; maker++) {
        Shape* shape = NULL;
        for (int32_t allowed = 0; shape == NULL; allowed++) {
            fail_allocation_after(allowed);
            cn_Result result = make_shape(maker, &shape);
            bool failed = stop_failing_allocations();
            REQUIRE(result == (failed ? CN_OUT_OF_MEMORY : CN_OK));
            CHECK(failed == (shape == NULL));
            CHECK(failed || allowed > 0);
        }
        cn_shape_release(shape);
    }
}
