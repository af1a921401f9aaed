// What the makers, the editor and the reader of distance fields share.
#pragma once

#include "shapes/sdf/sdf.h"

// A brick is meshed from this many more samples on its low sides, and one fewer on its high sides. They give it the
// triangles next to its own, which tell which edges are sharp.
#define APRON 2
#define BLOCK_SIDE (BRICK_SIDE + 2 * APRON - 1)
#define BLOCK_SAMPLES (BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE)

// New samples for the nodes of the grid from `low` to `high`.
typedef struct SdfSource {
    int32_t (*sample)(const void* context, I4 at, int32_t old);
    const void* context;
    I4 low, high;
} SdfSource;

// Where a grid lies in its shape.
typedef struct SdfFrame {
    float cell;
    Vec3 origin;
    const Vec3* centroid; // Null for the centre of mass.
} SdfFrame;

INLINE int32_t sdf_quantize(float cells) {
    float steps = clamp_f(cells * SDF_STEPS, -SDF_FAR, SDF_FAR);
    return steps < 0 ? (int32_t)min_f(steps - 0.5F, -1) : (int32_t)(steps + 0.5F);
}

// Makes a field that is `old`, which may be null, but for the samples of `source`.
cn_Result sdf_build(SdfNode* old, const SdfSource* source, SdfFrame frame, Shape** shape);

// Makes a field with the samples of a tree that has bare nodes.
cn_Result sdf_build_surface(SdfNode* bare, SdfFrame frame, Shape** shape);

// A zeroed record with a root and its directory, as a block for memory_free, or null.
Sdf* sdf_create(SdfNode* root);

// Makes the shape of a root, and takes over its reference.
cn_Result sdf_publish(SdfNode* root, SdfFrame frame, Shape** shape);

// A zeroed node of this many bytes with one reference, or null.
SdfNode* sdf_node_create(size_t bytes, int32_t level);
SdfNode* sdf_node_retain(SdfNode* node);
void sdf_node_release(SdfNode* node);

// A new reference to a root with the same samples, of this level or more. It sets `failed` when memory has run out.
SdfNode* sdf_widened(SdfNode* root, int32_t level, bool* failed);

// Writes the surface under a node. `first` is the index that its first vertex gets.
void sdf_write_triangles(const Sdf* sdf, const SdfNode* node, uint32_t first, float* vertices, uint32_t* indices);

// See ShapeClass.
bool sdf_changes(const Shape* before, const Shape* after, Changes* changes);
void sdf_patch(const Shape* shape, int32_t patch, PatchMesh* mesh);

typedef struct SdfMesher SdfMesher;

// Working memory for sdf_mesh_brick, as a block for memory_free.
SdfMesher* sdf_mesher_create(void);

// A brick with the surface of a block of samples, and without the samples themselves. Null when memory has run out.
SdfBrick* sdf_mesh_brick(SdfMesher* mesher, const int16_t block[BLOCK_SAMPLES], I4 corner);

// Refuses a cell, and names the least that the box allows and the greatest that would hold the thinnest wall.
cn_Result sdf_refuse_cell(float cell, float finest, double enough);

// In cells. A wall that is thinner than the diagonal of a cell can pass between samples, and is refused. The cell that
// is named in its place makes the wall SDF_LEAST_WALL thick.
// Test: api/sdf "names a cell that holds".
#define SDF_THIN_WALL 1.75F
#define SDF_LEAST_WALL 2.0F

// The least cell with which a box of this size can be baked.
float sdf_finest_cell(Vec3 size);

// As cn_shape_sdf, which refuses thin walls.
cn_Result sdf_bake_mesh(const cn_MeshDef* def, float cell, bool checks_walls, Shape** shape);
