// What the makers of meshes, height fields, compounds and scaled shapes refuse, and how they fail.
#include "support/harness.h"
#include "support/surfaces.h"

// Inputs that are valid until a test spoils one.
typedef struct Inputs {
    float vertices[15], heights[6];
    uint32_t indices[6];
    uint16_t material_indices[2];
    uint8_t holes[2];
    cn_Material materials[2];
    cn_MeshDef mesh;
    cn_HeightFieldDef field;
    cn_ChildDef child;
    uint32_t child_count;
} Inputs;

static Inputs in;

static void reset(void) {
    cn_SurfaceMaterials materials = {in.materials, 2, in.material_indices};
    in = (Inputs){.vertices = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 5, 5, 5},
                  .indices = {0, 1, 2, 0, 2, 3},
                  .material_indices = {1, 0},
                  .materials = {{.id = 4, .surface_velocity = {3, 0, 0}}, {.id = 5}},
                  .mesh = {in.vertices, 5, in.indices, 2, materials, false},
                  .field = {in.heights, 3, 2, {0, 0, 0}, {1, 1, 1}, in.holes, materials},
                  .child = {.rotation = QUAT_IDENTITY, .layer = -1},
                  .child_count = 1};
}

typedef cn_Result Maker(Shape** shape);

static cn_Result mesh(Shape** shape) {
    return cn_shape_mesh(&in.mesh, shape);
}

static cn_Result field(Shape** shape) {
    return cn_shape_height_field(&in.field, shape);
}

static cn_Result compound(Shape** shape) {
    cn_Result result = mesh(&in.child.shape);
    if (result != CN_OK) return result;
    result = cn_shape_compound(&in.child, in.child_count, shape);
    cn_shape_release(in.child.shape);
    return result;
}

// The content hash, or zero if it was refused.
static uint64_t attempt(Maker* make, cn_Result expected) {
    Shape* shape = NULL;
    CHECK_EQUAL(make(&shape), expected);
    CHECK_EQUAL(shape != NULL, expected == CN_OK);
    if (shape == NULL) return 0;
    uint64_t hash = shape->content_hash;
    cn_shape_release(shape);
    return hash;
}

#define AFTER(change, make, expected) (describe_case("%s", #change), reset(), (change), attempt(make, expected))
#define REFUSED(make, change) AFTER(change, make, CN_INVALID_ARGUMENT)

TEST(bad_meshes_are_refused) {
    REFUSED(mesh, in.indices[5] = 5);
    REFUSED(mesh, in.vertices[0] = NAN);
    REFUSED(mesh, in.vertices[14] = INFINITY);
    REFUSED(mesh, in.vertices[4] = -2e9F);
    REFUSED(mesh, in.mesh.indices = NULL);
    REFUSED(mesh, in.mesh.triangle_count = CN_MAX_TRIANGLES + 1);
    REFUSED(mesh, in.mesh.vertex_count = UINT32_MAX);
    REFUSED(mesh, in.material_indices[1] = 2);
    REFUSED(mesh, in.mesh.materials.indices = NULL);
    REFUSED(mesh, in.mesh.materials.count = CN_MAX_MATERIALS + 1);
    REFUSED(mesh, in.materials[1].restitution = 2);
    AFTER(in.mesh.triangle_count = 0, mesh, CN_DEGENERATE_SHAPE);
    AFTER(in.indices[2] = in.indices[4] = 0, mesh, CN_DEGENERATE_SHAPE);
}

TEST(bad_height_fields_are_refused) {
    REFUSED(field, in.field.columns = 1);
    REFUSED(field, in.field.rows = 0);
    REFUSED(field, in.field.rows = in.field.columns = 65537);
    REFUSED(field, in.heights[5] = NAN);
    REFUSED(field, in.heights[5] = in.field.scale.y = 1e5F);
    REFUSED(field, in.field.scale.z = 0);
    REFUSED(field, in.field.scale.x = 6e8F);
    REFUSED(field, in.field.offset.y = INFINITY);
    REFUSED(field, in.field.offset.x = 1e8F);
    REFUSED(field, in.material_indices[1] = 2);
    AFTER(in.holes[0] = in.holes[1] = 1, field, CN_DEGENERATE_SHAPE);
}

TEST(bad_children_are_refused) {
    REFUSED(compound, in.child_count = 0);
    REFUSED(compound, in.child_count = CN_MAX_CHILDREN + 1);
    REFUSED(compound, in.child.position.y = NAN);
    REFUSED(compound, in.child.rotation.w = 0);
    REFUSED(compound, in.child.density = -1);
    REFUSED(compound, in.child.layer = CN_LAYER_COUNT);
    REFUSED(compound, (in.child.has_material = true, in.child.material.friction = -1));

    static cn_ChildDef children[1025];
    Shape* shapes[3] = {NULL};
    reset();
    REQUIRE(mesh(&shapes[0]) == CN_OK);
    for (int32_t level = 0; level < 2; level++) {
        in.child.shape = shapes[level];
        for (int32_t i = 0; i < COUNT_OF(children); i++) children[i] = in.child;
        CHECK_EQUAL(cn_shape_compound(children, COUNT_OF(children), &shapes[level + 1]),
                    level ? CN_INVALID_ARGUMENT : CN_OK);
        cn_shape_release(shapes[level]);
    }
}

TEST(a_shared_surface_counts_toward_the_triangles_of_a_compound_each_time) {
    enum {
        SIDE = 129,
        MOST = CN_MAX_TRIANGLES / (2 * (SIDE - 1) * (SIDE - 1))
    };
    static float heights[SIDE * SIDE];
    static cn_ChildDef children[MOST + 1];
    Shape* shapes[2] = {NULL};
    cn_HeightFieldDef def = {.heights = heights, .columns = SIDE, .rows = SIDE, .scale = {1, 1, 1}};
    REQUIRE(cn_shape_height_field(&def, &shapes[0]) == CN_OK);
    for (int32_t i = 0; i <= MOST; i++) children[i] = (cn_ChildDef){.shape = shapes[0], .rotation = QUAT_IDENTITY};
    CHECK_EQUAL(cn_shape_compound(children, MOST + 1, &shapes[1]), CN_INVALID_ARGUMENT);
    REQUIRE(cn_shape_compound(children, MOST, &shapes[1]) == CN_OK);
    for (int32_t i = 0; i < 2; i++) cn_shape_release(shapes[i]);
}

TEST(bad_factors_are_refused_for_every_kind) {
    Maker* makers[] = {mesh, field, compound};
    Vec3 factors[] = {{0, 1, 1},       {1, NAN, 1},    {1, 1, -INFINITY}, {2e9F, 1, 1}, {1e-7F, 1e-7F, 1e-7F},
                      {1, FLT_MAX, 1}, {1, FLT_MIN, 1}};
    for (int32_t kind = 0; kind <= COUNT_OF(makers); kind++) {
        reset();
        Shape* source = NULL;
        REQUIRE((kind < COUNT_OF(makers) ? makers[kind](&source) : cn_shape_sphere(1, &source)) == CN_OK);
        for (int32_t i = 0; i < COUNT_OF(factors); i++) {
            describe_case("kind %d, factors %d", kind, i);
            Shape* scaled = NULL;
            CHECK_EQUAL(cn_shape_scaled(source, factors[i].x, factors[i].y, factors[i].z, &scaled),
                        CN_INVALID_ARGUMENT);
            CHECK(scaled == NULL);
        }
        cn_shape_release(source);
    }
}

TEST(the_content_hash_follows_what_defines_a_shape) {
    uint64_t hashes[] = {
        AFTER((void)0, mesh, CN_OK),
        AFTER(in.vertices[1] = 0.5F, mesh, CN_OK),
        AFTER(in.mesh.double_sided = true, mesh, CN_OK),
        AFTER(in.material_indices[0] = 0, mesh, CN_OK),
        AFTER(in.materials[1].friction = 1, mesh, CN_OK),
        AFTER((void)0, field, CN_OK),
        AFTER(in.heights[1] = 1, field, CN_OK),
        AFTER(in.heights[4] = 1, field, CN_OK),
        AFTER(in.holes[1] = 1, field, CN_OK),
        AFTER((void)0, compound, CN_OK),
        AFTER(in.mesh.double_sided = true, compound, CN_OK),
        AFTER(in.child.position.x = 1, compound, CN_OK),
        AFTER(in.child.layer = 1, compound, CN_OK),
        AFTER(in.child.density = 1, compound, CN_OK),
        AFTER(in.child.has_material = true, compound, CN_OK),
    };
    for (int32_t i = 0; i < COUNT_OF(hashes); i++) {
        for (int32_t j = 0; j < i; j++) CHECK(hashes[i] != hashes[j]);
    }
    CHECK(AFTER(in.vertices[14] = 6, mesh, CN_OK) == hashes[0]);
}

TEST(each_cell_has_its_material_which_mirrors_with_the_field) {
    reset();
    Shape* source = NULL;
    Shape* shape = NULL;
    REQUIRE(field(&source) == CN_OK && cn_shape_scaled(source, -2, 1, 1, &shape) == CN_OK);
    for (int32_t cell = 0; cell < 2; cell++) {
        SurfaceHit hit;
        REQUIRE(surface_ray_cast(shape, vec3(-1 - 2 * (float)cell, 1, 0.2F), vec3(0, -2, 0), 1, &hit));
        CHECK_EQUAL(hit.triangle, 2 * cell + 1);
        CHECK_EQUAL(surface_material(shape, hit.material)->id, 5 - cell);
        CHECK_EQUAL(surface_material(shape, hit.material)->surface_velocity.x, -3 * cell);
    }
    cn_shape_release(source);
    cn_shape_release(shape);
}

// Makes one of everything, and scales the whole.
static cn_Result level(Shape** shape) {
    enum {
        PARTS = 5
    };
    Shape* parts[PARTS] = {NULL};
    cn_Result result = compound(&parts[0]);
    if (result == CN_OK) result = field(&parts[1]);
    if (result == CN_OK) result = cn_shape_box(1, 2, 3, 0, &parts[2]);
    if (result == CN_OK) result = cn_shape_plane(&parts[3]);
    cn_ChildDef children[12];
    for (int32_t i = 0; i < COUNT_OF(children); i++) {
        children[i] = (cn_ChildDef){.shape = parts[i / 3], .position.x = (float)i, .rotation = {1, 2, 3, 4}};
    }
    if (result == CN_OK) result = cn_shape_compound(children, COUNT_OF(children), &parts[4]);
    if (result == CN_OK) result = cn_shape_scaled(parts[4], 1, -2, 3, shape);
    for (int32_t i = 0; i < PARTS; i++) {
        if (parts[i] != NULL) cn_shape_release(parts[i]);
    }
    return result;
}

// The leak checker sees whatever a failure leaves behind.
TEST(each_allocation_can_fail) {
    int32_t allowed = 0;
    for (;; allowed++) {
        describe_case("allocation %d", allowed);
        reset();
        Shape* shape = NULL;
        fail_allocation_after(allowed);
        cn_Result result = level(&shape);
        bool failed = stop_failing_allocations();
        CHECK_EQUAL(result, failed ? CN_OUT_OF_MEMORY : CN_OK);
        CHECK_EQUAL(shape == NULL, failed);
        if (shape != NULL) cn_shape_release(shape);
        if (!failed) break;
    }
    CHECK(allowed > 40);
}
