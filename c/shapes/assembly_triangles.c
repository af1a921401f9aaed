// Meshes to draw surfaces and compounds with.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/weld.h"
#include "shapes/assemblies.h"
#include "shapes/edits/changes.h"
#include "shapes/edits/voxels.h"
#include "shapes/methods.h"
#include "shapes/surface_data.h"

static uint32_t add_saturating(uint32_t a, uint32_t b) {
    return b > UINT32_MAX - a ? UINT32_MAX : a + b;
}

void surface_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    *vertex_count = (uint32_t)shape->surface->data.vertex_count;
    *triangle_count = (uint32_t)shape->surface->data.triangle_count;
}

static int32_t dropped_before(const SurfaceData* data, int32_t index) {
    int32_t low = 0;
    for (int32_t high = data->dropped_count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (data->dropped[middle] < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Writes the triangles in the caller's order, without holes and without the triangles that were dropped for having no
// area.
void surface_triangles(const Shape* shape, float* vertices, uint32_t* indices) {
    const Surface* surface = shape->surface;
    const SurfaceData* data = &surface->data;
    for (uint32_t i = 0; i < (uint32_t)data->vertex_count; i++) {
        Vec3 p = surface_vertex(surface, i);
        memcpy(vertices + 3 * (size_t)i, &p, sizeof p);
    }
    int32_t holes = 0;
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        if (surface->flags[slot] & FLAG_HOLE) {
            holes++;
            continue;
        }
        int32_t index = slot_index(data, slot);
        uint32_t* out = indices + 3 * (size_t)(index - holes - dropped_before(data, index));
        uint32_t corners[3];
        slot_corners(data, slot, corners);
        out[0] = corners[0];
        out[1] = corners[1 + surface->swapped];
        out[2] = corners[2 - surface->swapped];
    }
}

void patch_add_leaf(PatchMesh* mesh, const Shape* shape, const Leaf* leaf) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    cn_shape_triangle_counts(leaf->shape, &vertex_count, &triangle_count);
    if (mesh->vertices != NULL) {
        float* vertices = mesh->vertices + 3 * (size_t)mesh->vertex_count;
        uint32_t* indices = mesh->indices + 3 * (size_t)mesh->triangle_count;
        cn_shape_triangles(leaf->shape, vertices, indices);
        for (uint32_t k = 0; k < vertex_count; k++, vertices += 3) {
            Vec3 p = transform_point(&leaf->pose, vec3_sub(point_at(vertices, 0), leaf->shape->centroid));
            p = vec3_add(p, shape->centroid);
            memcpy(vertices, &p, sizeof p);
        }
        for (uint32_t k = 0; k < 3 * triangle_count; k++) indices[k] += mesh->vertex_count;
    }
    mesh->vertex_count = add_saturating(mesh->vertex_count, vertex_count);
    mesh->triangle_count = add_saturating(mesh->triangle_count, triangle_count);
}

static void add_compound(PatchMesh* mesh, const Shape* shape) {
    if (shape_is_voxels(shape)) {
        voxels_mesh(shape, mesh);
        return;
    }
    for (int32_t n = 0; n < shape->compound->leaf_count; n++)
        patch_add_leaf(mesh, shape, compound_nth_leaf(shape->compound, n));
}

void compound_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    PatchMesh mesh = {0};
    add_compound(&mesh, shape);
    *vertex_count = mesh.vertex_count;
    *triangle_count = mesh.triangle_count;
}

// NOLINTNEXTLINE(readability-non-const-parameter): they are written through the mesh
void compound_triangles(const Shape* shape, float* vertices, uint32_t* indices) {
    uint32_t vertex_count;
    uint32_t triangle_count;
    compound_triangle_counts(shape, &vertex_count, &triangle_count);
    if (vertex_count != UINT32_MAX && triangle_count != UINT32_MAX)
        add_compound(&(PatchMesh){vertices, indices, 0, 0}, shape);
}
