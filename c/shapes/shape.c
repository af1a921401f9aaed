#include "base/hash.h"
#include "shapes/assemblies.h"
#include "shapes/edits/voxels.h"
#include "shapes/kinds.h"
#include "shapes/surface_data.h"

static uint64_t hash_content(const Shape* shape, uint64_t parts) {
    const ShapeClass* class = shape_class(shape);
    uint64_t hash = hash_word(HASH_SEED, class->stored_number);
    if (class->traits & TRAIT_ASSEMBLY) return hash_word(hash, parts);
    return class->hash != NULL ? class->hash(shape, hash) : hash_words(hash, shape->sizes, 4);
}

cn_Result shape_publish(const Shape* draft, Shape** shape) {
    Shape* made = memory_allocate(sizeof *made);
    if (made == NULL) {
        memory_free(draft->hull);
        return CN_OUT_OF_MEMORY;
    }
    memcpy(made, draft, sizeof *made);
    made->content_hash = hash_content(made, made->content_hash);
    made->former_hash = shape_has(made, TRAIT_ASSEMBLY) ? hash_content(made, made->former_hash) : made->content_hash;
    atomic_init(&made->references, 1);
    *shape = made;
    return CN_OK;
}

void cn_shape_retain(Shape* shape) {
    atomic_fetch_add_explicit(&shape->references, 1, memory_order_relaxed);
}

void cn_shape_release(cn_Shape* shape) {
    if (atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) != 1) return;
    if (shape_class(shape)->destroy != NULL) shape_class(shape)->destroy(shape);
    memory_free(shape);
}

// Cylinders are a case of cones, and a scaled surface is a view of its original.
cn_ShapeKind cn_shape_kind(const cn_Shape* shape) {
    if (shape_is_voxels(shape)) return CN_SHAPE_VOXELS;
    if (shape->kind == SHAPE_CONE && shape->sizes[1] == shape->sizes[2]) return CN_SHAPE_CYLINDER;
    return shape->surface != NULL && shape->surface->original != NULL ? CN_SHAPE_SCALED : shape_class(shape)->maker;
}

double cn_shape_volume(const cn_Shape* shape) {
    return shape->volume;
}

void cn_shape_hash(const cn_Shape* shape, uint32_t hash[2]) {
    hash[0] = (uint32_t)(shape->content_hash >> 32);
    hash[1] = (uint32_t)shape->content_hash;
}

void cn_shape_bounds(const cn_Shape* shape, cn_Bounds* bounds) {
    if (shape_has(shape, TRAIT_ASSEMBLY) && shape->rest_mesh == NULL) {
        assembly_bounds(shape, bounds);
        return;
    }
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    Vec3 low;
    Vec3 high;
    shape_extent(shape, &identity, &low, &high);
    bounds->min = position_add(vec3_widen(shape->centroid), low);
    bounds->max = position_add(vec3_widen(shape->centroid), high);
}

void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    shape_class(shape)->triangle_counts(shape, vertex_count, triangle_count);
}

void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices) {
    shape_class(shape)->triangles(shape, vertices, indices);
}

cn_Result refuse_shape(void) {
    arg_holds(false, "shape", "would be too large, too small or flat");
    return CN_INVALID_ARGUMENT;
}
