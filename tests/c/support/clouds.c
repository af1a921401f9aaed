#include "clouds.h"

#include <stdlib.h>

#include "harness.h"
#include "shapes/convex.h"

static Vec3d cube_corner(int32_t index) {
    return vec3d(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1);
}

static Vec3d on_box_skin(Random* random) {
    Vec3d corner = cube_corner(random_below(random, 8));
    Vec3d p = random_in_cube(random);
    int32_t pinned = 1 + random_below(random, 7);
    return vec3d(pinned & 1 ? corner.x : p.x, pinned & 2 ? corner.y : p.y, pinned & 4 ? corner.z : p.z);
}

static Vec3d on_circle(int32_t index, int32_t count, double y) {
    return vec3d(cos(2 * PI * index / count), y, sin(2 * PI * index / count));
}

static Vec3d in_cluster(Random* random, int32_t index) {
    static const Vec3d knots[] = {{0.9, 0, 0},        {0, 0.9, 0},  {0, 0, 0.9},
                                  {-0.9, -0.9, -0.9}, {-0.9, 0, 0}, {0, 0, -0.9}};
    double size = random_scale(random, 1e-8, 1e-3);
    return vec3d_add_scaled(knots[index % COUNT_OF(knots)], random_in_cube(random), size);
}

static Vec3d unit_point(Random* random, CloudKind kind, int32_t index, int32_t count) {
    Vec3d p = random_in_cube(random);
    switch (kind) {
    case CLOUD_SPHERE:
        return random_direction(random);
    case CLOUD_LATTICE:
        return index < 4 ? cube_corner((1 << index) & 7)
                         : vec3d(round(2 * p.x) / 2, round(2 * p.y) / 2, round(2 * p.z) / 2);
    case CLOUD_BOX_SKIN:
        return index < 8 ? cube_corner(index) : on_box_skin(random);
    case CLOUD_PRISM:
        return on_circle(index / 2, count / 2, index % 2 ? 1 : -1);
    case CLOUD_CONE:
        return index == 0 ? vec3d(0, 1, 0) : on_circle(index, count - 1, -1);
    case CLOUD_CLUSTERS:
        return in_cluster(random, index);
    default:
        return p;
    }
}

float* cloud_make(Random* random, CloudKind kind, int32_t count, const Placement* placement) {
    Vec3* points = test_allocate(count, sizeof *points);
    for (int32_t i = 0; i < count; i++) {
        Vec3d p = unit_point(random, kind, i, count);
        p = vec3d(p.x * placement->scale.x, p.y * placement->scale.y, p.z * placement->scale.z);
        int32_t place = random_below(random, i + 1);
        points[i] = points[place];
        points[place] = vec3d_round(vec3d_add(basis_apply(&placement->rotation, p), placement->offset));
    }
    return (float*)points;
}

Vec3d cloud_point(const float* points, int64_t index) {
    return vec3_widen(((const Vec3*)points)[index]);
}

static Shape* rounded_hull(Random* random, CloudKind kind, int32_t count, const Placement* placement, float round) {
    float* points = cloud_make(random, kind, count, placement);
    Shape* shape = NULL;
    REQUIRE(cn_shape_hull(points, count, round, &shape) == CN_OK);
    free(points);
    return shape;
}

Shape* cloud_hull(Random* random, CloudKind kind, int32_t count, const Placement* placement) {
    return rounded_hull(random, kind, count, placement, 0);
}

static Shape* random_hull(Random* random, Vec3d half, float round) {
    static const CloudKind kinds[] = {CLOUD_FILLED_CUBE, CLOUD_SPHERE, CLOUD_LATTICE, CLOUD_PRISM, CLOUD_CONE};
    Placement placement = {.scale = half, .rotation = BASIS_IDENTITY};
    if (random_chance(random, 0.5)) placement.rotation = random_basis(random);
    CloudKind kind = kinds[random_below(random, COUNT_OF(kinds))];
    return rounded_hull(random, kind, 6 + 2 * random_below(random, 8), &placement, round);
}

static Shape* random_cone(Random* random, Vec3 half, float round) {
    Shape* shape = NULL;
    if (round > 0 || random_chance(random, 0.5)) {
        REQUIRE(cn_shape_cylinder(half.y, half.x, round, &shape) == CN_OK);
        return shape;
    }
    float narrow = random_chance(random, 0.5) ? 0 : half.x * (float)random_between(random, 0, 1);
    bool upright = random_chance(random, 0.5);
    REQUIRE(cn_shape_cone(half.y, upright ? half.x : narrow, upright ? narrow : half.x, &shape) == CN_OK);
    return shape;
}

// `rounding` is a share of the least half extent.
static Shape* unstretched_shape(Random* random, ShapeKind kind, double size, double rounding) {
    double other = size * random_scale(random, 0.125, 1);
    double third = size * random_scale(random, 0.125, 1);
    Vec3d half = random_chance(random, 0.5) ? vec3d(size, other, third) : vec3d(other, size, third);
    float round = (float)(rounding * min_d(other, third));
    Shape* shape = NULL;
    switch (kind) {
    case SHAPE_SPHERE:
        REQUIRE(cn_shape_sphere((float)size, &shape) == CN_OK);
        return shape;
    case SHAPE_CAPSULE:
        REQUIRE(cn_shape_capsule(random_chance(random, 0.05) ? 0 : (float)half.y, (float)half.x, &shape) == CN_OK);
        return shape;
    case SHAPE_BOX:
        REQUIRE(cn_shape_box((float)half.x, (float)half.y, (float)half.z, round, &shape) == CN_OK);
        return shape;
    case SHAPE_CONE:
        return random_cone(random, vec3d_round(half), round);
    default:
        return random_hull(random, half, round);
    }
}

Shape* random_rounded_shape(Random* random, ShapeKind kind, double size) {
    double rounding = random_chance(random, 0.15) ? 1 : random_scale(random, 0.01, 1);
    return unstretched_shape(random, kind, size, rounding);
}

Mat3 random_map(Random* random) {
    Basis axes = random_chance(random, 0.5) ? BASIS_IDENTITY : random_basis(random);
    Mat3 map = basis_round(&axes);
    Vec3 scale = {(float)random_scale(random, 0.3, 0.6), 1, 1};
    scale.y = (float)random_scale(random, 0.3, 1);
    if (random_chance(random, 0.5)) scale.y = -scale.y;
    return (Mat3){vec3_mul(map.x, scale), vec3_mul(map.y, scale), vec3_mul(map.z, scale)};
}

Shape* random_shape(Random* random, ShapeKind kind, double size) {
    if (kind != SHAPE_STRETCHED) return unstretched_shape(random, kind, size, 0);
    kind = (ShapeKind)random_below(random, SHAPE_STRETCHED);
    bool sharp = kind == SHAPE_CONE && random_chance(random, 0.7);
    Shape* source = sharp ? unstretched_shape(random, kind, size, 0) : random_rounded_shape(random, kind, size);
    Mat3 map = random_map(random);
    Quat turn;
    Shape* shape = NULL;
    REQUIRE(convex_mapped(source, &map, &turn, &shape) == CN_OK);
    cn_shape_release(source);
    return shape;
}
