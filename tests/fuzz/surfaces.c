// A mesh or height field shows the triangles that it was given, and rays agree with looking at every one.
#include <stdlib.h>

#include "awkward.h"
#include "meshes.h"
#include "support/harness.h"
#include "support/saved_shapes.h"
#include "support/surfaces.h"
#include "targets.h"
#include "trials.h"

#define RAYS 12
#define MATERIALS 3

// Welding moves a corner by less than this share of the largest coordinate, and a sliver is narrower.
#define WELD (16 * FLT_EPSILON)

// A ray meets a triangle clearly if it passes this share of the way inside each edge, at this cosine to the normal.
#define CLEAR 1e-3

// The triangles that a shape should have, by index. A hole has no area.
typedef struct Expected {
    Vec3d corners[SOUP_CAPACITY][3];
    int32_t count;
    int32_t per_material_index; // Triangles.
    cn_SurfaceMaterials materials;
    double slack;
} Expected;

static Expected expected;
static Triangle listed[SOUP_CAPACITY];

static cn_SurfaceMaterials random_materials(Random* random, int32_t count) {
    static cn_Material materials[MATERIALS];
    static uint16_t indices[SOUP_CAPACITY];
    uint32_t used = (uint32_t)random_below(random, MATERIALS + 1);
    for (uint32_t i = 0; i < used; i++) {
        cn_material_defaults(&materials[i]);
        materials[i].id = i;
    }
    for (int32_t i = 0; i < count; i++) indices[i] = used > 1 ? (uint16_t)(hash_word(random->state, i) % used) : 0;
    return (cn_SurfaceMaterials){materials, used, indices};
}

static void check_listed(const Shape* shape) {
    list_triangles(shape, listed);
    for (int32_t i = 0; i < expected.count; i++) {
        if (width_of(expected.corners[i]) > 4 * expected.slack) CHECK_EQUAL(listed[i].index, i);
        if (listed[i].index == NONE) continue;
        for (int32_t k = 0; k < 3; k++) {
            double least = INFINITY;
            for (int32_t j = 0; j < 3; j++)
                least =
                    min_d(least, vec3d_length(vec3d_sub(vec3_widen(listed[i].vertices[j]), expected.corners[i][k])));
            CHECK_AT_MOST(least, expected.slack);
        }
        if (expected.materials.count == 0) continue;
        uint32_t id = expected.materials.indices[i / expected.per_material_index];
        CHECK_EQUAL(surface_material(shape, listed[i].material)->id, id);
    }
    CHECK_EQUAL(listed[expected.count].index, NONE);
}

typedef struct ToiManifold {
    double fraction;
    double tolerance; // Of the fraction, which is no finer than the triangle's own floats.
    double inside;    // The least barycentric coordinate.
    double cosine;    // Positive from the front.
} ToiManifold;

static ToiManifold meet(const Triangle* triangle, Vec3d origin, Vec3d travel) {
    Vec3d p[3];
    for (int32_t k = 0; k < 3; k++) p[k] = vec3_widen(triangle->vertices[k]);
    Vec3d normal = area_of(p);
    double approach = vec3d_dot(normal, travel);
    ToiManifold meeting = {vec3d_dot(normal, vec3d_sub(p[0], origin)) / approach, CLEAR, 1,
                           -approach / (vec3d_length(normal) * vec3d_length(travel))};
    double size = vec3d_length(vec3d_sub(p[1], p[0])) + vec3d_length(vec3d_sub(p[2], p[0]));
    meeting.tolerance += FLT_EPSILON * size * vec3d_length(normal) / fabs(approach);
    for (int32_t k = 0; k < 3; k++) {
        Vec3d part[3] = {p[k], p[(k + 1) % 3], vec3d_add_scaled(origin, travel, meeting.fraction)};
        meeting.inside = min_d(meeting.inside, vec3d_dot(area_of(part), normal) / vec3d_length_squared(normal));
    }
    return meeting;
}

// No triangle is clearly met before the hit, and the hit is not clearly off its own.
static void check_ray(const Shape* shape, Vec3 origin, Vec3 travel) {
    SurfaceHit hit = {.fraction = INFINITY, .triangle = NONE};
    if (surface_ray_cast(shape, origin, travel, 1, &hit)) CHECK_NEAR(vec3_length(hit.normal), 1, 1e-6);
    for (int32_t i = 0; i < expected.count; i++) {
        if (listed[i].index == NONE) continue;
        ToiManifold meeting = meet(&listed[i], vec3_widen(origin), vec3_widen(travel));
        if (surface_is_double_sided(shape)) meeting.cosine = fabs(meeting.cosine);
        if (i == hit.triangle) CHECK(meeting.cosine > -CLEAR);
        if (!(meeting.cosine > CLEAR)) continue;
        if (i == hit.triangle) CHECK_NEAR(hit.fraction, meeting.fraction, meeting.tolerance);
        if (meeting.inside > CLEAR && in_range(meeting.fraction, meeting.tolerance, 1 - meeting.tolerance))
            CHECK_AT_MOST(hit.fraction, meeting.fraction + meeting.tolerance);
    }
}

static void cast_rays(Random* random, const Shape* shape) {
    for (int32_t ray = 0; ray < RAYS; ray++) {
        const Vec3d* p = expected.corners[random_below(random, expected.count)];
        Vec3d target = vec3d_add_scaled(p[0], vec3d_sub(p[1], p[0]), random_below(random, 3) / 4.0);
        target = vec3d_add_scaled(target, vec3d_sub(p[2], p[0]), random_below(random, 3) / 4.0);
        Vec3d back = random_chance(random, 0.3) ? vec3d(0, 1, 0) : random_direction(random);
        double distance = vec3d_length(vec3d_sub(p[1], p[0])) * random_scale(random, 0.01, 100);
        Vec3 origin = vec3d_round(vec3d_add_scaled(target, back, distance));
        check_ray(shape, origin, vec3d_round(vec3d_scale(vec3d_sub(target, vec3_widen(origin)), 2)));
    }
}

// Takes what a maker gave for valid input, and releases it.
static void check_outcome(Random* random, cn_Result result, Shape* shape) {
    if (result != CN_OK) {
        CHECK_EQUAL(result, CN_DEGENERATE_SHAPE);
        for (int32_t i = 0; i < expected.count; i++) CHECK_AT_MOST(width_of(expected.corners[i]), 4 * expected.slack);
        return;
    }
    check_listed(shape);
    cast_rays(random, shape);
    check_shape_survives_saving(shape);
    if (random_chance(random, 0.3)) try_shape(random, shape);
    cn_shape_release(shape);
}

bool fuzz_mesh(Random* random) {
    cn_MeshDef def = awkward_mesh(random, random_chance(random, 0.1) ? 1000 : 60);
    def.double_sided = random_chance(random, 0.5);
    def.materials = expected.materials = random_materials(random, (int32_t)def.triangle_count);
    expected.count = (int32_t)def.triangle_count;
    expected.per_material_index = 1;
    expected.slack = WELD * largest_of(def.vertices, 3 * (int32_t)def.vertex_count);
    describe_case("%d triangles, to within %g", expected.count, expected.slack);
    Shape* shape = NULL;
    cn_Result result = cn_shape_mesh(&def, &shape);
    if (mesh_is_valid(&def)) {
        for (int32_t i = 0; i < expected.count; i++) mesh_corners(&def, i, expected.corners[i]);
        check_outcome(random, result, shape);
    } else {
        CHECK_EQUAL(result, CN_INVALID_ARGUMENT);
    }
    free_mesh(&def);
    return result == CN_OK;
}

static Vec3d sample_at(const cn_HeightFieldDef* def, uint32_t i, uint32_t j) {
    double height = def->heights[j * def->columns + i];
    return position_add(vec3d((double)def->scale.x * i, def->scale.y * height, (double)def->scale.z * j), def->offset);
}

// False if a number is out of range, or two lines of the grid round to one.
static bool expect_field(const cn_HeightFieldDef* def) {
    static const uint32_t CORNERS[6] = {0, 2, 3, 0, 3, 1};
    bool valid = vec3_within(def->offset, CN_MAX_SIZE) && vec3_within(def->scale, CN_MAX_SIZE) &&
                 fabsf(def->scale.x) >= CN_MIN_SIZE && fabsf(def->scale.z) >= CN_MIN_SIZE;
    for (uint32_t cell = 0; valid && cell < (uint32_t)expected.count / 2; cell++) {
        Vec3 p[4];
        for (uint32_t k = 0; k < 4; k++) {
            Vec3d exact = sample_at(def, cell % (def->columns - 1) + k % 2, cell / (def->columns - 1) + k / 2);
            if (!(fabs(exact.x) <= CN_MAX_SIZE && fabs(exact.y) <= CN_MAX_SIZE && fabs(exact.z) <= CN_MAX_SIZE))
                return false;
            p[k] = vec3d_round(exact);
        }
        valid = p[0].x != p[3].x && p[0].z != p[3].z;
        for (uint32_t k = 0; k < 6; k++)
            expected.corners[2 * cell + k / 3][k % 3] = vec3_widen(p[def->holes[cell] ? 0 : CORNERS[k]]);
    }
    return valid;
}

// Level, terraced or rough.
static float* random_heights(Random* random, int32_t count) {
    float* heights = test_allocate(count, sizeof *heights);
    double roughness = random_scale(random, 1e-7, 100);
    int32_t levels = (int32_t)random_scale(random, 1, 256);
    for (int32_t i = 0; i < count; i++) heights[i] = (float)(roughness * random_below(random, levels) / levels);
    disturb(random, heights, count);
    return heights;
}

bool fuzz_field(Random* random) {
    cn_HeightFieldDef def = {.columns = (uint32_t)random_scale(random, 2, 40)};
    def.rows = (uint32_t)random_scale(random, 2, 40);
    int32_t cells = (int32_t)((def.columns - 1) * (def.rows - 1));
    double size = random_chance(random, 0.5) ? 1 : random_scale(random, 1e-6, 1e8);
    def.scale = vec3_scale(random_factors(random), (float)size);
    double distance = size * random_scale(random, 0.1, 1e7);
    if (random_chance(random, 0.5)) def.offset = vec3d_round(vec3d_scale(random_in_cube(random), distance));
    if (random_chance(random, 0.2)) def.scale.x = awkward_float(random, def.scale.x);
    if (random_chance(random, 0.2)) def.scale.y = awkward_float(random, def.scale.y);
    def.materials = expected.materials = random_materials(random, cells);
    double hole_chance = random_chance(random, 0.5) ? 0 : random_between(random, 0, 1);
    def.heights = random_heights(random, (int32_t)(def.columns * def.rows));
    uint8_t* holes = test_allocate(cells, 1);
    for (int32_t i = 0; hole_chance > 0 && i < cells; i++) holes[i] = random_chance(random, hole_chance);
    def.holes = holes;
    expected.count = 2 * cells;
    expected.per_material_index = 2;
    expected.slack = 0;
    describe_case("%u x %u samples, scale %g %g %g", def.columns, def.rows, def.scale.x, def.scale.y, def.scale.z);
    Shape* shape = NULL;
    cn_Result result = cn_shape_height_field(&def, &shape);
    if (expect_field(&def)) {
        check_outcome(random, result, shape);
    } else {
        CHECK_EQUAL(result, CN_INVALID_ARGUMENT);
    }
    free((void*)def.heights);
    free(holes);
    return result == CN_OK;
}
