#include "base/hash.h"
#include "shapes/assemblies.h"
#include "shapes/kinds.h"
#include "shapes/stored_kinds.h"

static uint64_t hash_vector(uint64_t hash, Vec3 v) {
    return hash_number(hash_number(hash_number(hash, v.x), v.y), v.z);
}

// The maker of an assembly has hashed its parts.
static uint64_t hash_content(const Shape* shape, uint64_t parts) {
    uint64_t hash = hash_word(HASH_SEED, stored_kind(shape->kind));
    if (shape_is_assembly(shape)) return hash_word(hash, parts);
    if (shape->kind == SHAPE_STRETCHED) {
        hash = hash_word(hash, shape->source->content_hash);
        return hash_vector(hash_vector(hash_vector(hash, shape->map.x), shape->map.y), shape->map.z);
    }
    if (shape->kind != SHAPE_HULL) return hash_words(hash, shape->sizes, 4);
    const Hull* hull = shape->hull;
    for (int32_t i = 0; i < hull->vertex_count; i++) hash = hash_vector(hash, hull_vertex(hull, i));
    for (int32_t i = 0; i < hull->face_count; i++) hash = hash_vector(hash, hull_normal(hull, i));
    return hash_number(hash_vector(hash, shape->centroid), shape->radius);
}

cn_Result shape_publish(const Shape* draft, Shape** shape) {
    Shape* made = memory_allocate(sizeof *made);
    if (made == NULL) {
        memory_free(draft->hull);
        return CN_OUT_OF_MEMORY;
    }
    memcpy(made, draft, sizeof *made);
    made->content_hash = hash_content(made, made->content_hash);
    made->former_hash = shape_is_assembly(made) ? hash_content(made, made->former_hash) : made->content_hash;
    atomic_init(&made->references, 1);
    *shape = made;
    return CN_OK;
}

void cn_shape_retain(Shape* shape) {
    atomic_fetch_add_explicit(&shape->references, 1, memory_order_relaxed);
}

// NOLINTNEXTLINE(misc-no-recursion): a shape holds only leaves and originals, so this goes three deep at most
void cn_shape_release(cn_Shape* shape) {
    if (atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) != 1) return;
    if (shape->kind == SHAPE_STRETCHED) cn_shape_release(shape->source);
    if (shape->surface != NULL) surface_destroy(shape->surface);
    if (shape->compound != NULL) compound_destroy(shape->compound);
    memory_free(shape->hull);
    memory_free(shape);
}

double cn_shape_volume(const cn_Shape* shape) {
    return shape->volume;
}

void cn_shape_hash(const cn_Shape* shape, uint32_t hash[2]) {
    hash[0] = (uint32_t)(shape->content_hash >> 32);
    hash[1] = (uint32_t)shape->content_hash;
}

void shape_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    if (shape->kind == SHAPE_PLANE) {
        plane_extent(rotation, low, high);
    } else if (shape_is_assembly(shape)) {
        assembly_extent(shape, rotation, low, high);
    } else {
        convex_extent(shape, rotation, low, high);
    }
}

void cn_shape_bounds(const cn_Shape* shape, cn_Bounds* bounds) {
    if (shape_is_assembly(shape)) {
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
