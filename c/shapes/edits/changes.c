#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/changes.h"

#include "base/errors.h"
#include "base/sort.h"

void changes_add(Changes* changes, int32_t patch, const Box* box) {
    changes->failed |= !array_reserve(&changes->allocator, changes->list, changes->list.count + 1);
    if (!changes->failed) array_push(changes->list, (Change){*box, patch});
}

bool shape_find_changes(const Shape* before, const Shape* after, Changes* changes) {
    return before->kind == after->kind && shape_class(after)->changes != NULL &&
           vec3_is_zero(vec3_sub(before->centroid, after->centroid)) &&
           shape_class(after)->changes(before, after, changes);
}

void patch_add_quad(PatchMesh* mesh, const Vec3 corners[4]) {
    if (mesh->vertices != NULL) {
        memcpy(mesh->vertices + 3 * (size_t)mesh->vertex_count, corners, 4 * sizeof *corners);
        for (size_t i = 0; i < 6; i++)
            mesh->indices[3 * (size_t)mesh->triangle_count + i] = mesh->vertex_count + (0x320210 >> 4 * i & 3);
    }
    mesh->vertex_count += 4;
    mesh->triangle_count += 2;
}

cn_Result cn_shape_patches(const cn_Shape* shape, const cn_Shape* since, uint32_t* patches, uint32_t capacity,
                           uint32_t* count) {
    Changes changes = {0};
    SortArray sorted = {0};
    bool known = since != NULL
                     ? shape_find_changes(since, shape, &changes)
                     : shape_class(shape)->changes != NULL && shape_class(shape)->changes(NULL, shape, &changes);
    bool ready = !changes.failed && array_reserve(&changes.allocator, sorted, changes.list.count);
    if (ready && known) {
        for (int32_t i = 0; i < changes.list.count; i++) {
            int32_t patch = changes.list.data[i].patch;
            if (patch != NONE) array_push(sorted, (SortEntry){(uint32_t)patch, 0, 0});
        }
        sort_entries(sorted.data, sorted.count);
        *count = 0;
        for (int32_t i = 0; i < sorted.count; i++) {
            if (i > 0 && sorted.data[i].key == sorted.data[i - 1].key) continue;
            if (*count < capacity) patches[*count] = (uint32_t)sorted.data[i].key;
            ++*count;
        }
    }
    allocator_release(&changes.allocator);
    if (!ready) return CN_OUT_OF_MEMORY;
    if (since != NULL) return arg_holds(known, "since", "must be a version of the shape") ? CN_OK : CN_INVALID_ARGUMENT;
    return arg_holds(known, "shape", "must be of a kind that can be edited") ? CN_OK : CN_INVALID_ARGUMENT;
}

// NOLINTNEXTLINE(readability-non-const-parameter): they are written through the mesh
void cn_shape_patch_triangles(const cn_Shape* shape, uint32_t patch, float* vertices, uint32_t* indices,
                              uint32_t* vertex_count, uint32_t* triangle_count) {
    PatchMesh mesh = {vertices, indices, 0, 0};
    if (shape_class(shape)->patch != NULL && patch <= INT32_MAX)
        shape_class(shape)->patch(shape, (int32_t)patch, &mesh);
    *vertex_count = mesh.vertex_count;
    *triangle_count = mesh.triangle_count;
}
