#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/decompose/decompose.h"
#include "shapes/kinds.h"
#include "shapes/surface_data.h"

typedef struct Children {
    uint32_t count;
    cn_ChildDef defs[];
} Children;

// A piece that is too small for floats to describe is left out.
static cn_Result add_hull(void* context, const float* points, int32_t count) {
    Children* children = context;
    cn_ChildDef* child = &children->defs[children->count];
    *child = (cn_ChildDef){.rotation = QUAT_IDENTITY, .layer = NONE};
    cn_Result result = cn_shape_hull(points, (uint32_t)count, 0, &child->shape);
    children->count += result == CN_OK;
    return result == CN_OUT_OF_MEMORY ? result : CN_OK;
}

cn_Result cn_shape_decompose(const cn_MeshDef* mesh, uint32_t max_hulls, float tolerance, cn_Shape** shape) {
    if (!mesh_def_is_valid(mesh) || !arg_in_range("materials.count", mesh->materials.count, 0, 0) ||
        !arg_in_range("max_hulls", max_hulls, 1, CN_MAX_HULLS) ||
        !arg_in_range("tolerance", tolerance, 0, CN_MAX_SIZE)) {
        return CN_INVALID_ARGUMENT;
    }
    if (mesh->triangle_count == 0) return CN_DEGENERATE_SHAPE;
    Children* children = memory_allocate(sizeof *children + max_hulls * sizeof(cn_ChildDef));
    if (children == NULL) return CN_OUT_OF_MEMORY;
    children->count = 0;
    cn_Result result =
        decompose(&(Decomposition){mesh->vertices, mesh->vertex_count, mesh->indices, mesh->triangle_count,
                                   (int32_t)max_hulls, tolerance, add_hull, children});
    if (result == CN_OK) {
        result = children->count > 0 ? cn_shape_compound(children->defs, children->count, shape) : CN_DEGENERATE_SHAPE;
    }
    for (uint32_t i = 0; i < children->count; i++) cn_shape_release(children->defs[i].shape);
    memory_free(children);
    return result;
}
