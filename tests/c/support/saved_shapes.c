#include "saved_shapes.h"

#include "harness.h"
#include "shapes/compound.h"
#include "shapes/material.h"
#include "shapes/surface_data.h"
#include "state/container.h"

#define SIMULATION_ID_OFFSET 24

#define CHECK_SAME(member) CHECK(same_bytes(&a->member, &b->member, sizeof a->member))
#define CHECK_SAME_ARRAY(member, count) CHECK(same_bytes(a->member, b->member, (size_t)(count) * sizeof *a->member))

static bool same_bytes(const void* a, const void* b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

void data_make_foreign(uint8_t* bytes, uint32_t size) {
    bytes[SIMULATION_ID_OFFSET + 3] ^= 0x80;
    container_seal(bytes, size);
}

static void check_same_hull(const Hull* a, const Hull* b) {
    REQUIRE(a->vertex_count == b->vertex_count && a->face_count == b->face_count && a->edge_count == b->edge_count);
    CHECK_SAME_ARRAY(vertices, (a->vertex_count + 3) / 4);
    CHECK_SAME_ARRAY(planes, (a->face_count + 3) / 4);
    CHECK_SAME_ARRAY(edges, a->edge_count);
    CHECK_SAME_ARRAY(face_vertices, 2 * a->edge_count);
    CHECK_SAME_ARRAY(vertex_faces, 2 * a->edge_count);
}

static void check_same_data(const SurfaceData* a, const SurfaceData* b) {
    REQUIRE(a->slot_count == b->slot_count && a->vertex_count == b->vertex_count);
    CHECK(a->triangle_count == b->triangle_count && a->double_sided == b->double_sided && a->clockwise == b->clockwise);
    if (a->triangles != NULL) {
        CHECK_SAME_ARRAY(vertices, a->vertex_count + 1);
        CHECK_SAME_ARRAY(triangles, a->slot_count);
        CHECK_SAME_ARRAY(dropped, a->dropped_count);
    } else {
        CHECK_SAME_ARRAY(ys, a->vertex_count + a->columns + a->rows + 1);
    }
    int32_t last = 0;
    for (int32_t i = 0; i / LANES <= last; i++) {
        if (a->nodes[i / LANES].children[i % LANES] > last) last = a->nodes[i / LANES].children[i % LANES];
    }
    CHECK_SAME_ARRAY(nodes, last + 1);
}

static void check_same_surface(const Surface* a, const Surface* b) {
    check_same_data(&a->data, &b->data);
    CHECK_SAME(map);
    CHECK_SAME(inverse);
    CHECK_SAME(slack);
    CHECK_SAME(swapped);
    CHECK_SAME(bounds);
    CHECK_SAME_ARRAY(flags, a->data.slot_count);
    REQUIRE(a->material_count == b->material_count);
    uint64_t hashes[2][HASH_KIND_COUNT] = {0};
    for (int32_t i = 0; i < a->material_count; i++) {
        material_hash(&a->materials[i], hashes[0]);
        material_hash(&b->materials[i], hashes[1]);
    }
    CHECK(hashes[0][CONTENT_HASH] == hashes[1][CONTENT_HASH]);
    for (int32_t slot = 0; slot < a->data.slot_count; slot++) CHECK(slot_material(a, slot) == slot_material(b, slot));
}

// The content hash covers a compound's poses, layers, densities and materials.
// NOLINTNEXTLINE(misc-no-recursion): three deep at most
static void check_same_shape(const Shape* a, const Shape* b) {
    REQUIRE(a->kind == b->kind);
    CHECK(same_bytes(a, b, offsetof(Shape, box_center) + sizeof(Vec3)));
    CHECK_SAME(centroid);
    CHECK_SAME(unit_inertia);
    CHECK_SAME(inertia_rotation);
    CHECK_SAME(volume);
    CHECK_SAME(content_hash);
    CHECK_SAME(cap_radii);
    CHECK_SAME(map);
    if (a->hull != NULL) check_same_hull(a->hull, b->hull);
    if (a->source != NULL) check_same_shape(a->source, b->source);
    if (a->surface != NULL) check_same_surface(a->surface, b->surface);
    if (a->compound == NULL) return;
    REQUIRE(a->compound->leaf_count == b->compound->leaf_count);
    CHECK_SAME(compound->own_layers);
    CHECK_SAME(compound->has_densities);
    for (int32_t i = 0; i < a->compound->leaf_count; i++)
        check_same_shape(a->compound->leaves[i].shape, b->compound->leaves[i].shape);
}

void check_shape_survives_saving(const Shape* shape) {
    cn_Buffer file = {0};
    cn_Buffer again = {0};
    REQUIRE(cn_shape_serialize(shape, &file) == CN_OK);
    for (int32_t foreign = 0; foreign < 2; foreign++) {
        Shape* copy = NULL;
        if (foreign) data_make_foreign(file.data, file.size);
        cn_Result result = cn_shape_deserialize(file.data, file.size, &copy);
        if (foreign) data_make_foreign(file.data, file.size);
        if (!check_true(result == CN_OK, cn_data_fault(), __FILE__, __LINE__)) continue;
        check_same_shape(shape, copy);
        REQUIRE(cn_shape_serialize(copy, &again) == CN_OK);
        CHECK(again.size == file.size && same_bytes(again.data, file.data, file.size));
        cn_shape_release(copy);
    }
    cn_buffer_free(&file);
    cn_buffer_free(&again);
}
