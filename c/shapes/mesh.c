#define CN_OPTIMIZE_FOR_SPEED

#include "base/hash.h"
#include "geometry/weld.h"
#include "shapes/kinds.h"
#include "shapes/surface_data.h"

// Shares of a triangle's largest coordinate, and of its length. A triangle that is narrower than both is a sliver,
// which only rays see. Its normal is mostly rounding, and would push bodies in a wrong direction.
// Test: c/surface_edges_test "a_t_junction_is_no_edge".
#define SLIVER_ROUNDING (2.0 * FLT_EPSILON)
// This second limit keeps small, well-shaped triangles far from the origin.
// Test: c/surface_edges_test "fine_detail_survives_far_out".
#define SLIVER_ASPECT 1e-3

bool mesh_def_is_valid(const cn_MeshDef* def) {
    uint32_t fewest = def->indices == NULL ? 3 * def->triangle_count : 0;
    if (!arg_in_range("triangle_count", def->triangle_count, 0, CN_MAX_TRIANGLES) ||
        !arg_in_range("vertex_count", def->vertex_count, fewest, CN_MAX_TRIANGLES))
        return false;
    for (uint32_t i = 0; i < 3 * def->vertex_count; i++) {
        if (!coordinate_is_valid("vertices", i, def->vertices[i])) return false;
    }
    for (uint32_t i = 0; def->indices != NULL && i < 3 * def->triangle_count; i++) {
        if (def->indices[i] >= def->vertex_count)
            return arg_inside(arg_holds(false, "", "names no vertex"), "indices", (int32_t)i);
    }
    return surface_materials_are_valid(&def->materials, def->triangle_count);
}

// The square of twice the area.
INLINE double area_measure(Vec3 a, Vec3 b, Vec3 c) {
    Vec3d origin = vec3_widen(a);
    return vec3d_length_squared(vec3d_cross(vec3d_sub(vec3_widen(b), origin), vec3d_sub(vec3_widen(c), origin)));
}

bool triangle_is_sliver(Vec3 a, Vec3 b, Vec3 c) {
    Box box = corner_box(a, b, c);
    double length = f4_greatest(box.high - box.low);
    double width = min_d(SLIVER_ROUNDING * f4_greatest(f4_max(-box.low, box.high)), SLIVER_ASPECT * length);
    return area_measure(a, b, c) <= (width * length) * (width * length);
}

// Lists the triangles with an area from the front of `items`, and the others from the back.
static int32_t list_items(const cn_MeshDef* def, const uint32_t* corners, PackedItem* items) {
    int32_t count = 0;
    int32_t total = (int32_t)def->triangle_count;
    for (int32_t t = 0; t < total; t++, corners += 3) {
        Vec3 a = point_at(def->vertices, corners[0]);
        Vec3 b = point_at(def->vertices, corners[1]);
        Vec3 c = point_at(def->vertices, corners[2]);
        Box box = corner_box(a, b, c);
        int32_t place = area_measure(a, b, c) > 0 ? count++ : total - 1 - (t - count);
        items[place] =
            (PackedItem){{box.low[0], box.low[1], box.low[2]}, 0, {box.high[0], box.high[1], box.high[2]}, t};
    }
    return count;
}

// Replaces the corners, which lie in the triangles' block in the caller's order, by triangles in the order of the
// items. They go by way of the items' own memory, which keeps the peak low.
static void reorder(PackedItem* items, SurfaceData* data) {
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        MeshTriangle triangle = {.index = items[slot].id};
        memcpy(triangle.corners, (uint32_t*)data->triangles + 3 * (size_t)triangle.index, sizeof triangle.corners);
        memcpy((char*)items + (size_t)slot * sizeof triangle, &triangle, sizeof triangle);
    }
    memcpy(data->triangles, items, (size_t)data->slot_count * sizeof *data->triangles);
}

// Makes the tree and the triangles, whose corners are still the caller's vertices.
static cn_Result make_triangles(const cn_MeshDef* def, bool weld, SurfaceData* data) {
    int32_t total = (int32_t)def->triangle_count;
    uint32_t* corners = memory_allocate((size_t)total * sizeof *data->triangles);
    if (corners == NULL) return CN_OUT_OF_MEMORY;
    data->triangles = (MeshTriangle*)corners;
    for (uint32_t i = 0; i < 3 * def->triangle_count; i++) corners[i] = def->indices != NULL ? def->indices[i] : i;
    if (weld && !weld_corners(def->vertices, def->vertex_count, corners, def->triangle_count)) return CN_OUT_OF_MEMORY;

    PackedItem* items = memory_allocate((size_t)total * sizeof *items);
    if (items == NULL) return CN_OUT_OF_MEMORY;
    int32_t count = list_items(def, corners, items);
    data->slot_count = data->triangle_count = count;
    data->dropped_count = total - count;
    data->dropped = memory_allocate((size_t)data->dropped_count * sizeof *data->dropped);
    if (count > 0 && data->dropped != NULL) data->nodes = packed_tree_build(items, count);
    if (data->nodes != NULL) {
        for (int32_t i = 0; i < data->dropped_count; i++) data->dropped[i] = items[total - 1 - i].id;
        reorder(items, data);
    }
    memory_free(items);
    if (count == 0) return CN_DEGENERATE_SHAPE;
    return data->nodes != NULL ? CN_OK : CN_OUT_OF_MEMORY;
}

// Copies the vertices that are used, in the order of the tree, so that a leaf's lie together.
static cn_Result make_vertices(const cn_MeshDef* def, SurfaceData* data) {
    int32_t* places = memory_allocate(def->vertex_count * sizeof *places);
    if (places == NULL) return CN_OUT_OF_MEMORY;
    memset(places, 0xff, def->vertex_count * sizeof *places);
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        uint32_t* corners = data->triangles[slot].corners;
        for (int32_t k = 0; k < 3; k++) {
            if (places[corners[k]] == NONE) places[corners[k]] = data->vertex_count++;
            corners[k] = (uint32_t)places[corners[k]];
        }
    }
    data->vertices = memory_allocate(((size_t)data->vertex_count + 1) * sizeof *data->vertices);
    if (data->vertices != NULL) {
        data->vertices[data->vertex_count] = vec3(0, 0, 0);
        for (uint32_t i = 0; i < def->vertex_count; i++) {
            if (places[i] != NONE) data->vertices[places[i]] = point_at(def->vertices, i);
        }
    }
    memory_free(places);
    return data->vertices != NULL ? CN_OK : CN_OUT_OF_MEMORY;
}

static cn_Result mark_slivers(Surface* draft) {
    const SurfaceData* data = &draft->data;
    draft->flags = memory_allocate((size_t)data->slot_count * sizeof *draft->flags);
    if (draft->flags == NULL) return CN_OUT_OF_MEMORY;
    cn_Result result = CN_DEGENERATE_SHAPE;
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        const uint32_t* corners = data->triangles[slot].corners;
        bool sliver =
            triangle_is_sliver(data->vertices[corners[0]], data->vertices[corners[1]], data->vertices[corners[2]]);
        draft->flags[slot] = sliver ? FLAG_SLIVER : 0;
        if (!sliver) result = CN_OK;
    }
    return result;
}

// The triangles' hashes are summed, so that the result does not depend on the order of the tree.
static uint64_t hash_triangles(const SurfaceData* data) {
    uint64_t sum = 0;
    for (int32_t slot = 0; slot < data->slot_count; slot++) {
        const MeshTriangle* triangle = &data->triangles[slot];
        uint32_t words[10] = {(uint32_t)triangle->index};
        for (size_t k = 0; k < 3; k++) memcpy(&words[1 + 3 * k], &data->vertices[triangle->corners[k]], sizeof(Vec3));
        sum += hash_words(HASH_SEED, words, 10);
    }
    return sum;
}

cn_Result mesh_publish(Surface* draft, const cn_SurfaceMaterials* materials, const uint8_t* sharp, Shape** shape) {
    cn_Result result = mark_slivers(draft);
    if (result != CN_OK) {
        surface_free_arrays(draft);
        return result;
    }
    uint32_t total = (uint32_t)(draft->data.slot_count + draft->data.dropped_count);
    return surface_publish(draft, materials, total, hash_triangles(&draft->data), sharp, shape);
}

cn_Result mesh_build(const cn_MeshDef* def, bool weld, Shape** shape) {
    Surface draft = {.data.double_sided = def->double_sided};
    cn_Result result = make_triangles(def, weld, &draft.data);
    if (result == CN_OK) result = make_vertices(def, &draft.data);
    if (result == CN_OK) return mesh_publish(&draft, &def->materials, NULL, shape);
    surface_free_arrays(&draft);
    return result;
}

cn_Result cn_shape_mesh(const cn_MeshDef* def, cn_Shape** shape) {
    if (!mesh_def_is_valid(def)) return CN_INVALID_ARGUMENT;
    return def->triangle_count > 0 ? mesh_build(def, true, shape) : CN_DEGENERATE_SHAPE;
}
