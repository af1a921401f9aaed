#include "surfaces.h"

#include "harness.h"

void soup_add(Soup* soup, Vec3 a, Vec3 b, Vec3 c) {
    REQUIRE(soup->count < SOUP_CAPACITY);
    Vec3* corners = soup->corners[soup->count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

void soup_add_quad(Soup* soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    soup_add(soup, a, b, c);
    soup_add(soup, a, c, d);
}

Vec3d soup_area(const Soup* soup, int32_t index) {
    const Vec3* p = soup->corners[index];
    return vec3d_cross(vec3d_sub(vec3_widen(p[1]), vec3_widen(p[0])), vec3d_sub(vec3_widen(p[2]), vec3_widen(p[0])));
}

void soup_torus(Soup* soup, Random* random, int32_t rings, int32_t sides, Vec3d center, double noise) {
    double phase = random_between(random, 0, PI);
    soup->count = 0;
    for (int32_t cell = 0; cell < rings * sides; cell++) {
        Vec3 p[4];
        for (int32_t k = 0; k < 4; k++) {
            int32_t i = cell / sides + k / 2;
            int32_t j = cell % sides + k % 2;
            double u = 2 * PI * (i % rings) / rings;
            double v = 2 * PI * (j % sides) / sides;
            double tube = 1 + 0.1 * sin(3 * u + 2 * v + phase);
            Vec3d point = vec3d((3 + tube * cos(v)) * cos(u), tube * sin(v), (3 + tube * cos(v)) * sin(u));
            Vec3d error = vec3d_scale(random_in_cube(random), i == rings || j == sides ? noise : 0);
            p[k] = vec3d_round(vec3d_add(vec3d_add(point, center), error));
        }
        soup_add_quad(soup, p[0], p[1], p[3], p[2]);
    }
}

Shape* soup_mesh(const Soup* soup, bool double_sided) {
    cn_MeshDef def = {.vertices = (const float*)soup->corners,
                      .vertex_count = 3 * (uint32_t)soup->count,
                      .triangle_count = (uint32_t)soup->count,
                      .double_sided = double_sided};
    Shape* shape = NULL;
    REQUIRE(cn_shape_mesh(&def, &shape) == CN_OK);
    return shape;
}

static void turn_over(Soup* soup) {
    for (int32_t i = 0; i < soup->count; i++) {
        Vec3 second = soup->corners[i][1];
        soup->corners[i][1] = soup->corners[i][2];
        soup->corners[i][2] = second;
    }
}

void soup_scale(Soup* soup, Shape** shape, Vec3 scale) {
    Shape* source = *shape;
    REQUIRE(cn_shape_scaled(source, scale.x, scale.y, scale.z, shape) == CN_OK);
    cn_shape_release(source);
    for (int32_t i = 0; i < 3 * soup->count; i++) {
        soup->corners[i / 3][i % 3] = vec3_mul(soup->corners[i / 3][i % 3], scale);
    }
    if (scale.x * scale.y * scale.z < 0) turn_over(soup);
}

Vec3 random_factors(Random* random) {
    bool uniform = random_chance(random, 1.0 / 3);
    float factors[3];
    for (int32_t i = 0; i < 3; i++) {
        factors[i] = uniform && i > 0 ? factors[0] : (float)random_scale(random, 0.2, 5);
        if (random_chance(random, 0.5)) factors[i] = -factors[i];
    }
    return vec3(factors[0], factors[1], factors[2]);
}

#define MAX_SIDE 24

Shape* soup_field(Soup* soup, Random* random, double hole_chance) {
    float heights[MAX_SIDE * MAX_SIDE];
    uint8_t holes[MAX_SIDE * MAX_SIDE];
    for (int32_t i = 0; i < MAX_SIDE * MAX_SIDE; i++) {
        heights[i] = (float)random_between(random, -0.2, 0.2);
        holes[i] = i > 0 && random_chance(random, hole_chance);
    }
    cn_HeightFieldDef def = {.heights = heights, .holes = holes};
    def.columns = 2 + (uint32_t)random_below(random, MAX_SIDE - 1);
    def.rows = 2 + (uint32_t)random_below(random, MAX_SIDE - 1);
    def.offset = vec3d_round(vec3d_scale(random_in_cube(random), 10));
    def.scale = random_factors(random);
    soup->count = 0;
    for (uint32_t cell = 0; cell < (def.columns - 1) * (def.rows - 1); cell++) {
        Vec3 p[4];
        for (uint32_t k = 0; k < 4; k++) {
            uint32_t i = cell % (def.columns - 1) + (holes[cell] ? 0 : k % 2);
            uint32_t j = cell / (def.columns - 1) + (holes[cell] ? 0 : k / 2);
            Vec3d step = vec3d((double)def.scale.x * i, (double)def.scale.y * heights[j * def.columns + i],
                               (double)def.scale.z * j);
            p[k] = vec3d_round(position_add(step, def.offset));
        }
        soup_add_quad(soup, p[0], p[2], p[3], p[1]);
    }
    if (soup_area(soup, 0).y < 0) turn_over(soup);
    Shape* shape = NULL;
    REQUIRE(cn_shape_height_field(&def, &shape) == CN_OK);
    return shape;
}

static bool keep_triangle(void* context, const Triangle* triangle) {
    Triangle* triangles = context;
    REQUIRE(triangle->index >= 0 && triangle->index < SOUP_CAPACITY);
    CHECK_EQUAL(triangles[triangle->index].index, NONE);
    triangles[triangle->index] = *triangle;
    return true;
}

void list_triangles(const Shape* shape, Triangle triangles[SOUP_CAPACITY]) {
    for (int32_t i = 0; i < SOUP_CAPACITY; i++) triangles[i] = (Triangle){.index = NONE};
    surface_visit_box(shape, &(Box){EMPTY_BOX.high, EMPTY_BOX.low}, keep_triangle, triangles);
}
