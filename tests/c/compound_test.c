#include <stdlib.h>

#include "shapes/compound.h"
#include "shapes/convex.h"
#include "support/harness.h"
#include "support/surfaces.h"

static cn_ChildDef child_at(Shape* shape, float x, float y, float z) {
    return (cn_ChildDef){.shape = shape, .position = {x, y, z}, .rotation = QUAT_IDENTITY, .layer = -1};
}

// Takes over the children's references.
static Shape* combine(const cn_ChildDef* children, int32_t count) {
    Shape* shape = NULL;
    REQUIRE(cn_shape_compound(children, (uint32_t)count, &shape) == CN_OK);
    for (int32_t i = 0; i < count; i++) cn_shape_release(children[i].shape);
    return shape;
}

static Shape* box(float x, float y, float z) {
    Shape* shape = NULL;
    REQUIRE(cn_shape_box(x, y, z, 0, &shape) == CN_OK);
    return shape;
}

static Shape* ball(float radius) {
    Shape* shape = NULL;
    REQUIRE(cn_shape_sphere(radius, &shape) == CN_OK);
    return shape;
}

static void check_point(Vec3 actual, Vec3 expected, double tolerance) {
    CHECK_AT_MOST(vec3_length(vec3_sub(actual, expected)), tolerance);
}

// The mean square of the coordinate along a vector, from the centroid.
static double spread_along(const Shape* shape, Vec3 v) {
    Vec3 p = quat_unrotate(shape->inertia_rotation, v);
    Vec3 i = shape->unit_inertia;
    return (p.x * p.x * (i.y + i.z - i.x) + p.y * p.y * (i.z + i.x - i.y) + p.z * p.z * (i.x + i.y - i.z)) / 2;
}

TEST(eight_octants_weigh_as_their_box_at_any_turn) {
    Random random = {.state = 1};
    for (int32_t trial = 0; trial < 50; trial++) {
        Vec3 half = trial % 2 ? vec3(1, 1, 1) : vec3(0.5F, 1, 2);
        cn_ChildDef octants[8];
        for (int32_t i = 0; i < 8; i++) {
            octants[i] = child_at(box(half.x, half.y, half.z), i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                  i & 4 ? half.z : -half.z);
        }
        cn_ChildDef turned = child_at(combine(octants, 8), 5, -6, 7);
        turned.rotation = random_quat(&random);
        Shape* shape = combine(&turned, 1);
        CHECK_NEAR(cn_shape_volume(shape), 64, 1e-12);
        check_point(shape->centroid, turned.position, 1e-6);
        Vec3 v = vec3d_round(random_direction(&random));
        CHECK_NEAR(spread_along(shape, quat_rotate(turned.rotation, v)),
                   4.0 / 3 * vec3_length_squared(vec3_mul(half, v)), 1e-5);
        if (trial % 2)
            CHECK(shape->unit_inertia.x == shape->unit_inertia.y && shape->unit_inertia.y == shape->unit_inertia.z);
        CHECK_EQUAL(shape->inner_radius, half.x);
        CHECK_NEAR(shape->core_radius, 2 * vec3_length(half), 1e-5);
        cn_shape_release(shape);
    }
}

TEST(a_dumbbell_with_one_density_of_its_own_weighs_by_the_parallel_axis_theorem) {
    cn_ChildDef ends[] = {child_at(ball(1), 10, 0, 0), child_at(ball(1), 14, 0, 0)};
    ends[1].density = 600;
    Shape* shape = combine(ends, 2);
    check_point(shape->centroid, vec3(12, 0, 0), 0);
    MassProperties whole = compound_weigh(shape, 200);
    CHECK_NEAR(whole.mass, 800 * 4 * PI / 3, 1e-9);
    check_point(whole.center, vec3(13, 0, 0), 0);
    // A quarter of the mass is 3 from the centre, and the rest 1.
    check_point(whole.unit_inertia, vec3(0.4F, 3.4F, 3.4F), 1e-6);
    CHECK_EQUAL(whole.unit_inertia.y, whole.unit_inertia.z);
    CHECK_EQUAL(fabsf(whole.inertia_rotation.w), 1);
    cn_shape_release(shape);
}

TEST(inner_settings_win_and_surface_velocities_turn_with_their_child) {
    cn_ChildDef inner[] = {child_at(ball(1), 1, 0, 0), child_at(ball(1), -1, 0, 0)};
    inner[0].layer = 31;
    inner[0].density = 7;
    inner[0].has_material = true;
    inner[0].material = (cn_Material){.id = 1, .surface_velocity = {2, 0, 0}};
    cn_ChildDef outer[] = {child_at(ball(1), 0, 0, 0), child_at(combine(inner, 2), 0, 0, 0)};
    outer[1].rotation = (Quat){0, 0, 3, 3};
    outer[1].layer = 2;
    outer[1].density = 9;
    outer[1].has_material = true;
    outer[1].material = (cn_Material){.id = 2, .surface_velocity = {0, 1, 0}};
    Shape* shape = combine(outer, 2);
    const Compound* compound = shape->compound;
    const Leaf* leaves = compound->leaves;
    REQUIRE(compound->leaf_count == 3);
    CHECK(leaves[0].child == 0 && leaves[0].layer == NONE && leaves[0].density == 0 && !leaves[0].has_material);
    CHECK(leaves[1].child == 1 && leaves[1].layer == 31 && leaves[1].density == 7 && leaves[1].material.id == 1);
    CHECK(leaves[2].child == 1 && leaves[2].layer == 2 && leaves[2].density == 9 && leaves[2].material.id == 2);
    check_point(leaves[1].pose.origin, vec3(0, 1, 0), 0);
    check_point(leaves[1].material.surface_velocity, vec3(0, 2, 0), 0);
    check_point(leaves[2].material.surface_velocity, vec3(-1, 0, 0), 0);
    CHECK(compound->own_layers == (1U << 31 | 1U << 2) && compound->uses_body_layer && compound->has_densities);
    CHECK(!compound->has_surface && !compound->has_plane);

    Shape* mirrored = NULL;
    REQUIRE(cn_shape_scaled(shape, -3, 3, 3, &mirrored) == CN_OK);
    const Leaf* last = &mirrored->compound->leaves[2];
    CHECK(last->shape->kind == SHAPE_SPHERE && last->child == 1 && last->layer == 2 && last->density == 9);
    check_point(last->material.surface_velocity, vec3(1, 0, 0), 0);
    cn_shape_release(mirrored);
    cn_shape_release(shape);
}

static Shape* random_part(Random* random, bool surfaces) {
    static Soup soup;
    Shape* shape = NULL;
    float points[] = {2, 0, 0, 3, 0, 0, 2, 1, 0, 2, 0, 2};
    switch (random_below(random, surfaces ? 7 : 5)) {
    case 0:
        return ball(0.7F);
    case 1:
        return box(0.3F, 0.6F, 1);
    case 2:
        REQUIRE(cn_shape_capsule(0.5F, 0.3F, &shape) == CN_OK);
        return shape;
    case 3:
        REQUIRE(cn_shape_cone(0.5F, 0.8F, 0.1F, &shape) == CN_OK);
        return shape;
    case 4:
        REQUIRE(cn_shape_hull(points, 4, 0, &shape) == CN_OK);
        return shape;
    case 5:
        soup_torus(&soup, random, 6, 5, vec3d(1, 2, 3), 0);
        return soup_mesh(&soup, false);
    default:
        return soup_field(&soup, random, 0.2);
    }
}

static Shape* random_compound(Random* random, bool surfaces) {
    cn_ChildDef children[20];
    int32_t count = 1 + random_below(random, COUNT_OF(children));
    for (int32_t i = 0; i < count; i++) {
        Vec3 p = vec3d_round(vec3d_scale(random_in_cube(random), 4));
        children[i] = child_at(random_part(random, surfaces), p.x + 3, p.y, p.z);
        children[i].rotation = i % 3 ? random_quat(random) : (Quat){(float)(i % 2), 0, 0, 1};
    }
    return combine(children, count);
}

// How far a leaf reaches along a vector, from the compound's origin.
static double leaf_reach(const Shape* shape, int32_t index, Vec3 v) {
    static Triangle triangles[SOUP_CAPACITY];
    const Leaf* leaf = &shape->compound->leaves[index];
    Vec3 local = mat3_transpose_mul(&leaf->pose.rotation, v);
    double reach = -DBL_MAX;
    if (shape_is_convex(leaf->shape)) {
        reach = vec3_dot(convex_support(leaf->shape, local), local) + leaf->shape->radius * vec3_length(v);
    } else {
        list_triangles(leaf->shape, triangles);
        for (int32_t i = 0; i < 3 * SOUP_CAPACITY; i++) {
            if (triangles[i / 3].index != NONE) reach = max_d(reach, vec3_dot(triangles[i / 3].vertices[i % 3], local));
        }
    }
    return reach + vec3_dot(vec3_add(leaf->pose.origin, shape->centroid), v);
}

static double reach_of(const Shape* shape, Vec3 v) {
    double reach = -DBL_MAX;
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) reach = max_d(reach, leaf_reach(shape, i, v));
    return reach;
}

static void check_bounds(const Shape* shape, Random* random) {
    cn_Bounds bounds;
    cn_shape_bounds(shape, &bounds);
    CHECK_NEAR(bounds.max.x, reach_of(shape, vec3(1, 0, 0)), 2e-4);
    CHECK_NEAR(bounds.min.y, -reach_of(shape, vec3(0, -1, 0)), 2e-4);

    Mat3 rotation = mat3_from_quat(random_quat(random));
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &rotation, &low, &high);
    Vec3 v = mat3_transpose(&rotation).z;
    CHECK_AT_MOST(reach_of(shape, v) - vec3_dot(shape->centroid, v), high.z + 1e-4);
    CHECK_AT_MOST(reach_of(shape, vec3_neg(v)) + vec3_dot(shape->centroid, v), 1e-4 - low.z);
    CHECK_AT_MOST(reach_of(shape, v) - vec3_dot(shape->centroid, v), shape->core_radius + 1e-4);

    // The tree finds each leaf at its farthest x.
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) {
        float x = (float)leaf_reach(shape, i, vec3(1, 0, 0)) - shape->centroid.x;
        TreeWalk walk;
        tree_walk_begin(&walk, &shape->compound->tree, &(Box){{x - 1e-4F, -1e4F, -1e4F, 0}, {x, 1e4F, 1e4F, 0}});
        int32_t found = tree_walk_next(&walk);
        while (found != i && found != NONE) found = tree_walk_next(&walk);
        CHECK_EQUAL(found, i);
    }
}

// The volume inside the drawn triangles, from the origin.
static double drawn_volume(const Shape* shape) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(shape, &vertex_count, &triangle_count);
    Vec3* vertices = test_allocate(vertex_count, sizeof *vertices);
    uint32_t(*indices)[3] = test_allocate(triangle_count, sizeof *indices);
    cn_shape_triangles(shape, (float*)vertices, (uint32_t*)indices);
    double volume = 0;
    for (uint32_t i = 0; i < triangle_count; i++) {
        volume += mat3_volume(&(Mat3){vertices[indices[i][0]], vertices[indices[i][1]], vertices[indices[i][2]]}) / 6;
    }
    free(vertices);
    free(indices);
    return volume;
}

// Under a scale S, what lay along S v now lies along v.
TEST(a_scaled_compound_is_the_image_of_its_source) {
    for (int32_t scene = 0; scene < 40; scene++) {
        describe_case("scene %d", scene);
        Random random = {.state = (uint64_t)scene};
        Shape* source = random_compound(&random, scene % 4 == 0);
        check_bounds(source, &random);
        for (int32_t round = 0; round < 2; round++) {
            Vec3 s = random_factors(&random);
            Shape* scaled = NULL;
            REQUIRE(cn_shape_scaled(source, s.x, s.y, s.z, &scaled) == CN_OK);
            for (int32_t i = 0; i < source->compound->leaf_count; i++) {
                Vec3 v = vec3d_round(random_direction(&random));
                CHECK_NEAR(leaf_reach(scaled, i, v), leaf_reach(source, i, vec3_mul(v, s)), 5e-4);
            }
            double growth = fabsf(s.x * s.y * s.z);
            CHECK_NEAR(scaled->volume, growth * source->volume, 1e-4 * scaled->volume);
            check_point(scaled->centroid, vec3_mul(source->centroid, s), 5e-4);
            Vec3 v = vec3d_round(random_direction(&random));
            CHECK_NEAR(spread_along(scaled, v), spread_along(source, vec3_mul(v, s)),
                       1e-4 * vec3_length(scaled->unit_inertia));
            CHECK_NEAR(drawn_volume(scaled) / (growth * drawn_volume(source)), 1, 0.02);
            if (!scaled->compound->has_surface) CHECK_NEAR(drawn_volume(scaled) / scaled->volume, 1, 0.05);
            check_bounds(scaled, &random);
            cn_shape_release(source);
            source = scaled;
        }
        cn_shape_release(source);
    }
}

TEST(a_plane_stays_a_half_space_under_any_scale) {
    Random random = {.state = 9};
    for (int32_t trial = 0; trial < 40; trial++) {
        Shape* source = NULL;
        REQUIRE(cn_shape_plane(&source) == CN_OK);
        cn_ChildDef child = child_at(source, 0, 0, 0);
        if (trial % 2) {
            child.position = vec3(1, 2, 3);
            child.rotation = random_quat(&random);
            source = combine(&child, 1);
            CHECK(source->compound->has_plane && source->volume == 0 && vec3_is_zero(source->centroid));
        }
        Vec3 s = random_factors(&random);
        Shape* scaled = NULL;
        REQUIRE(cn_shape_scaled(source, s.x, s.y, s.z, &scaled) == CN_OK);
        Transform pose = scaled->compound ? scaled->compound->leaves[0].pose : (Transform){.rotation.y = {0, 1, 0}};
        Vec3 normal = quat_rotate(child.rotation, vec3(0, 1, 0));
        check_point(pose.rotation.y, vec3_normalize_or(vec3(normal.x / s.x, normal.y / s.y, normal.z / s.z), normal),
                    1e-5);
        check_point(pose.origin, vec3_mul(child.position, s), 1e-5);
        cn_shape_release(source);
        cn_shape_release(scaled);
    }
}

TEST(deep_nesting_stays_rigid_and_is_freed_without_recursion) {
    Random random = {.state = 2};
    Shape* shape = box(1, 2, 3);
    for (int32_t depth = 0; depth < 20000; depth++) {
        cn_ChildDef child = child_at(shape, 0, 0, 0);
        child.rotation = random_quat(&random);
        shape = combine(&child, 1);
    }
    CHECK_NEAR(mat3_volume(&shape->compound->leaves[0].pose.rotation), 1, 3e-7);
    cn_shape_release(shape);
}
