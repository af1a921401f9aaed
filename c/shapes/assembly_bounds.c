#include "math/pose.h"
#include "shapes/assemblies.h"
#include "shapes/methods.h"

// In leaves. A compound with more is bounded by rotating its own box. That is looser than bounding each leaf, but keeps
// a large compound from being slow to move.
// Benchmark: compounds.
#define FEW_LEAVES 8

void shape_set_box(Shape* shape, const Box* box) {
    shape->half_extents = vec3_from_row((box->high - box->low) * 0.5F);
    shape->box_center = vec3_from_row((box->high + box->low) * 0.5F);
}

// The rotated box has half extents |R| h about the centre R c, padded for the rounding of both.
static Box turned_box(const Shape* shape, const Mat3* rotation) {
    Mat3 reach = {vec3_abs(rotation->x), vec3_abs(rotation->y), vec3_abs(rotation->z)};
    Vec3 size = vec3_add(vec3_abs(shape->box_center), shape->half_extents);
    F4 half = row_from_vec3(mat3_mul(&reach, vec3_add_scaled(shape->half_extents, size, 4 * FLT_EPSILON)));
    F4 center = row_from_vec3(mat3_mul(rotation, shape->box_center));
    return (Box){center - half, center + half};
}

Box leaf_box(const Leaf* leaf, const Mat3* rotation) {
    const Mat3* own = &leaf->pose.rotation;
    Mat3 turn = mat3_after(rotation, own);
    Vec3 low;
    Vec3 high;
    shape_extent(leaf->shape, &turn, &low, &high);
    F4 center = row_from_vec3(mat3_mul(rotation, leaf->pose.origin));
    return (Box){center + row_from_vec3(low), center + row_from_vec3(high)};
}

// As leaf_box, for a leaf whose core is its own box.
INLINE Box plain_leaf_box(const Leaf* leaf, const Pose* axes) {
    Pose own = pose_from_transform(&leaf->pose);
    Pose pose = pose_mul(axes, &own);
    Box box = own_box_extent(leaf->shape, pose.x, pose.y, pose.z);
    return (Box){pose.origin + box.low, pose.origin + box.high};
}

void assembly_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    const Compound* compound = shape->compound;
    Box box = EMPTY_BOX;
    if (compound != NULL && !compound_is_paged(compound) &&
        (compound->leaf_count <= FEW_LEAVES || compound->has_plane)) {
        Pose axes = {row_from_vec3(rotation->x), row_from_vec3(rotation->y), row_from_vec3(rotation->z), f4(0)};
        for (const Leaf* leaf = compound->leaves; leaf < compound->leaves + compound->leaf_count; leaf++) {
            box = box_union(box, core_is_own_box(leaf->shape) ? plain_leaf_box(leaf, &axes) : leaf_box(leaf, rotation));
        }
    } else {
        box = turned_box(shape, rotation);
    }
    *low = vec3_from_row(box.low);
    *high = vec3_from_row(box.high);
}

static Box tight_leaf_box(const Leaf* leaf) {
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    if (!shape_is_surface(leaf->shape)) return leaf_box(leaf, &identity);
    Box box = surface_tight_box(leaf->shape, &leaf->pose.rotation);
    F4 origin = row_from_vec3(leaf->pose.origin);
    return (Box){origin + box.low, origin + box.high};
}

void assembly_bounds(const Shape* shape, cn_Bounds* bounds) {
    const Compound* compound = shape->compound;
    Box box = compound != NULL ? EMPTY_BOX : surface_tight_box(shape, NULL);
    for (int32_t i = 0; compound != NULL && i < compound->leaf_count; i++) {
        box = box_union(box, tight_leaf_box(compound_nth_leaf(compound, i)));
    }
    bounds->min = position_add(vec3_widen(shape->centroid), vec3_from_row(box.low));
    bounds->max = position_add(vec3_widen(shape->centroid), vec3_from_row(box.high));
}
