// What the tests of the JavaScript API cannot reach: every scale, failed allocations, and the C API's own checks.
#include "query/rays.h"
#include "shapes/convex_distance.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/scene.h"

static const Quat UPRIGHT = {0, 0, 0, 1};

static Shape* any_convex(Random* random, double size) {
    ShapeKind kind = (ShapeKind)random_below(random, SHAPE_PLANE);
    return random_shape(random, kind, size);
}

static double reach_of(const Shape* shape) {
    return (double)shape->core_radius + shape->radius;
}

// Not positive in overlap.
static double gap_at(const ShapeCast* cast, double fraction) {
    Vec3d origin = vec3d_add_scaled(vec3_widen(cast->start.origin), vec3_widen(cast->travel), fraction);
    Transform pose = {cast->start.rotation, vec3d_round(origin)};
    double cores = convex_distance(cast->target, cast->moving, &pose, vec3(0, 0, 0)).distance;
    return cores - cast->target->radius - cast->moving->radius;
}

// The gap is convex in the fraction, so a search by thirds finds its least.
static double least_gap(const ShapeCast* cast, double high) {
    double low = 0;
    for (int32_t i = 0; i < 24; i++) {
        double third = (high - low) / 3;
        if (gap_at(cast, low + third) <= gap_at(cast, high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return gap_at(cast, low);
}

TEST(casts_end_at_touching_at_any_scale) {
    Random random = {.state = 1};
    int32_t hits = 0;
    for (int32_t i = 0; i < 1500; i++) {
        double size = random_scale(&random, 1e-3, 1e5);
        Shape* target = any_convex(&random, size);
        Shape* moving = any_convex(&random, size * random_scale(&random, 0.01, 10));
        describe_case("case %d: kind %d at kind %d", i, moving->kind, target->kind);
        double reach = reach_of(target) + reach_of(moving);
        Vec3d from = vec3d_scale(random_direction(&random), 1.5 * reach);
        Vec3d through = vec3d_scale(random_in_cube(&random), 0.5 * reach);
        ShapeCast cast = {target,
                          EVERY_LEAF,
                          moving,
                          {mat3_from_quat(random_quat(&random)), vec3d_round(from)},
                          vec3d_round(vec3d_scale(vec3d_sub(through, from), 2)),
                          1,
                          false};
        double tolerance = 1e-4 * min_f(target->inner_radius, moving->inner_radius) + 2e-6 * reach;
        ShapeHit hit;
        if (shape_cast(&cast, &hit)) {
            hits++;
            CHECK_NEAR(gap_at(&cast, hit.fraction), 0, tolerance);
            double approach = -vec3_dot(hit.normal, cast.travel);
            CHECK(approach > 0 && gap_at(&cast, hit.fraction - 2 * tolerance / approach) > 0);
            CHECK_NEAR(vec3_length(hit.normal), 1, 1e-5);
        } else {
            CHECK(least_gap(&cast, 1) > 0);
        }
        cn_shape_release(target);
        cn_shape_release(moving);
    }
    CHECK(hits > 400 && hits < 1400);
}

TEST(rays_end_on_the_surface_at_any_scale) {
    Random random = {.state = 2};
    const Shape point = {.kind = SHAPE_SPHERE};
    int32_t hits = 0;
    for (int32_t i = 0; i < 1500; i++) {
        Shape* shape = any_convex(&random, random_scale(&random, 1e-4, 1e7));
        describe_case("case %d: kind %d", i, shape->kind);
        double reach = reach_of(shape);
        Vec3d from = vec3d_scale(random_direction(&random), 1.5 * reach);
        Ray ray = {from, vec3d_scale(vec3d_sub(vec3d_scale(random_in_cube(&random), 0.4 * reach), from), 2)};
        ShapeCast same = {
            shape, EVERY_LEAF, &point, {mat3_from_quat(QUAT_IDENTITY), vec3d_round(from)}, vec3d_round(ray.travel),
            1,     false};
        RayHit hit;
        if (ray_cast(shape, EVERY_LEAF, &ray, 1, &hit)) {
            hits++;
            CHECK_NEAR(gap_at(&same, hit.fraction), 0, 1e-5 * reach);
            same.start.origin = vec3d_round(ray_at(&ray, hit.fraction));
            same.travel = vec3_scale(hit.normal, (float)reach);
            CHECK_NEAR(gap_at(&same, 1), reach, 1e-4 * reach);
        } else {
            CHECK(least_gap(&same, 1) > 0);
        }
        cn_shape_release(shape);
    }
    CHECK(hits > 400 && hits < 1400);
}

// Unit cubes along x, from 0.
static cn_World* make_row(int32_t count) {
    cn_World* world = scene_world(1);
    cn_Shape* cube = NULL;
    REQUIRE(cn_shape_box(0.5F, 0.5F, 0.5F, 0, &cube) == CN_OK);
    for (int32_t i = 0; i < count; i++) {
        cn_BodyDef def = scene_body_at(world, i, 0, 0);
        REQUIRE(cn_body_create(world, cube, &def, &(cn_BodyId){0}) == CN_OK);
    }
    cn_shape_release(cube);
    return world;
}

TEST(a_query_that_runs_out_of_memory_can_be_made_again) {
    const cn_Ray ray = {{-1, 0, 0}, {200, 0, 0}};
    const cn_Bounds bounds = {{-1, -1, -1}, {200, 1, 1}};
    int32_t allowed = 0;
    for (bool failed = true; failed; allowed++) {
        cn_World* world = make_row(100);
        const cn_Hit* hits = NULL;
        const cn_BodyId* bodies = NULL;
        uint32_t count = 0;
        fail_allocation_after(allowed);
        cn_Result result = cn_world_cast_all(world, &ray, NULL, NULL, NULL, &hits, &count);
        if (result == CN_OK) result = cn_world_overlap_bounds(world, &bounds, NULL, &bodies, &count);
        failed = stop_failing_allocations();
        CHECK_EQUAL(result, failed ? CN_OUT_OF_MEMORY : CN_OK);
        CHECK(cn_world_cast_all(world, &ray, NULL, NULL, NULL, &hits, &count) == CN_OK && count == 100 &&
              hits[99].body == 100);
        CHECK(cn_world_overlap_bounds(world, &bounds, NULL, &bodies, &count) == CN_OK && count == 100 &&
              bodies[99] == 100);
        cn_world_destroy(world);
    }
    CHECK(allowed > 3);
}

TEST(bad_arguments_are_refused) {
    cn_World* world = make_row(1);
    cn_Shape* plane = NULL;
    REQUIRE(cn_shape_plane(&plane) == CN_OK);
    const cn_Ray good = {{0, 2, 0}, {0, -4, 0}};
    cn_Hit hits[2];
    const cn_BodyId* bodies = NULL;
    uint32_t count = 0;
    const double bad[] = {NAN, INFINITY, -2 * CN_MAX_COORDINATE};
    for (int32_t i = 0; i < COUNT_OF(bad); i++) {
        cn_Position at = {0, bad[i], 0};
        cn_Ray rays[2] = {good, {good.origin, at}};
        CHECK_EQUAL(cn_world_cast(world, &(cn_Ray){at, good.travel}, NULL, NULL, NULL, hits), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_world_cast_rays(world, rays, 2, NULL, hits), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_body_cast(world, 1, &rays[1], NULL, NULL, hits), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_world_overlap(world, &at, NULL, NULL, NULL, &bodies, &count), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_world_overlap_bounds(world, &(cn_Bounds){at, at}, NULL, &bodies, &count), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_world_closest_point(world, &at, 1, NULL, hits), CN_INVALID_ARGUMENT);
        CHECK_EQUAL(cn_world_debug_lines(world, &(cn_DebugOptions){.origin = at}, NULL, NULL, 0, &count),
                    CN_INVALID_ARGUMENT);
    }
    CHECK_EQUAL(cn_world_closest_point(world, &good.origin, NAN, NULL, hits), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_cast(world, &good, plane, &(Quat){0}, NULL, hits), CN_INVALID_ARGUMENT);
    CHECK_EQUAL(cn_world_cast(world, &good, plane, &UPRIGHT, NULL, hits), CN_WRONG_SHAPE);
    CHECK_EQUAL(cn_body_cast(world, 2, &good, NULL, NULL, hits), CN_UNKNOWN_BODY);
    cn_shape_release(plane);
    cn_world_destroy(world);
}

TEST(debug_lines_keep_within_their_capacity) {
    cn_World* world = make_row(2);
    float vertices[7] = {0};
    float colors[7] = {0};
    uint32_t count = 0;
    CHECK_EQUAL(cn_world_debug_lines(world, &(cn_DebugOptions){.shapes = true}, vertices, colors, 1, &count), CN_OK);
    CHECK(count == 24 && vertices[5] != 0 && vertices[6] == 0 && colors[5] != 0 && colors[6] == 0);
    cn_world_destroy(world);
}

static bool hit_is_finite(const cn_Hit* hit) {
    return isfinite(vec3d_length(hit->point) + hit->fraction + vec3_length(hit->normal)) && hit->fraction >= 0;
}

TEST(extreme_sizes_and_lengths_give_finite_answers) {
    Random random = {.state = 3};
    const float triangle[] = {-1, 0, -1, 0, 0, 1, 1, 0, -1};
    cn_Shape* flats[2];
    REQUIRE(cn_shape_plane(&flats[0]) == CN_OK);
    REQUIRE(cn_shape_mesh(&(cn_MeshDef){.vertices = triangle, .vertex_count = 3, .triangle_count = 1}, &flats[1]) ==
            CN_OK);
    int32_t found = 0;
    for (int32_t i = 0; i < 600; i++) {
        describe_case("case %d", i);
        Shape* fixed = any_convex(&random, random_scale(&random, 1e-4, 1e8));
        Shape* moving = any_convex(&random, random_scale(&random, 1e-4, 1e8));
        cn_World* world = scene_world(1);
        cn_BodyDef def = scene_body_at(world, 0, 0, 0);
        def.options.motion = CN_STATIC;
        REQUIRE(cn_body_create(world, i % 4 < 2 ? flats[i % 4] : fixed, &def, &(cn_BodyId){0}) == CN_OK);
        Vec3d direction = random_direction(&random);
        double away = random_scale(&random, 1e-9, 4e11);
        double length = random_chance(&random, 0.7) ? 2 * away : random_scale(&random, 1e-300, 1e12);
        cn_Ray ray = {vec3d_scale(direction, -away), vec3d_scale(direction, length)};
        cn_Hit hit;
        CHECK(cn_world_cast(world, &ray, NULL, NULL, NULL, &hit) == CN_OK && hit_is_finite(&hit));
        CHECK(cn_world_cast(world, &ray, moving, &UPRIGHT, NULL, &hit) == CN_OK && hit_is_finite(&hit));
        found += hit.body != 0;
        CHECK(cn_world_closest_point(world, &ray.origin, INFINITY, NULL, &hit) == CN_OK && hit_is_finite(&hit));
        CHECK_EQUAL(hit.body, 1);
        cn_world_destroy(world);
        cn_shape_release(fixed);
        cn_shape_release(moving);
    }
    CHECK(found > 300);
    cn_shape_release(flats[0]);
    cn_shape_release(flats[1]);
}
