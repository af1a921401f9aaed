// What the rest of this folder asks of the kinds that are made of parts: meshes, height fields and compounds.
#pragma once

#include "geometry/box.h"
#include "math/matrix_double.h"
#include "shapes/compound.h"

// The tightest box around an assembly.
void assembly_bounds(const Shape* shape, cn_Bounds* bounds);

// Sets the half extents and the box's centre.
void shape_set_box(Shape* shape, const Box* box);

// The box around a leaf in the frame of its compound, once that is turned.
Box leaf_box(const Leaf* leaf, const Mat3* rotation);

// Adds the integral of p pᵀ over a leaf of this mass, with p taken from `center`.
typedef struct Moments Moments;
void moments_add_leaf(Moments* sum, const Leaf* leaf, Vec3d center, double mass);

// Adds the triangles of a compound's leaf.
void patch_add_leaf(PatchMesh* mesh, const Shape* shape, const Leaf* leaf);

// The surface under an invertible linear map about its origin. It shares the triangles and their tree.
cn_Result surface_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result);

// As surface_mapped, for a surface that owns its data. `sharp` is as for surface_publish.
cn_Result surface_view(Shape* original, const Mat3d* map, const uint8_t* sharp, Shape** result);

// The least box around a surface. With a rotation, which may be null, it reads every triangle.
Box surface_tight_box(const Shape* shape, const Mat3* rotation);

// A compound in the making.
typedef struct CompoundDraft {
    Compound* compound;
    Vec3d* centroids; // Of each leaf, from the compound's origin.
} CompoundDraft;

// Makes room for `capacity` leaves. False when memory has run out, and then there is nothing to finish.
bool compound_begin(CompoundDraft* draft, int32_t capacity);

// Adds a leaf, with a reference of its own to the shape. The leaf's pose is replaced.
void compound_add(CompoundDraft* draft, const Leaf* leaf, const Mat3d* rotation, Vec3d centroid);

// Makes the shape if all has gone well so far, and otherwise frees the draft.
cn_Result compound_finish(CompoundDraft* draft, cn_Result so_far, Shape** shape);

// As compound_add and compound_finish, for leaves whose poses are final and relative to `centroid`.
Leaf* compound_add_placed(CompoundDraft* draft, const Leaf* leaf);
cn_Result compound_finish_placed(CompoundDraft* draft, cn_Result so_far, Vec3 centroid, Shape** shape);

// Sets the volume, the moments and the principal axes from the leaves.
void shape_weigh_compound(Shape* shape);
