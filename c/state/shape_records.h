// What the writer and the readers of shapes share. docs/format-shapes.md describes the records.
#pragma once

#include "shapes/surface_data.h"
#include "state/shape_table.h"

_Static_assert(sizeof(MeshTriangle) == 16 && sizeof(Mat3) == 36, "the stored form is fixed");

// In place of the number of its kind, for a mesh or height field under a map.
#define STORED_VIEW 10

// The bytes of a leaf that has no material.
#define LEAST_LEAF_BYTES 72

// The link of a lane that is not in use. The root is no node's child.
#define NO_LINK 0

// A record that is being read.
typedef struct ShapeRecord {
    Reader definition;
    Reader built;
    bool same_simulation; // Whether `built` can be used.
    const ShapeSet* known;
    const Sizes* sizes;
} ShapeRecord;

uint32_t record_word(Reader* reader);

// False unless each is within `limit` of zero.
bool record_floats(Reader* reader, void* to, size_t count, float limit);

// False for a material that no shape can have.
bool record_material(ShapeRecord* record, cn_Material* material);

// The shape whose key comes next, or null.
Shape* record_part(ShapeRecord* record);

// These may also fail as the makers of shapes do.
cn_Result record_read_mesh(ShapeRecord* record, Shape** shape);
cn_Result record_read_field(ShapeRecord* record, Shape** shape);
cn_Result record_read_view(ShapeRecord* record, Shape** shape);

// Writes the links of a mesh's tree: their boxes follow from the triangles.
void mesh_tree_write(Writer* writer, const PackedNode* nodes);

// Makes the nodes from all that is left to read, if that is a tree with each triangle in one leaf.
cn_Result mesh_tree_read(Reader* reader, SurfaceData* data);
