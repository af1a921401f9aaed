// How much memory shapes take.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/compound.h"
#include "shapes/methods.h"
#include "shapes/shape_set.h"
#include "shapes/surface_data.h"

size_t polyhedron_bytes(const Shape* shape) {
    const Hull* hull = shape->hull;
    return (size_t)((const char*)(hull->vertex_faces + hull->vertex_start[hull->vertex_count]) - (const char*)hull);
}

// A node comes before its children.
static size_t tree_bytes(const PackedNode* nodes) {
    int32_t last = 0;
    for (int32_t i = 0; i <= last; i++) {
        for (int32_t lane = 0; lane < LANES; lane++)
            last = nodes[i].children[lane] > last ? nodes[i].children[lane] : last;
    }
    return ((size_t)last + 1) * sizeof *nodes;
}

size_t surface_bytes(const Shape* shape) {
    const Surface* surface = shape->surface;
    const SurfaceData* data = &surface->data;
    if (surface->unedited != NULL) return sizeof *surface + data->tiles->bytes;
    size_t slots = (size_t)data->slot_count;
    size_t vertices = (size_t)data->vertex_count;
    size_t bytes = sizeof *surface + (size_t)surface->material_count * sizeof(cn_Material);
    if (surface->original == NULL || surface->flags != surface->original->surface->flags)
        bytes += slots * sizeof *surface->flags;
    if (surface->original != NULL) return bytes;
    bool is_mesh = data->triangles != NULL;
    if (data->material_indices != NULL) bytes += (is_mesh ? slots : slots / 2) * sizeof *data->material_indices;
    return bytes + tree_bytes(data->nodes) +
           (is_mesh ? vertices * sizeof(Vec3) + slots * sizeof(MeshTriangle) : vertices * sizeof(float));
}

// NOLINTNEXTLINE(misc-no-recursion): a shape holds only leaves and originals
static bool add_shape(Allocator* allocator, ShapeSet* seen, const Shape* shape, double* bytes) {
    if (shape_set_find(seen, (uintptr_t)shape) != NULL) return true;
    bool added = shape_set_add(allocator, seen, (uintptr_t)shape, shape);
    const Shape* base = shape->surface != NULL ? shape->surface->original : shape->source;
    if (base == NULL && shape->surface != NULL) base = shape->surface->unedited;
    if (base != NULL) added &= add_shape(allocator, seen, base, bytes);
    for (int32_t i = 0; added && shape->compound != NULL && i < shape->compound->leaf_count; i++)
        added = add_shape(allocator, seen, compound_nth_leaf(shape->compound, i)->shape, bytes);
    *bytes += (double)(sizeof *shape + (shape_class(shape)->bytes != NULL ? shape_class(shape)->bytes(shape) : 0));
    return added;
}

cn_Result cn_shapes_bytes(const cn_Shape* const* shapes, uint32_t count, double* bytes) {
    Allocator allocator = {0};
    ShapeSet seen = {0};
    bool added = true;
    double sum = 0;
    for (uint32_t i = 0; added && i < count; i++) added = add_shape(&allocator, &seen, shapes[i], &sum);
    shape_set_clear(&seen);
    allocator_release(&allocator);
    if (added) *bytes = sum;
    return added ? CN_OK : CN_OUT_OF_MEMORY;
}
