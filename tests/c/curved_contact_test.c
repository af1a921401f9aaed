// What rolling and resting need of contacts beyond being near the truth, and the distance between cores.
#include "collide/collide.h"
#include "shapes/convex_distance.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/oracle.h"

#define HALF 0.75F
#define RADIUS 0.5F
#define SLOP 0.005F

static Manifold collide(const Shape* a, const Shape* b, const Basis* rotation, Vec3d origin) {
    Manifold manifold;
    CollideInput input = {a, b, {basis_round(rotation), vec3d_round(origin)}, 4 * SLOP, SLOP};
    collide_shapes(&input, &(CollideCache){0}, &manifold);
    return manifold;
}

static Shape* make_cylinder(void) {
    Shape* shape = NULL;
    REQUIRE(cn_shape_cylinder(HALF, RADIUS, 0, &shape) == CN_OK);
    return shape;
}

// A plane, a box or a cap. `top` is the height of its face above its centroid.
static Shape* make_floor(int32_t index, double* top) {
    Shape* shape = NULL;
    *top = index % 3 == 0 ? 0 : 1;
    if (index % 3 == 0) REQUIRE(cn_shape_plane(&shape) == CN_OK);
    if (index % 3 == 1) REQUIRE(cn_shape_box(4, 1, 4, 0, &shape) == CN_OK);
    if (index % 3 == 2) REQUIRE(cn_shape_cylinder(1, 4, 0, &shape) == CN_OK);
    return shape;
}

static bool has_point(const Manifold* manifold, Vec3d at, double tolerance) {
    for (int32_t i = 0; i < manifold->count; i++) {
        if (vec3d_length(vec3d_sub(vec3_widen(manifold->points[i].position), at)) < tolerance) return true;
    }
    return false;
}

static bool is_straight_up(const Manifold* manifold) {
    return manifold->normal.x == 0 && manifold->normal.y == 1 && manifold->normal.z == 0;
}

// With its axis level, at any heading and roll.
static Basis lying(Random* random) {
    Basis rolled = basis_turn((Basis){{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, vec3d(1, 0, 0), random_between(random, 0, 7));
    return basis_turn(rolled, vec3d(0, 1, 0), random_between(random, 0, 7));
}

TEST(a_lying_cylinder_has_the_ends_of_its_lowest_line_and_the_normal_of_the_floor) {
    Random random = {.state = 1};
    Shape* cylinder = make_cylinder();
    for (int32_t i = 0; i < 300; i++) {
        double top;
        Shape* floor = make_floor(i, &top);
        Basis rotation = lying(&random);
        double gap = SLOP * random_between(&random, -10, 3);
        Manifold manifold = collide(floor, cylinder, &rotation, vec3d(1, top + RADIUS + gap, -1));
        CHECK(is_straight_up(&manifold) && manifold.count == 2);
        CHECK(has_point(&manifold, vec3d_add_scaled(vec3d(1, top + gap / 2, -1), rotation.y, HALF), 1e-6));
        CHECK(has_point(&manifold, vec3d_add_scaled(vec3d(1, top + gap / 2, -1), rotation.y, -HALF), 1e-6));
        cn_shape_release(floor);
    }
    cn_shape_release(cylinder);
}

TEST(a_standing_cylinder_keeps_its_four_points_and_has_the_deepest_when_tilted) {
    Random random = {.state = 2};
    Shape* cylinder = make_cylinder();
    for (int32_t i = 0; i < 300; i++) {
        double top;
        Shape* floor = make_floor(i, &top);
        Vec3d origin = {1, top + HALF - 0.001, 0};
        Vec3d axis = lying(&random).y;
        Basis jittered = basis_turn(BASIS_IDENTITY, axis, 1e-6);
        Manifold level = collide(floor, cylinder, &BASIS_IDENTITY, origin);
        Manifold again = collide(floor, cylinder, &jittered, origin);
        REQUIRE(level.count == 4 && again.count == 4);
        for (int32_t k = 0; k < 4; k++) {
            CHECK_AT_MOST(vec3_length(vec3_sub(again.points[k].position, level.points[k].position)), 2e-6);
            CHECK_EQUAL(again.points[k].feature, level.points[k].feature);
        }
        double tilt = random_scale(&random, 1e-3, 0.02);
        Basis tilted = basis_turn(BASIS_IDENTITY, axis, tilt);
        Manifold manifold = collide(floor, cylinder, &tilted, origin);
        CHECK(is_straight_up(&manifold) && manifold.count == 4);
        CHECK_NEAR(manifold.separation, origin.y - top - HALF * cos(tilt) - RADIUS * sin(tilt), 1e-6);
        cn_shape_release(floor);
    }
    cn_shape_release(cylinder);
}

TEST(caps_that_overlap_in_part_are_held_where_their_rims_cross) {
    Shape* cylinder = make_cylinder();
    for (int32_t i = 0; i < 10; i++) {
        double x = 0.1 * i;
        Manifold manifold = collide(cylinder, cylinder, &BASIS_IDENTITY, vec3d(x, 2 * HALF, 0));
        CHECK(is_straight_up(&manifold) && manifold.count == 4);
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (int32_t k = 0; k < manifold.count; k++) {
            low = min_f(low, manifold.points[k].position.z);
            high = max_f(high, manifold.points[k].position.z);
        }
        CHECK_AT_MOST(0.9 * 2 * sqrt(RADIUS * RADIUS - x * x / 4), high - low);
    }
    cn_shape_release(cylinder);
}

TEST(cylinders_side_by_side_meet_on_the_line_between_their_axes) {
    Random random = {.state = 3};
    Shape* cylinder = make_cylinder();
    for (int32_t i = 0; i < 100; i++) {
        Vec3d way = lying(&random).y;
        Basis rotation = basis_turn(BASIS_IDENTITY, vec3d(0, 1, 0), random_between(&random, 0, 7));
        Vec3d origin = vec3d_add_scaled(vec3d(0, 0.25, 0), way, 2 * RADIUS + SLOP * random_between(&random, -0.7, 3));
        Manifold manifold = collide(cylinder, cylinder, &rotation, origin);
        CHECK_AT_MOST(vec3d_length(vec3d_sub(vec3_widen(manifold.normal), way)), 1e-6);
        CHECK(has_point(&manifold, vec3d(origin.x / 2, HALF, origin.z / 2), 1e-6));
        CHECK(has_point(&manifold, vec3d(origin.x / 2, 0.25 - HALF, origin.z / 2), 1e-6));
    }
    cn_shape_release(cylinder);
}

// No gap along a direction is more than the distance, and no two points are nearer. So these checks prove the answer.
TEST(the_distance_between_cores_is_a_gap_that_two_of_their_points_span) {
    static Solid solid_a;
    static Solid solid_b;
    Random random = {.state = 4};
    int32_t apart = 0;
    for (int32_t i = 0; i < 720; i++) {
        describe_case("pair %d", i);
        Shape* a = random_shape(&random, (ShapeKind)(i % SHAPE_PLANE), 1);
        Shape* b = random_shape(&random, (ShapeKind)(i / SHAPE_PLANE % SHAPE_PLANE), 1);
        Basis rotation = random_basis(&random);
        Transform pose = {basis_round(&rotation), vec3d_round(random_in_cube(&random))};
        solid_place(&solid_a, a, &BASIS_IDENTITY, vec3d(0, 0, 0));
        solid_place(&solid_b, b, &rotation, vec3_widen(pose.origin));
        solid_a.radius = solid_b.radius = 0;
        CoreDistance found = convex_distance(a, b, &pose, vec3(0, 0, 0));
        CHECK_AT_MOST(solid_distance(&solid_a, vec3_widen(found.on_a)), 1e-6);
        CHECK_AT_MOST(solid_distance(&solid_b, vec3_widen(found.on_b)), 1e-6);
        CHECK_NEAR(vec3_length(vec3_sub(found.on_b, found.on_a)), found.distance, 1e-6);
        if (found.distance > 0)
            CHECK_NEAR(solids_gap_along(&solid_a, &solid_b, vec3_widen(found.normal)), found.distance, 1e-6);
        apart += found.distance > 0;
        cn_shape_release(a);
        cn_shape_release(b);
    }
    CHECK(in_range(apart, 300, 650));
}

// Null if the sizes are refused.
static Shape* extreme_shape(Random* random) {
    const float sizes[] = {CN_MIN_SIZE, 1e-3F, 1, 1, 1e3F, CN_MAX_SIZE};
    float s[3];
    for (int32_t i = 0; i < 3; i++) s[i] = sizes[random_below(random, COUNT_OF(sizes))];
    float round = (float)random_below(random, 3) / 2 * min_f(s[0], min_f(s[1], s[2]));
    Shape* shape = NULL;
    int32_t kind = random_below(random, 4);
    if (kind == 0) cn_shape_box(s[0], s[1], s[2], round, &shape);
    if (kind == 1) cn_shape_cylinder(s[0], s[1], round, &shape);
    if (kind == 2) cn_shape_cone(s[0], s[1], round, &shape);
    if (kind < 3) return shape;
    Shape* source = random_shape(random, (ShapeKind)random_below(random, SHAPE_PLANE), 1);
    cn_shape_scaled(source, s[0], s[1], -s[2], &shape);
    cn_shape_release(source);
    return shape;
}

TEST(extreme_sizes_and_proportions_give_finite_contacts) {
    Random random = {.state = 5};
    for (int32_t i = 0; i < 4000; i++) {
        describe_case("pair %d", i);
        Shape* shapes[2];
        for (int32_t k = 0; k < 2; k++) {
            do shapes[k] = extreme_shape(&random);
            while (shapes[k] == NULL);
            CHECK(shapes[k]->inner_radius > 0 && shapes[k]->volume > 0 &&
                  vec3_within(shapes[k]->unit_inertia, FLT_MAX));
        }
        Basis rotation = i % 2 ? BASIS_IDENTITY : random_basis(&random);
        Vec3d origin = vec3d_scale(random_in_cube(&random), i % 3 ? shapes[i % 3 - 1]->inner_radius : 0);
        float slop =
            2e-6F * max_f(shapes[0]->core_radius + shapes[0]->radius, shapes[1]->core_radius + shapes[1]->radius);
        CollideInput input = {shapes[0], shapes[1], {basis_round(&rotation), vec3d_round(origin)}, 4 * slop, slop};
        Manifold manifold;
        collide_shapes(&input, &(CollideCache){0}, &manifold);
        CHECK_NEAR(vec3_length(manifold.normal), 1, 1e-5);
        CHECK(fabsf(manifold.separation) < 10 * CN_MAX_SIZE);
        for (int32_t k = 0; k < manifold.count; k++) CHECK(vec3_within(manifold.points[k].position, 10 * CN_MAX_SIZE));
        cn_shape_release(shapes[0]);
        cn_shape_release(shapes[1]);
    }
}
