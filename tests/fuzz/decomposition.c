// Any mesh is covered by sound hulls, within the budget and its own box, or gets a refusal that fits. Some are
// baked into distance fields too.
#include "awkward.h"
#include "meshes.h"
#include "shapes/compound.h"
#include "support/harness.h"
#include "support/hull_check.h"
#include "targets.h"
#include "trials.h"

// Shares of the diagonal of the mesh's box: how much of the mesh may stick out of the hulls, and they out of the box.
#define UNCOVERED 0.004
#define OVERHANG 0.006

// How far a point is above the faces of the hull that holds it best.
static double height_over(const Shape* shape, Vec3d point) {
    double least = INFINITY;
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) {
        const Leaf* leaf = &shape->compound->leaves[i];
        Vec3d local = vec3d_sub(point, position_add(vec3_widen(shape->centroid), leaf->pose.origin));
        const Hull* hull = leaf->shape->hull;
        double height = -INFINITY;
        for (int32_t face = 0; face < hull->face_count; face++)
            height = max_d(height, vec3d_dot(vec3_widen(hull_normal(hull, face)), local) - hull_offset(hull, face));
        least = min_d(least, height);
    }
    return least;
}

typedef struct Extent {
    Vec3 low, high;
    double diagonal, rounding;
    double widest; // Of the triangles.
} Extent;

static Extent extent_of(const cn_MeshDef* def) {
    Extent extent = {.low = {FLT_MAX, FLT_MAX, FLT_MAX}, .high = {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (int32_t i = 0; i < (int32_t)def->triangle_count; i++) {
        Vec3d corners[3];
        mesh_corners(def, i, corners);
        extent.widest = max_d(extent.widest, width_of(corners));
        for (int32_t k = 0; k < 3; k++) {
            extent.low = vec3_min(extent.low, vec3d_round(corners[k]));
            extent.high = vec3_max(extent.high, vec3d_round(corners[k]));
        }
    }
    extent.diagonal = vec3d_length(vec3_widen(vec3_sub(extent.high, extent.low)));
    extent.rounding =
        ROUNDINGS * FLT_EPSILON * largest_of(def->vertices, 3 * (int32_t)def->vertex_count) + 2 * CN_MIN_SIZE;
    return extent;
}

static void check_cover(const Shape* shape, const cn_MeshDef* def, const Extent* extent) {
    for (int32_t i = 0; i < shape->compound->leaf_count; i++)
        check_hull(shape->compound->leaves[i].shape->hull, extent->rounding);
    double slack = UNCOVERED * extent->diagonal + extent->rounding;
    for (int32_t i = 0; i < (int32_t)def->triangle_count; i++) {
        Vec3d p[3];
        mesh_corners(def, i, p);
        if (width_of(p) <= extent->rounding) continue;
        CHECK_AT_MOST(height_over(shape, p[0]), slack);
        CHECK_AT_MOST(height_over(shape, vec3d_scale(vec3d_add(vec3d_add(p[0], p[1]), p[2]), 1.0 / 3)), slack);
    }
    cn_Bounds bounds;
    cn_shape_bounds(shape, &bounds);
    Vec3 beyond =
        vec3_max(vec3_sub(vec3d_round(bounds.max), extent->high), vec3_sub(extent->low, vec3d_round(bounds.min)));
    CHECK_AT_MOST(max_f(beyond.x, max_f(beyond.y, beyond.z)), OVERHANG * extent->diagonal + extent->rounding);
}

// A sheet is swollen by a cell on each side, and a vertex of the field is within a cell of that.
static void check_field(Random* random, const cn_MeshDef* def, const Extent* extent) {
    float cell = (float)(extent->diagonal / random_scale(random, 2, 16));
    cn_MeshDef plain = *def;
    plain.materials.count = 0;
    Shape* shape = NULL;
    cn_Result result = cn_shape_sdf(&plain, max_f(cell, CN_MIN_SIZE), &shape);
    CHECK(result == CN_OK || result == CN_INVALID_ARGUMENT || result == CN_DEGENERATE_SHAPE);
    if (result != CN_OK) return;
    cn_Bounds bounds;
    cn_shape_bounds(shape, &bounds);
    Vec3 beyond =
        vec3_max(vec3_sub(vec3d_round(bounds.max), extent->high), vec3_sub(extent->low, vec3d_round(bounds.min)));
    CHECK_AT_MOST(max_f(beyond.x, max_f(beyond.y, beyond.z)), 2 * cell + extent->rounding);
    CHECK(cn_shape_volume(shape) > 0);
    try_shape(random, shape);
    cn_shape_release(shape);
}

bool fuzz_decomposition(Random* random) {
    int32_t budget = (int32_t)random_scale(random, 1, random_chance(random, 0.1) ? 20 : 5);
    double share = random_chance(random, 0.5) ? 0 : random_scale(random, 1e-4, 2);
    cn_MeshDef def = awkward_mesh(random, 24);
    bool valid = mesh_is_valid(&def);
    Extent extent = valid ? extent_of(&def) : (Extent){0};
    describe_case("%u triangles over %g, %d hulls", def.triangle_count, extent.diagonal, budget);
    Shape* shape = NULL;
    cn_Result result = cn_shape_decompose(&def, budget, (float)min_d(share * extent.diagonal, CN_MAX_SIZE), &shape);
    if (!valid) {
        CHECK_EQUAL(result, CN_INVALID_ARGUMENT);
    } else if (result != CN_OK) {
        CHECK_EQUAL(result, CN_DEGENERATE_SHAPE);
        CHECK_AT_MOST(extent.widest, UNCOVERED * extent.diagonal + extent.rounding);
    } else {
        CHECK_AT_MOST(shape->compound->leaf_count, budget);
        check_cover(shape, &def, &extent);
        if (random_chance(random, 0.3)) try_shape(random, shape);
        cn_shape_release(shape);
    }
    if (valid && random_chance(random, 0.3)) check_field(random, &def, &extent);
    free_mesh(&def);
    return result == CN_OK;
}
