#define CN_OPTIMIZE_FOR_SIZE

#include "base/hash.h"
#include "shapes/assemblies.h"
#include "shapes/edits/pages.h"
#include "shapes/kinds.h"
#include "shapes/material.h"
#include "shapes/sdf/sdf.h"
#include "shapes/surface_data.h"

// NOLINTNEXTLINE(misc-no-recursion): a leaf is never a compound
static void compound_free(Compound* compound) {
    for (int32_t i = 0; !compound_is_paged(compound) && i < compound->leaf_count; i++)
        cn_shape_release(compound->leaves[i].shape);
    pages_release(&compound->pages);
    if (compound->paged != NULL) cn_shape_release(compound->paged);
    allocator_release(&compound->allocator);
    memory_free(compound);
}

bool compound_begin(CompoundDraft* draft, int32_t capacity) {
    draft->compound = memory_allocate(sizeof(Compound) + (size_t)capacity * sizeof(Leaf));
    draft->centroids = memory_allocate((size_t)capacity * sizeof(Vec3d));
    if (draft->compound == NULL || draft->centroids == NULL) {
        memory_free(draft->compound);
        memory_free(draft->centroids);
        return false;
    }
    *draft->compound = (Compound){.leaves = (Leaf*)(draft->compound + 1)};
    return true;
}

Leaf* compound_add_placed(CompoundDraft* draft, const Leaf* leaf) {
    Compound* compound = draft->compound;
    Leaf* added = &compound->leaves[compound->leaf_count++];
    *added = *leaf;
    cn_shape_retain(leaf->shape);
    if (leaf->layer != NONE) compound->own_layers |= 1U << leaf->layer;
    compound->uses_body_layer |= leaf->layer == NONE;
    compound->has_surface |= shape_is_surface(leaf->shape);
    compound->has_sheet |= shape_has_sheet(leaf->shape);
    compound->has_plane |= leaf->shape->kind == SHAPE_PLANE;
    compound->has_densities |= leaf->density != 0;
    return added;
}

void compound_add(CompoundDraft* draft, const Leaf* leaf, const Mat3d* rotation, Vec3d centroid) {
    draft->centroids[draft->compound->leaf_count] = centroid;
    // The rotation is made orthonormal again, so that rounding does not build up with each level of nesting.
    Vec3d x = vec3d_normalize(rotation->x);
    Vec3d z = vec3d_normalize(vec3d_cross(x, rotation->y));
    compound_add_placed(draft, leaf)->pose.rotation = mat3d_round(&(Mat3d){x, vec3d_cross(z, x), z});
}

// Finds the centroid, and places the leaves from it. False if one is out of range.
static bool center_leaves(const CompoundDraft* draft, Vec3* centroid) {
    Compound* compound = draft->compound;
    Vec3d moment = vec3d(0, 0, 0);
    double volume = 0;
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        Vec3d reach = vec3d_abs(draft->centroids[i]);
        if (max_d(reach.x, max_d(reach.y, reach.z)) > CN_MAX_SIZE) return false;
        moment = vec3d_add_scaled(moment, draft->centroids[i], compound->leaves[i].shape->volume);
        volume += compound->leaves[i].shape->volume;
    }
    if (volume > 0) *centroid = vec3d_round(vec3d_scale(moment, 1 / volume));
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        compound->leaves[i].pose.origin = position_sub(draft->centroids[i], vec3_widen(*centroid));
    }
    return true;
}

static bool build_tree(Shape* shape) {
    Compound* compound = shape->compound;
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    Box bounds = EMPTY_BOX;
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        if (!tree_reserve(&compound->allocator, &compound->tree, compound->leaf_count)) return false;
        Box box = leaf_box(&compound->leaves[i], &identity);
        bounds = box_union(bounds, box);
        F4 rounding = f4_max(f4_abs(box.low), f4_abs(box.high)) * (2 * FLT_EPSILON);
        tree_insert(&compound->tree, i, &(Box){box.low - rounding, box.high + rounding});
    }
    tree_rebuild(&compound->tree, true);
    shape_set_box(shape, &bounds);
    return true;
}

static uint64_t hash_place(uint64_t hash, const Leaf* leaf) {
    hash = hash_words(hash, &leaf->pose, sizeof leaf->pose / sizeof(float));
    return hash_number(hash_word(hash_word(hash, (uint32_t)leaf->child), (uint32_t)leaf->layer), leaf->density);
}

uint64_t leaf_hash(const Leaf* leaf) {
    uint64_t hash = hash_place(leaf->shape->content_hash, leaf);
    uint64_t hashes[HASH_KIND_COUNT] = {hash, hash};
    if (leaf->has_material) material_hash(&leaf->material, hashes);
    return hashes[CONTENT_HASH];
}

static void measure(Shape* shape) {
    uint64_t seed = hash_words(HASH_SEED, &shape->centroid, 3);
    uint64_t hashes[HASH_KIND_COUNT] = {seed, seed};
    for (int32_t i = 0; i < shape->compound->leaf_count; i++) {
        const Leaf* leaf = &shape->compound->leaves[i];
        const Shape* part = leaf->shape;
        shape->inner_radius = min_f(shape->inner_radius, part->inner_radius);
        double reach = vec3d_length(vec3_widen(leaf->pose.origin)) + part->core_radius + part->radius;
        shape->core_radius = max_f(shape->core_radius, (float)reach);

        hashes[CONTENT_HASH] = hash_place(hash_word(hashes[CONTENT_HASH], part->content_hash), leaf);
        hashes[FORMER_HASH] = hash_place(hash_word(hashes[FORMER_HASH], part->former_hash), leaf);
        if (leaf->has_material) material_hash(&leaf->material, hashes);
    }
    shape->content_hash = hashes[CONTENT_HASH];
    shape->former_hash = hashes[FORMER_HASH];
    shape_weigh_compound(shape);
}

// Leaves share their meshes, so a small compound could otherwise take any time and memory to scale, bound or draw.
static bool triangles_are_within_limit(const Compound* compound) {
    int64_t total = 0;
    for (int32_t i = 0; i < compound->leaf_count; i++) {
        const Surface* surface = compound->leaves[i].shape->surface;
        if (surface != NULL) total += surface->data.slot_count;
        const Sdf* sdf = compound->leaves[i].shape->sdf;
        if (sdf != NULL) total += sdf->root->triangle_count;
    }
    return total <= CN_MAX_TRIANGLES;
}

cn_Result compound_finish_placed(CompoundDraft* draft, cn_Result so_far, Vec3 centroid, Shape** shape) {
    Shape outline = {
        .kind = SHAPE_COMPOUND, .inner_radius = FLT_MAX, .centroid = centroid, .compound = draft->compound};
    cn_Result result = so_far;
    memory_free(draft->centroids);
    if (result == CN_OK &&
        !arg_holds(triangles_are_within_limit(draft->compound), "children", "have too many triangles"))
        result = CN_INVALID_ARGUMENT;
    if (result == CN_OK && !build_tree(&outline)) result = CN_OUT_OF_MEMORY;
    if (result == CN_OK) {
        measure(&outline);
        result = shape_publish(&outline, shape);
    }
    if (result != CN_OK) compound_free(draft->compound);
    return result;
}

cn_Result compound_finish(CompoundDraft* draft, cn_Result so_far, Shape** shape) {
    Vec3 centroid = {0, 0, 0};
    if (so_far == CN_OK && !center_leaves(draft, &centroid)) so_far = refuse_shape();
    return compound_finish_placed(draft, so_far, centroid, shape);
}

static bool child_is_valid(const cn_ChildDef* child) {
    Quat rotation = child->rotation;
    return arg_holds(child->shape != NULL, "shape", "must not be null") &&
           arg_holds(vec3_within(child->position, CN_MAX_SIZE), "position", "is out of range") &&
           arg_holds(quat_normalize(&rotation), "rotation", "must be finite and not zero") &&
           (child->density == 0 || arg_in_range("density", child->density, CN_MIN_MASS, CN_MAX_MASS)) &&
           arg_holds(child->layer < CN_LAYER_COUNT, "layer", "is out of range") &&
           (!child->has_material || arg_inside(material_is_valid(&child->material), "material", NONE));
}

// In doubles, a quarter turn comes out exact. Column x is q x q* / |q|², and so on.
static Mat3d rotation_of(Quat q) {
    Vec3d u = vec3_widen(quat_vector(q));
    double w = q.w;
    double squared = vec3d_length_squared(u) + w * w;
    Vec3d columns[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int32_t i = 0; i < 3; i++) {
        Vec3d half = vec3d_cross(u, vec3d_add_scaled(vec3d_cross(u, columns[i]), columns[i], w));
        columns[i] = vec3d_add(columns[i], vec3d(2 * half.x / squared, 2 * half.y / squared, 2 * half.z / squared));
    }
    return (Mat3d){columns[0], columns[1], columns[2]};
}

static void add_child(CompoundDraft* draft, const cn_ChildDef* child, int32_t index) {
    Mat3d rotation = rotation_of(child->rotation);
    Mat3 rough = mat3d_round(&rotation);
    const Compound* nested = child->shape->compound;
    Leaf whole = {.shape = child->shape, .pose.rotation = mat3_from_quat(QUAT_IDENTITY), .layer = NONE};
    for (int32_t i = 0; i < (nested != NULL ? nested->leaf_count : 1); i++) {
        Leaf leaf = nested != NULL ? *compound_nth_leaf(nested, i) : whole;
        leaf.child = index;
        if (leaf.layer == NONE && child->layer >= 0) leaf.layer = child->layer;
        if (leaf.density == 0 && child->density > 0) leaf.density = child->density;
        if (leaf.has_material && child->has_material) material_inherit(&leaf.material, &child->material);
        if (!leaf.has_material && child->has_material) {
            leaf.has_material = true;
            leaf.material = child->material;
        }
        leaf.material.surface_velocity = mat3_mul(&rough, leaf.material.surface_velocity);
        Mat3d own = mat3_widen(&leaf.pose.rotation);
        Mat3d turn = mat3d_product(&rotation, &own);
        Vec3d centroid = position_add(vec3_widen(child->shape->centroid), leaf.pose.origin);
        compound_add(draft, &leaf, &turn, position_add(mat3d_mul(&rotation, centroid), child->position));
    }
}

cn_Result cn_shape_compound(const cn_ChildDef* children, uint32_t count, cn_Shape** shape) {
    if (!arg_in_range("count", count, 1, CN_MAX_CHILDREN)) return CN_INVALID_ARGUMENT;
    int32_t leaf_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!arg_inside(child_is_valid(&children[i]), "children", (int32_t)i)) return CN_INVALID_ARGUMENT;
        if (children[i].shape->rest_mesh != NULL) return CN_WRONG_SHAPE;
        leaf_count += children[i].shape->compound != NULL ? children[i].shape->compound->leaf_count : 1;
        if (!arg_holds(leaf_count <= CN_MAX_CHILDREN, "children", "have too many leaves")) return CN_INVALID_ARGUMENT;
    }
    CompoundDraft draft;
    if (!compound_begin(&draft, leaf_count)) return CN_OUT_OF_MEMORY;
    cn_Result result = CN_OK;
    for (uint32_t i = 0; i < count && result == CN_OK; i++) {
        // A leaf is weighed at its centroid, which an edit of a distance field leaves behind.
        cn_ChildDef child = children[i];
        const Sdf* sdf = child.shape->sdf;
        bool moves = sdf != NULL && !vec3_is_zero(vec3_sub(sdf->center, child.shape->centroid));
        if (moves) result = sdf_centered(child.shape, &child.shape);
        if (result == CN_OK) add_child(&draft, &child, (int32_t)i);
        if (result == CN_OK && moves) cn_shape_release(child.shape);
    }
    return compound_finish(&draft, result, shape);
}

static size_t compound_bytes(const Shape* shape) {
    const Compound* compound = shape->compound;
    const Pages* pages = &compound->pages;
    if (compound_is_paged(compound))
        return sizeof *compound + pages->by_number->bytes +
               (pages->by_place != pages->by_number ? pages->by_place->bytes : 0);
    return sizeof *compound + (size_t)compound->leaf_count * sizeof(Leaf) + compound->allocator.bytes;
}

static void compound_destroy(Shape* shape) {
    compound_free(shape->compound);
}

const ShapeClass COMPOUND_CLASS = {
    .stored_number = 9,
    .maker = CN_SHAPE_COMPOUND,
    .traits = TRAIT_ASSEMBLY,
    .bytes = compound_bytes,
    .destroy = compound_destroy,
    .extent = assembly_extent,
    .silhouette = compound_silhouette,
    .immersion = compound_immersion,
    .triangle_counts = compound_triangle_counts,
    .triangles = compound_triangles,
    .draw = compound_draw,
    .changes = compound_changes,
    .patch = compound_patch,
};
