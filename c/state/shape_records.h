// What the writer and the readers of shapes share. docs/format-shapes.md describes the records.
#pragma once

#include "shapes/compound.h"
#include "shapes/surface_data.h"
#include "state/shape_table.h"

_Static_assert(sizeof(MeshTriangle) == 16 && sizeof(Mat3) == 36, "the stored form is fixed");

// In place of the number of its kind, for a mesh or height field under a map.
#define STORED_VIEW 10

// The same for edited shapes.
#define STORED_VOXELS 14
#define STORED_EDITED_FIELD 15
#define STORED_EDITED_COMPOUND 16

// A record with only a key, of a shape that the reader already has.
#define STORED_SHARED 17

// A bound on stored coordinates. A centroid is within the limit on sizes, or little more, and so is what is placed from
// it. An offset between the two is within twice the limit, and this leaves as much again.
#define MAX_OFFSET (4 * CN_MAX_SIZE)

// The bytes of a leaf that has no material.
#define LEAST_LEAF_BYTES 72

// The link of a lane that is not in use. The root is no node's child.
#define NO_LINK 0

// A record that is being read.
typedef struct ShapeRecord {
    Reader definition;
    Reader built;
    bool same_simulation; // Whether `built` can be used.
    bool lacks_part;      // It has named a shape that is not known.
    const ShapeSet* known;
    const Sizes* sizes;
} ShapeRecord;

// Adds the shapes that a difference from `since`, which may be null, can name without holding them. False when memory
// has run out.
bool shape_set_add_shared(Allocator* allocator, ShapeSet* set, const Shape* since);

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
cn_Result record_read_sdf(ShapeRecord* record, Shape** shape);
cn_Result record_read_rest_mesh(ShapeRecord* record, Shape** shape);

void rest_mesh_write(Writer* writer, const RestMesh* mesh);

// As edit_earlier and edit_write, for a distance field.
const Shape* sdf_earlier(const Shape* shape, const Shape* since);
void sdf_write(Writer* writer, const Shape* shape, const Shape* earlier);

cn_Result record_read_edit(ShapeRecord* record, uint32_t kind, Shape** shape);

// A leaf of a compound, with no reference to its shape.
cn_Result record_read_leaf(ShapeRecord* record, int32_t last_child, Leaf* result);
void leaf_write(Writer* writer, const Leaf* leaf);

// The number of its record if the shape is stored as an edit, and otherwise 0.
uint32_t edit_stored_number(const Shape* shape);

// The version that an edit is stored as a difference from, or null. That is `since` if it can be, which may be null.
const Shape* edit_earlier(const Shape* shape, const Shape* since);

// Visits the pages of an edited compound that differ from those of the earlier version. Lack of memory fails the
// writer.
void edit_compare_leaves(Writer* writer, const Shape* shape, const Shape* earlier, TrieVisitor* visit, void* context);

void edit_write(Writer* writer, const Shape* shape, const Shape* earlier);

// Writes the links of a mesh's tree: their boxes follow from the triangles.
void mesh_tree_write(Writer* writer, const PackedNode* nodes);

// Makes the nodes from all that is left to read, if that is a tree with each triangle in one leaf.
cn_Result mesh_tree_read(Reader* reader, SurfaceData* data);
