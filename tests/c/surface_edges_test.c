// Welding, and which edges are sharp.
#include "support/harness.h"
#include "support/surfaces.h"

// For the first edge of a triangle.
#define FRONT 1U
#define BEHIND 8U

static Soup soup;
static Triangle listed[SOUP_CAPACITY];

static uint32_t sharp_sides(int32_t triangle, int32_t edge) {
    return listed[triangle].sharp_edges >> edge & (FRONT | BEHIND);
}

// Lists the soup as a mesh, and counts its welded vertices.
static uint32_t list_soup(bool double_sided) {
    Shape* shape = soup_mesh(&soup, double_sided);
    list_triangles(shape, listed);
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    cn_shape_release(shape);
    return vertex_count;
}

// A level triangle whose first edge is on the z axis.
static void begin_hinge(void) {
    soup.count = 0;
    soup_add(&soup, vec3(0, 0, 0), vec3(0, 0, 1), vec3(1, 0, 0));
}

// One that carries on from it, rising by an angle.
static void add_flap(double degrees, bool reversed) {
    Vec3 tip = vec3d_round(vec3d(-cos(degrees * PI / 180), sin(degrees * PI / 180), 0.3));
    soup_add(&soup, vec3(0, 0, !reversed), vec3(0, 0, reversed), tip);
}

TEST(a_ridge_of_more_than_five_degrees_is_sharp_from_its_outside) {
    double angles[] = {0, 4.9, 5.1, 45, 90, 135, 179};
    for (int32_t i = 0; i < 2 * COUNT_OF(angles); i++) {
        double degrees = i % 2 ? -angles[i / 2] : angles[i / 2];
        describe_case("%g degrees", degrees);
        begin_hinge();
        add_flap(degrees, false);
        list_soup(false);
        uint32_t expected = (degrees < -5 ? FRONT : 0) | (degrees > 5 ? BEHIND : 0);
        CHECK_EQUAL(listed[0].sharp_edges, expected | 066);
        CHECK_EQUAL(listed[1].sharp_edges, expected | 066);
    }
}

TEST(every_edge_is_a_crest_but_the_bottom_of_a_gentle_valley) {
    double angles[] = {0, 0.09, 0.11, 5.1, 19.9, 20.1, 90, 170};
    for (int32_t i = 0; i < 2 * COUNT_OF(angles); i++) {
        double degrees = i % 2 ? -angles[i / 2] : angles[i / 2];
        describe_case("%g degrees", degrees);
        begin_hinge();
        add_flap(degrees, false);
        list_soup(false);
        uint32_t valley = fabs(degrees) < 0.1 || fabs(degrees) > 20 ? 0 : degrees > 0 ? FRONT : BEHIND;
        CHECK_EQUAL(listed[0].crests, 077 ^ valley);
        CHECK_EQUAL(listed[1].crests, 077 ^ valley);
    }
}

TEST(a_neighbour_wound_the_other_way_counts_only_on_a_double_sided_mesh) {
    begin_hinge();
    add_flap(30, true);
    list_soup(false);
    CHECK_EQUAL(sharp_sides(0, 0), FRONT | BEHIND);
    list_soup(true);
    CHECK_EQUAL(sharp_sides(0, 0), BEHIND);
    CHECK_EQUAL(sharp_sides(1, 0), FRONT);
}

TEST(duplicates_cover_nothing_and_any_triangle_of_a_fan_can) {
    begin_hinge();
    soup_add(&soup, vec3(0, 0, 0), vec3(0, 0, 1), vec3(1, 0, 0));
    soup_add(&soup, vec3(0, 0, 1), vec3(0, 0, 0), vec3(1, 0, 0));
    list_soup(true);
    for (int32_t i = 0; i < 3; i++) CHECK_EQUAL(listed[i].sharp_edges, 077);
    add_flap(-90, false);
    list_soup(true);
    CHECK_EQUAL(sharp_sides(0, 0), FRONT);
    for (int32_t i = 0; i < 40; i++) add_flap(i == 20 ? 90 : -60 - i, false);
    list_soup(true);
    CHECK_EQUAL(sharp_sides(0, 0), 0);
    CHECK_EQUAL(sharp_sides(1, 0), 0);
}

// Finds the neighbour by looking at every edge, and measures the angle between the normals.
static void check_edge(int32_t triangle, int32_t edge) {
    const Vec3* own = soup.corners[triangle];
    Vec3d normal = vec3d_normalize(soup_area(&soup, triangle));
    uint32_t expected = FRONT | BEHIND;
    for (int32_t i = 0; i < 3 * soup.count; i++) {
        const Vec3* other = soup.corners[i / 3];
        if (!vec3_is_zero(vec3_sub(other[i % 3], own[(edge + 1) % 3])) ||
            !vec3_is_zero(vec3_sub(other[(i + 1) % 3], own[edge]))) {
            continue;
        }
        double cosine = vec3d_dot(normal, vec3d_normalize(soup_area(&soup, i / 3)));
        bool rises = vec3d_dot(normal, vec3_widen(vec3_sub(other[(i + 2) % 3], own[edge]))) > 0;
        expected = cosine > cos(5 * PI / 180) ? 0 : rises ? BEHIND : FRONT;
    }
    CHECK_EQUAL(sharp_sides(triangle, edge), expected);
}

TEST(edges_follow_the_angles_of_scaled_and_mirrored_meshes_and_fields) {
    for (int32_t scene = 0; scene < 24; scene++) {
        describe_case("scene %d", scene);
        Random random = {.state = (uint64_t)scene};
        if (scene % 2) soup_torus(&soup, &random, 16, 9, vec3d(0, 0, 0), 0);
        Shape* shape = scene % 2 ? soup_mesh(&soup, false) : soup_field(&soup, &random, 0.15);
        for (int32_t i = 0; i < scene % 3; i++) soup_scale(&soup, &shape, random_factors(&random));
        list_triangles(shape, listed);
        for (int32_t i = 0; i < 3 * soup.count; i++) {
            if (listed[i / 3].index != NONE) check_edge(i / 3, i % 3);
        }
        cn_shape_release(shape);
    }
}

static Vec3 placed(const Basis* basis, double x, double z) {
    return vec3d_round(basis_apply(basis, vec3d(x + 20, 7, z - 30)));
}

// Its edges are: low x, high z, the diagonal; then the diagonal, high x, low z.
static void add_tile(const Basis* basis, double x, double from, double to) {
    soup_add_quad(&soup, placed(basis, x, from), placed(basis, x, to), placed(basis, x + 1, to),
                  placed(basis, x + 1, from));
}

TEST(a_t_junction_is_no_edge_where_it_is_covered_throughout) {
    Random random = {.state = 3};
    for (int32_t trial = 0; trial < 200; trial++) {
        describe_case("trial %d", trial);
        Basis basis = trial < 4 ? BASIS_IDENTITY : random_basis(&random);
        bool gap = trial % 2;
        soup.count = 0;
        add_tile(&basis, -1, 0, 3);
        add_tile(&basis, 0, -0.5, 0.7);
        add_tile(&basis, 0, 0.7, gap ? 1.5 : 1.9);
        add_tile(&basis, 0, 1.9, 3);
        // Some exporters close the crack with a sliver.
        if (trial % 4 > 1) soup_add(&soup, placed(&basis, 0, 3), placed(&basis, 0, 0), placed(&basis, 0, 1.9));
        list_soup(false);
        CHECK_EQUAL(sharp_sides(1, 1), gap ? FRONT | BEHIND : 0);
        CHECK_EQUAL(sharp_sides(2, 0), FRONT | BEHIND);
        CHECK_EQUAL(sharp_sides(4, 0), 0);
        CHECK_EQUAL(sharp_sides(6, 0), 0);
        CHECK_EQUAL(listed[8].index, NONE);
    }
}

TEST(vertices_that_differ_by_rounding_are_welded) {
    Random random = {.state = 5};
    for (int32_t trial = 0; trial < 100; trial++) {
        describe_case("trial %d", trial);
        double distance = trial % 2 ? random_scale(&random, 1, 1000) : 0;
        soup_torus(&soup, &random, 20, 10, vec3d(distance, 0, 0), FLT_EPSILON * (distance + 4));
        CHECK_EQUAL(list_soup(false), 200);
    }
    soup_torus(&soup, &random, 20, 10, vec3d(0, 0, 0), 1e-3);
    CHECK(list_soup(false) > 200);
}

TEST(fine_detail_survives_far_out_and_beside_a_huge_triangle) {
    for (int32_t far = 0; far < 2; far++) {
        float step = far ? 1 : 1e-3F;
        soup.count = 0;
        for (int32_t i = 0; i < 10; i++) {
            float x = (far ? 1e7F : 0) + (float)i * step;
            float next = (far ? 1e7F : 0) + (float)(i + 1) * step;
            soup_add_quad(&soup, vec3(x, 0, -0.0F), vec3(x, 0, step), vec3(next, 0, step), vec3(next, 0, 0));
        }
        soup_add(&soup, vec3(-1e6F, -1, 0), vec3(0, -1, 1e6F), vec3(1e6F, -1, 0));
        CHECK_EQUAL(list_soup(false), 25);
        for (int32_t i = 0; i < soup.count; i++) CHECK_EQUAL(listed[i].index, i);
    }
}

TEST(triangles_without_area_and_unused_vertices_are_dropped_and_the_rest_keep_their_indices) {
    float vertices[] = {9, 9, 9, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 2};
    uint32_t indices[] = {1, 1, 2, 1, 2, 3, 1, 2, 6, 1, 5, 3, 5, 3, 4, 4, 4, 4};
    cn_Material materials[2];
    for (uint32_t i = 0; i < 2; i++) {
        cn_material_defaults(&materials[i]);
        materials[i].id = 10 + i;
    }
    cn_MeshDef def = {vertices, 7, indices, 6, {materials, 2, (uint16_t[]){0, 1, 1, 1, 0, 1}}, false};
    Shape* shape = NULL;
    REQUIRE(cn_shape_mesh(&def, &shape) == CN_OK);
    list_triangles(shape, listed);
    for (int32_t i = 0; i < 6; i++) CHECK_EQUAL(listed[i].index, i == 1 || i == 4 ? i : NONE);
    CHECK_EQUAL(surface_material(shape, listed[1].material)->id, 11);
    CHECK_EQUAL(surface_material(shape, listed[4].material)->id, 10);
    CHECK_EQUAL(sharp_sides(1, 2), 0);

    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    REQUIRE(vertex_count == 4 && triangle_count == 2);
    Vec3 drawn[4];
    uint32_t corners[6];
    cn_shape_triangles(shape, (float*)drawn, corners);
    for (int32_t i = 0; i < 6; i++)
        CHECK(vec3_is_zero(vec3_sub(drawn[corners[i]], listed[i < 3 ? 1 : 4].vertices[i % 3])));
    cn_shape_release(shape);
}
