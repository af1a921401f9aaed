// How meshes and height fields are stored. A scaled one is a view, under a linear map, of the data of the original.
//
// A triangle's slot is its place in the data: in the order of the tree for a mesh, and its own index for a field.
#pragma once

#include "geometry/packed_tree.h"
#include "math/matrix_double.h"
#include "shapes/edits/tiles.h"
#include "shapes/surface.h"

// A triangle's flags hold six bits of sharp edges and then six of crests, in the stored order of its corners. The two
// FLAG bits follow.
#define CREST_SHIFT 6
#define EDGE_FLAGS 07777
#define FLAG_SLIVER 010000 // Thinner than the rounding of its corners, so it has no true normal. Only rays see it.
#define FLAG_HOLE 020000

typedef struct MeshTriangle {
    uint32_t corners[3];
    int32_t index;
} MeshTriangle;

struct SurfaceData {
    // A mesh's leaves are those of packed_tree_build. A field's are blocks of two cells by two, named by their first.
    PackedNode* nodes;
    int32_t slot_count;
    int32_t triangle_count; // Without holes.
    int32_t vertex_count;
    uint16_t* material_indices; // By the caller's triangle, or by cell. May be null.
    bool double_sided;
    bool clockwise; // The corners are stored the wrong way round.

    // Meshes.
    Vec3* vertices; // There is one to spare, so that each can be loaded as four floats.
    MeshTriangle* triangles;
    int32_t* dropped; // The indices of the triangles without area, ascending.
    int32_t dropped_count;

    // Height fields. Sample (i, j) is at xs[i], ys[j * columns + i], zs[j], all in the block of `ys`.
    float *xs, *ys, *zs;
    int32_t columns, rows;
    float height_offset, height_scale; // From the caller's heights to `ys`.
    Twig* tiles;                       // Null unless it has been edited: see edits/tiles.h.
};

struct Surface {
    SurfaceData data;
    Shape* original; // The shape that owns the data, or null if this surface owns it.
    Shape* unedited; // For an edited field, the one that owns all its data but the tiles.
    Mat3 map;        // From the data to the shape.
    Mat3d inverse;
    Vec3 slack;   // How far rounding in the map can move a point, in the frame of the data.
    bool swapped; // The second and third corners change places to face the front.
    Box bounds;
    uint16_t* flags; // By slot. The original's, if the map keeps angles.
    cn_Material* materials;
    int32_t material_count;
};

// The vertices of a slot. The triangles of cell (i, j) meet on the diagonal from sample (i, j) to (i + 1, j + 1).
INLINE void slot_corners(const SurfaceData* data, int32_t slot, uint32_t corners[3]) {
    if (data->triangles != NULL) {
        memcpy(corners, data->triangles[slot].corners, 3 * sizeof *corners);
        return;
    }
    uint32_t columns = (uint32_t)data->columns;
    uint32_t cell = (uint32_t)slot / 2;
    corners[0] = cell + cell / (columns - 1);
    corners[1] = corners[0] + columns + (slot & 1);
    corners[2] = corners[0] + (slot & 1 ? 1 : columns + 1);
}

INLINE Vec3 data_vertex(const SurfaceData* data, uint32_t vertex) {
    if (data->triangles != NULL) return data->vertices[vertex];
    return vec3(data->xs[vertex % (uint32_t)data->columns],
                data->tiles != NULL ? tiled_height(data, vertex) : data->ys[vertex],
                data->zs[vertex / (uint32_t)data->columns]);
}

INLINE Vec3 surface_point(const Surface* surface, Vec3 stored) {
    return surface->original != NULL ? mat3_mul(&surface->map, stored) : stored;
}

INLINE Vec3 surface_vertex(const Surface* surface, uint32_t vertex) {
    return surface_point(surface, data_vertex(&surface->data, vertex));
}

INLINE int32_t slot_index(const SurfaceData* data, int32_t slot) {
    return data->triangles != NULL ? data->triangles[slot].index : slot;
}

INLINE int32_t slot_material(const Surface* surface, int32_t slot) {
    const SurfaceData* data = &surface->data;
    if (data->material_indices == NULL) return surface->material_count > 0 ? 0 : NONE;
    return data->material_indices[data->triangles != NULL ? data->triangles[slot].index : slot / 2];
}

INLINE Box corner_box(Vec3 a, Vec3 b, Vec3 c) {
    F4 p = row_from_vec3(a);
    F4 q = row_from_vec3(b);
    F4 r = row_from_vec3(c);
    return (Box){f4_min(p, f4_min(q, r)), f4_max(p, f4_max(q, r))};
}

INLINE int32_t groups_per_leaf(const SurfaceData* data) {
    return data->triangles != NULL ? 1 : 2;
}

INLINE Wide3 mesh_gather(const SurfaceData* data, I4 slots, int32_t corner) {
    const Vec3* v = data->vertices;
    const MeshTriangle* t = data->triangles;
    return wide3_from(f4_transpose(f4_load(v + t[slots[0]].corners[corner]), f4_load(v + t[slots[1]].corners[corner]),
                                   f4_load(v + t[slots[2]].corners[corner]), f4_load(v + t[slots[3]].corners[corner])));
}

// One corner of each cell of a block. Beyond the field's rim it reads meaningless numbers, but stays within the
// allocation.
INLINE Wide3 field_gather(const SurfaceData* data, const float* y, int32_t stride, int32_t i, int32_t j) {
    const float* x = data->xs + i;
    const float* z = data->zs + j;
    const float* beyond = y + stride;
    return (Wide3){{x[0], x[1], x[0], x[1]}, {y[0], y[1], beyond[0], beyond[1]}, {z[0], z[0], z[1], z[1]}};
}

// In the frame of the data.
INLINE void leaf_group(const SurfaceData* data, int32_t leaf, int32_t which, TriangleGroup* group) {
    if (data->triangles != NULL) {
        int32_t last = leaf & 3;
        group->slots = (leaf >> 2) + ((I4){0, 1, 2, 3} & ((I4){0, 1, 2, 3} <= last));
        group->lanes = (2U << last) - 1;
        group->a = mesh_gather(data, group->slots, 0);
        group->b = mesh_gather(data, group->slots, 1);
        group->c = mesh_gather(data, group->slots, 2);
        return;
    }
    int32_t width = data->columns - 1;
    int32_t j = leaf / width;
    int32_t i = leaf - j * width;
    group->slots = 2 * (leaf + (I4){0, 1, width, width + 1}) + which;
    group->lanes = (i + 1 < width ? 15 : 5) & (j + 2 < data->rows ? 15 : 3);
    const Tile* tile = data->tiles != NULL ? tile_over(data, i, j) : NULL;
    const float* y = tile != NULL ? tile->ys + tile_sample(tile, i, j) : data->ys + j * data->columns + i;
    int32_t stride = tile != NULL ? WINDOW : data->columns;
    group->a = field_gather(data, y, stride, i, j);
    group->b = field_gather(data, y + stride + which, stride, i + which, j + 1);
    group->c = field_gather(data, y + (1 - which) * stride + 1, stride, i + 1, j + 1 - which);
}

// These go on from the tree of an edited field to its tiles, which `tiles` must then be a search of.
INLINE int32_t surface_walk_next(const SurfaceData* data, PackedWalk* walk, TrieSearch* tiles) {
    for (;;) {
        int32_t leaf = packed_walk_next(walk);
        if (data->tiles == NULL || (leaf != NONE && !tiles_cover(data, leaf))) return leaf;
        if (leaf == NONE) return tiles_next(data, tiles, 0);
    }
}

INLINE int32_t surface_sweep_next(const SurfaceData* data, PackedSweep* sweep, TrieSearch* tiles, float limit) {
    for (;;) {
        int32_t leaf = packed_sweep_next(sweep, limit);
        if (data->tiles == NULL || (leaf != NONE && !tiles_cover(data, leaf))) return leaf;
        if (leaf == NONE) return tiles_next(data, tiles, limit);
    }
}

// The low corners of their boxes, then the high ones.
INLINE void group_boxes(const TriangleGroup* g, Wide3 boxes[2]) {
    boxes[0] = (Wide3){f4_min(g->a.x, f4_min(g->b.x, g->c.x)), f4_min(g->a.y, f4_min(g->b.y, g->c.y)),
                       f4_min(g->a.z, f4_min(g->b.z, g->c.z))};
    boxes[1] = (Wide3){f4_max(g->a.x, f4_max(g->b.x, g->c.x)), f4_max(g->a.y, f4_max(g->b.y, g->c.y)),
                       f4_max(g->a.z, f4_max(g->b.z, g->c.z))};
}

// Checks the materials of `count` triangles or cells.
bool surface_materials_are_valid(const cn_SurfaceMaterials* materials, uint32_t count);

// Makes the shape of a draft that has its data, and flags that mark its holes or slivers. `count` is that of the
// material indices, and `hash` covers the geometry. `sharp` has the bytes of the slots' flags, or is null to
// have them found. The draft's arrays are freed if it fails.
cn_Result surface_publish(Surface* draft, const cn_SurfaceMaterials* materials, uint32_t count, uint64_t hash,
                          const uint8_t* sharp, Shape** shape);

// Whether a map only mirrors axes and scales them alike, so that the same edges are sharp under it.
bool map_keeps_angles(const Mat3* map);

bool mesh_def_is_valid(const cn_MeshDef* def);

// Makes a mesh of a valid definition that has triangles.
cn_Result mesh_build(const cn_MeshDef* def, bool weld, Shape** shape);

// Makes the shape of a draft that has its vertices, its triangles and their tree, as surface_publish does.
cn_Result mesh_publish(Surface* draft, const cn_SurfaceMaterials* materials, const uint8_t* sharp, Shape** shape);

// Gives a zeroed draft its counts and room for its samples. False when memory has run out.
bool field_begin(SurfaceData* data, uint32_t columns, uint32_t rows);

// Makes the shape of a draft whose samples are filled in, as surface_publish does. `holes` may be null.
cn_Result field_publish(Surface* draft, const uint8_t* holes, const cn_SurfaceMaterials* materials,
                        const uint8_t* sharp, Shape** shape);

void surface_free_arrays(Surface* surface);

// Whether a triangle is to have FLAG_SLIVER.
bool triangle_is_sliver(Vec3 a, Vec3 b, Vec3 c);

// The flags that edge ab of triangle abc loses, as its first edge, to a neighbour whose third corner is d.
uint32_t edge_cleared_flags(Vec3 a, Vec3 b, Vec3 c, Vec3 d);

// Works out the sharp edges in the surface's own flags. False when memory has run out.
bool surface_find_sharp_edges(Surface* surface);
