// Where two versions of a field differ. A patch is a brick.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/edits/changes.h"
#include "shapes/sdf/building.h"

#define PATCH_MASK ((1 << SDF_MAX_LEVEL) - 1)

bool sdfs_are_versions(const Shape* a, const Shape* b) {
    return a->sdf != NULL && b->sdf != NULL && a->sdf->cell == b->sdf->cell &&
           vec3_is_zero(vec3_sub(a->sdf->origin, b->sdf->origin)) && vec3_is_zero(vec3_sub(a->centroid, b->centroid));
}

static const SdfNode* with_triangles(const SdfNode* node) {
    return node != NULL && node != SDF_FULL && node->triangle_count > 0 ? node : NULL;
}

// For a node with no triangles.
static bool is_inside(const SdfNode* node) {
    return node == SDF_FULL || (node != NULL && node->least < 0);
}

static const SdfNode* part_of(const SdfNode* node, int32_t child) {
    return with_triangles(node) != NULL ? node->children[child] : is_inside(node) ? SDF_FULL : NULL;
}

// Solid that has been gained is a change too, though no triangle is near: it may have swallowed a body whole.
// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static void compare(const Sdf* sdf, const SdfNode* before, const SdfNode* after, int32_t level, I4 corner,
                    Changes* changes) {
    const SdfNode* was = with_triangles(before);
    const SdfNode* is = with_triangles(after);
    if (before == after || (was != NULL && is != NULL && was->surface_hash == is->surface_hash)) return;
    bool was_empty = was == NULL && !is_inside(before);
    bool is_full = is == NULL && is_inside(after);
    bool drawn = was != NULL || is != NULL;
    if (!drawn && !(was_empty && is_full)) return;
    if (drawn && level > 0) {
        for (int32_t i = 0; i < 8; i++)
            compare(sdf, part_of(before, i), part_of(after, i), level - 1, sdf_child_corner(corner, level, i), changes);
        return;
    }
    Box box = box_union(was != NULL ? was->box : EMPTY_BOX, is != NULL ? is->box : EMPTY_BOX);
    F4 low = __builtin_convertvector(corner, F4);
    if (was_empty || is_full) box = box_union(box, (Box){low, low + (F4){1, 1, 1, 0} * (float)(BRICK_CELLS << level)});
    F4 offset = row_from_vec3(sdf->offset);
    I4 at = (corner - sdf_root_corner(SDF_MAX_LEVEL)) / BRICK_CELLS;
    changes_add(changes, drawn ? at[0] | at[1] << SDF_MAX_LEVEL | at[2] << 2 * SDF_MAX_LEVEL : NONE,
                &(Box){offset + box.low * sdf->cell, offset + box.high * sdf->cell});
}

bool sdf_changes(const Shape* before, const Shape* after, Changes* changes) {
    if (before != NULL && !sdfs_are_versions(before, after)) return false;
    int32_t level = after->sdf->root->level;
    if (before != NULL && before->sdf->root->level > level) level = before->sdf->root->level;
    SdfNode* was = sdf_widened(before != NULL ? before->sdf->root : NULL, level, &changes->failed);
    SdfNode* is = sdf_widened(after->sdf->root, level, &changes->failed);
    if (!changes->failed) compare(after->sdf, was, is, level, sdf_root_corner(level), changes);
    sdf_node_release(was);
    sdf_node_release(is);
    return true;
}

void sdf_patch(const Shape* shape, int32_t patch, PatchMesh* mesh) {
    I4 at = {patch & PATCH_MASK, patch >> SDF_MAX_LEVEL & PATCH_MASK, patch >> 2 * SDF_MAX_LEVEL, 0};
    const SdfNode* brick = sdf_brick_at(shape->sdf->root, at * BRICK_CELLS + sdf_root_corner(SDF_MAX_LEVEL));
    if (with_triangles(brick) == NULL) return;
    mesh->vertex_count = brick->vertex_count;
    mesh->triangle_count = brick->triangle_count;
    if (mesh->vertices != NULL) sdf_write_triangles(shape->sdf, brick, 0, mesh->vertices, mesh->indices);
}
