#include "shape_set.h"

#include "clouds.h"
#include "harness.h"

#define SIZE 0.6
#define PLAIN 8 // Spheres, capsules, boxes and hulls.
#define SIDE 6  // Samples along a surface.
#define CELLS ((SIDE - 1) * (SIDE - 1))
#define CHILDREN 4

static float random_size(Random* random) {
    return (float)random_scale(random, SIZE / 4, SIZE);
}

static void make_round_shapes(Random* random, cn_Shape** shapes) {
    float a = random_size(random);
    float b = random_size(random);
    float round = (float)random_between(random, 0.1, 1) * min_f(a, b);
    float points[3 * 12];
    for (int32_t i = 0; i < COUNT_OF(points); i++) points[i] = (float)random_between(random, -SIZE, SIZE);
    REQUIRE(cn_shape_cylinder(a, b, 0, &shapes[0]) == CN_OK);
    REQUIRE(cn_shape_cylinder(b, a, round, &shapes[1]) == CN_OK);
    REQUIRE(cn_shape_cone(a, b, 0, &shapes[2]) == CN_OK);
    REQUIRE(cn_shape_cone(b, round, a, &shapes[3]) == CN_OK);
    REQUIRE(cn_shape_box(a, b, a, round, &shapes[4]) == CN_OK);
    REQUIRE(cn_shape_hull(points, COUNT_OF(points) / 3, round, &shapes[5]) == CN_OK);
}

static cn_Shape* make_scaled(Random* random, cn_Shape* source) {
    float factors[3];
    for (int32_t i = 0; i < 3; i++) {
        factors[i] = (float)random_scale(random, 0.6, 1.5);
        if (random_chance(random, 0.3)) factors[i] = -factors[i];
    }
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_scaled(source, factors[0], factors[1], factors[2], &shape) == CN_OK);
    return shape;
}

// Of the last of `count` shapes, and any others.
static cn_Shape* make_compound(Random* random, cn_Shape** shapes, int32_t count) {
    cn_ChildDef children[CHILDREN] = {0};
    for (int32_t i = 0; i < CHILDREN; i++) {
        cn_ChildDef* child = &children[i];
        child->shape = shapes[i == 0 ? count - 1 : random_below(random, count)];
        child->position = vec3d_round(vec3d_scale(random_in_cube(random), SIZE / 2));
        child->rotation = random_quat(random);
        child->density = (float)(500 * random_below(random, 3));
        child->layer = random_below(random, SET_LAYERS + 2) - 2;
        child->has_material = random_chance(random, 0.5);
        cn_material_defaults(&child->material);
        child->material.restitution = 0.5F;
    }
    cn_Shape* shape = NULL;
    REQUIRE(cn_shape_compound(children, CHILDREN, &shape) == CN_OK);
    return shape;
}

// Rough ground, as a one-sided mesh, a double-sided mesh and a height field.
static void make_surfaces(Random* random, cn_Shape** shapes) {
    float heights[SIDE * SIDE];
    Vec3 vertices[SIDE * SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        int32_t row = i / SIDE;
        heights[i] = random_chance(random, 0.5) ? 0 : (float)random_between(random, -0.4, 0.4);
        vertices[i] = vec3((float)(i % SIDE) / 2 - 1, heights[i], (float)row / 2 - 1);
    }
    uint32_t indices[6 * CELLS];
    uint16_t material_indices[2 * CELLS];
    uint8_t holes[CELLS];
    const uint32_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    for (uint32_t i = 0; i < 6 * CELLS; i++) indices[i] = i / 6 + i / 6 / (SIDE - 1) + corners[i % 6];
    for (int32_t i = 0; i < 2 * CELLS; i++) material_indices[i] = (uint16_t)random_below(random, 2);
    for (int32_t i = 0; i < CELLS; i++) holes[i] = random_chance(random, 0.15);
    cn_Material materials[2];
    for (int32_t i = 0; i < 2; i++) cn_material_defaults(&materials[i]);
    materials[1].friction = 1;

    cn_MeshDef mesh = {&vertices->x, SIDE * SIDE, indices, 2 * CELLS, {materials, 2, material_indices}, false};
    cn_HeightFieldDef field = {heights, SIDE, SIDE, {-1, 0, -1}, {0.5F, 1, 0.7F}, holes, mesh.materials};
    REQUIRE(cn_shape_mesh(&mesh, &shapes[0]) == CN_OK);
    mesh.double_sided = true;
    REQUIRE(cn_shape_mesh(&mesh, &shapes[1]) == CN_OK);
    REQUIRE(cn_shape_height_field(&field, &shapes[2]) == CN_OK);
}

void shape_set_make(Random* random, cn_Shape* shapes[SET_SIZE]) {
    const ShapeKind kinds[] = {SHAPE_SPHERE, SHAPE_CAPSULE, SHAPE_BOX, SHAPE_HULL};
    int32_t count = 0;
    for (; count < PLAIN; count++) shapes[count] = random_shape(random, kinds[count % COUNT_OF(kinds)], SIZE);
    make_round_shapes(random, shapes + count);
    for (count += 6; count < SET_SOLIDS - 3; count++)
        shapes[count] = make_scaled(random, shapes[random_below(random, count)]);
    for (; count < SET_SOLIDS - 1; count++) shapes[count] = make_compound(random, shapes, count);
    shapes[SET_SOLIDS - 1] = make_scaled(random, shapes[SET_SOLIDS - 3]);
    make_surfaces(random, shapes + SET_SOLIDS);
    shapes[SET_SOLIDS + 3] = make_scaled(random, shapes[SET_SOLIDS + random_below(random, 3)]);
    shapes[SET_SOLIDS + 4] = make_compound(random, shapes, SET_SOLIDS + 4);
    REQUIRE(cn_shape_plane(&shapes[SET_SIZE - 1]) == CN_OK);
}

bool shape_set_allows(int32_t index, uint8_t motion) {
    return index < SET_SOLIDS || motion == CN_STATIC || (motion == CN_KINEMATIC && index < SET_SIZE - 1);
}
