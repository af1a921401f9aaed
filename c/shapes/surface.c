// Making, scaling and freeing the shapes that meshes and height fields share.
#include "base/hash.h"
#include "shapes/assemblies.h"
#include "shapes/kinds.h"
#include "shapes/material.h"
#include "shapes/sdf/sdf.h"
#include "shapes/surface_data.h"

// No map stretches by more than takes the least size to the greatest, nor does its inverse.
#define MAX_STRETCH ((double)CN_MAX_SIZE / CN_MIN_SIZE)

bool surface_materials_are_valid(const cn_SurfaceMaterials* materials, uint32_t count) {
    if (materials->count == 0) return true;
    if (!arg_in_range("materials.count", materials->count, 0, CN_MAX_MATERIALS) ||
        !arg_holds(materials->materials != NULL, "materials.materials", "must not be null"))
        return false;
    for (uint32_t i = 0; i < materials->count; i++) {
        if (!arg_inside(material_is_valid(&materials->materials[i]), "materials.materials", (int32_t)i)) return false;
    }
    if (materials->indices == NULL) return arg_holds(materials->count == 1, "materials.indices", "must not be null");
    for (uint32_t i = 0; i < count; i++) {
        if (materials->indices[i] >= materials->count)
            return arg_inside(arg_holds(false, "", "names no material"), "materials.indices", (int32_t)i);
    }
    return true;
}

bool surface_is_double_sided(const Shape* shape) {
    return shape->surface != NULL && shape->surface->data.double_sided;
}

const cn_Material* surface_material(const Shape* shape, int32_t material) {
    return &shape->surface->materials[material];
}

int32_t surface_material_count(const Shape* shape) {
    return shape->surface != NULL ? shape->surface->material_count : 0;
}

void surface_free_arrays(Surface* surface) {
    memory_free(surface->materials);
    if (surface->original == NULL || surface->flags != surface->original->surface->flags) memory_free(surface->flags);
    if (surface->original != NULL) return;
    SurfaceData* data = &surface->data;
    void* blocks[] = {data->nodes, data->material_indices, data->vertices, data->triangles, data->dropped, data->ys};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) memory_free(blocks[i]);
}

static void surface_destroy(Shape* shape) {
    Surface* surface = shape->surface;
    if (surface->unedited != NULL) {
        twig_release(surface->data.tiles);
        cn_shape_release(surface->unedited);
    } else {
        surface_free_arrays(surface);
    }
    if (surface->original != NULL) cn_shape_release(surface->original);
    memory_free(surface);
}

// The box around the turned triangles. `radius` gets the distance to the farthest corner.
static Box measure(const Surface* surface, const Mat3* rotation, float* radius) {
    Box box = EMPTY_BOX;
    double farthest = 0;
    for (int32_t slot = 0; slot < surface->data.slot_count; slot++) {
        if (surface->flags[slot] & FLAG_HOLE) continue;
        uint32_t corners[3];
        slot_corners(&surface->data, slot, corners);
        for (int32_t k = 0; k < 3; k++) {
            Vec3 p = surface_vertex(surface, corners[k]);
            F4 row = row_from_vec3(rotation != NULL ? mat3_mul(rotation, p) : p);
            box = box_union(box, (Box){row, row});
            farthest = max_d(farthest, vec3d_length_squared(vec3_widen(p)));
        }
    }
    *radius = (float)sqrt(farthest);
    return box;
}

Box surface_tight_box(const Shape* shape, const Mat3* rotation) {
    if (shape->sdf != NULL) return sdf_tight_box(shape, rotation);
    float radius;
    // The bounds of an edited field also hold what it was before.
    return rotation != NULL || shape->surface->data.tiles != NULL ? measure(shape->surface, rotation, &radius)
                                                                  : shape->surface->bounds;
}

static void* copy_of(const void* from, size_t bytes) {
    void* copy = memory_allocate(bytes);
    if (copy != NULL && bytes > 0) memcpy(copy, from, bytes);
    return copy;
}

// Frees the draft's arrays unless it succeeds, which it does not try unless `ready`.
static cn_Result publish(Surface* draft, bool ready, float radius, const uint64_t hashes[HASH_KIND_COUNT],
                         Shape** shape) {
    Surface* surface = ready ? copy_of(draft, sizeof *draft) : NULL;
    Shape outline = {
        .kind = draft->data.triangles != NULL ? SHAPE_MESH : SHAPE_HEIGHT_FIELD,
        .inner_radius = FLT_MAX,
        .core_radius = radius,
        .inertia_rotation = QUAT_IDENTITY,
        .content_hash = hashes[CONTENT_HASH],
        .former_hash = hashes[FORMER_HASH],
        .surface = surface,
    };
    shape_set_box(&outline, &draft->bounds);
    if (surface == NULL || shape_publish(&outline, shape) != CN_OK) {
        surface_free_arrays(draft);
        memory_free(surface);
        return CN_OUT_OF_MEMORY;
    }
    if (draft->original != NULL) cn_shape_retain(draft->original);
    return CN_OK;
}

static bool set_sharp_edges(Surface* draft, const uint8_t* sharp) {
    if (sharp == NULL) return surface_find_sharp_edges(draft);
    for (int32_t slot = 0; slot < draft->data.slot_count; slot++) {
        uint16_t flags;
        memcpy(&flags, sharp + slot * sizeof flags, sizeof flags);
        draft->flags[slot] = (draft->flags[slot] & ~EDGE_FLAGS) | (flags & EDGE_FLAGS);
    }
    return true;
}

cn_Result surface_publish(Surface* draft, const cn_SurfaceMaterials* materials, uint32_t count, uint64_t hash,
                          const uint8_t* sharp, Shape** shape) {
    draft->inverse = MAT3D_IDENTITY;
    draft->map = mat3d_round(&draft->inverse);
    draft->swapped = draft->data.clockwise;
    draft->material_count = (int32_t)materials->count;
    draft->materials = copy_of(materials->materials, materials->count * sizeof(cn_Material));
    bool ready = draft->materials != NULL;
    hash = hash_word(hash, draft->data.double_sided);
    uint64_t hashes[HASH_KIND_COUNT] = {hash, hash};
    for (uint32_t i = 0; i < materials->count; i++) material_hash(&materials->materials[i], hashes);
    if (materials->count > 1) {
        draft->data.material_indices = copy_of(materials->indices, count * sizeof(uint16_t));
        ready &= draft->data.material_indices != NULL;
        for (uint32_t i = 0; i < count; i++) {
            for (int32_t k = 0; k < HASH_KIND_COUNT; k++) hashes[k] = hash_word(hashes[k], materials->indices[i]);
        }
    }
    float radius;
    draft->bounds = measure(draft, NULL, &radius);
    return publish(draft, ready && set_sharp_edges(draft, sharp), radius, hashes, shape);
}

static bool stretch_is_valid(const Mat3d* map) {
    Mat3d size = mat3d_abs(map);
    Vec3d sums = mat3d_mul(&size, vec3d(1, 1, 1));
    return sums.x <= MAX_STRETCH && sums.y <= MAX_STRETCH && sums.z <= MAX_STRETCH;
}

bool map_keeps_angles(const Mat3* map) {
    return vec3_is_zero(vec3(map->x.y, map->y.z, map->z.x)) && vec3_is_zero(vec3(map->x.z, map->y.x, map->z.y)) &&
           fabsf(map->x.x) == fabsf(map->y.y) && fabsf(map->x.x) == fabsf(map->z.z);
}

// Gives a copy of the original its map. False if that is out of range.
static bool set_map(Surface* draft, const Mat3d* exact) {
    if (!stretch_is_valid(exact)) return false;
    draft->map = mat3d_round(exact);
    Mat3d map = mat3_widen(&draft->map);
    double determinant = mat3d_determinant(&map);
    if (determinant == 0) return false;
    draft->inverse = mat3d_inverse(&map);
    if (!stretch_is_valid(&draft->inverse)) return false;
    draft->swapped = draft->data.clockwise != (determinant < 0);

    // The map's error is a few roundings of |M| |p|, which the inverse takes back to at most |M⁻¹| |M| |p|.
    Vec3d reach = vec3_widen(vec3_from_row(f4_max(f4_abs(draft->bounds.low), f4_abs(draft->bounds.high))));
    Mat3d there = mat3d_abs(&map);
    Mat3d back = mat3d_abs(&draft->inverse);
    draft->slack = vec3d_round(vec3d_scale(mat3d_mul(&back, mat3d_mul(&there, reach)), 4 * FLT_EPSILON));
    return true;
}

cn_Result surface_view(Shape* original, const Mat3d* map, const uint8_t* sharp, Shape** result) {
    Surface draft = *original->surface;
    draft.original = original;
    draft.unedited = NULL;
    if (!set_map(&draft, map)) return refuse_shape();

    bool similar = map_keeps_angles(&draft.map);
    float radius = original->core_radius * fabsf(draft.map.x.x);
    if (similar) {
        F4 factors = {draft.map.x.x, draft.map.y.y, draft.map.z.z, 0};
        F4 a = draft.bounds.low * factors;
        F4 b = draft.bounds.high * factors;
        draft.bounds = (Box){f4_min(a, b), f4_max(a, b)};
    } else {
        draft.bounds = measure(&draft, NULL, &radius);
    }
    if (f4_greatest(f4_max(-draft.bounds.low, draft.bounds.high)) > CN_MAX_SIZE ||
        f4_greatest(draft.bounds.high - draft.bounds.low) < CN_MIN_SIZE) {
        return refuse_shape();
    }

    draft.materials = copy_of(draft.materials, (size_t)draft.material_count * sizeof(cn_Material));
    bool ready = draft.materials != NULL;
    for (int32_t i = 0; ready && i < draft.material_count; i++) material_redirect(&draft.materials[i], &draft.map);
    if (ready && !similar) {
        draft.flags = copy_of(draft.flags, (size_t)draft.data.slot_count * sizeof *draft.flags);
        ready = draft.flags != NULL && set_sharp_edges(&draft, sharp);
    }
    const uint64_t hashes[HASH_KIND_COUNT] = {hash_words(original->content_hash, &draft.map, 9),
                                              hash_words(original->former_hash, &draft.map, 9)};
    return publish(&draft, ready, radius, hashes, result);
}

cn_Result surface_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result) {
    if (turn != NULL) *turn = QUAT_IDENTITY;
    const Surface* from = source->surface;
    Mat3d outer = mat3_widen(map);
    Mat3d inner = mat3_widen(&from->map);
    Mat3d whole = mat3d_product(&outer, &inner);
    return surface_view(from->original != NULL ? from->original : source, &whole, NULL, result);
}

const ShapeClass MESH_CLASS = {
    .stored_number = 7,
    .maker = CN_SHAPE_MESH,
    .traits = TRAIT_TRIANGLES | TRAIT_ASSEMBLY,
    .bytes = surface_bytes,
    .destroy = surface_destroy,
    .mapped = surface_mapped,
    .extent = assembly_extent,
    .nearest = surface_nearest,
    .ray = surface_ray,
    .triangle_counts = surface_triangle_counts,
    .triangles = surface_triangles,
    .draw = surface_draw,
};

const ShapeClass HEIGHT_FIELD_CLASS = {
    .stored_number = 8,
    .maker = CN_SHAPE_HEIGHT_FIELD,
    .traits = TRAIT_TRIANGLES | TRAIT_ASSEMBLY,
    .bytes = surface_bytes,
    .destroy = surface_destroy,
    .mapped = surface_mapped,
    .extent = assembly_extent,
    .nearest = surface_nearest,
    .ray = surface_ray,
    .triangle_counts = surface_triangle_counts,
    .triangles = surface_triangles,
    .draw = surface_draw,
    .changes = field_changes,
    .patch = field_patch,
};
