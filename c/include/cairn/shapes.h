// Materials and shapes.
#ifndef CAIRN_SHAPES_H
#define CAIRN_SHAPES_H

#include "base.h"

CN_BEGIN

/// How the coefficients of two materials combine. When they disagree, the later of these wins.
typedef enum cn_Combine {
    CN_COMBINE_DEFAULT = 0, ///< The geometric mean for friction, the maximum for restitution.
    CN_COMBINE_MULTIPLY = 1,
    CN_COMBINE_MAXIMUM = 2,
    CN_COMBINE_MINIMUM = 3,
    CN_COMBINE_AVERAGE = 4,
    CN_COMBINE_WEAK_AVERAGE = 5, ///< The average, but it wins only over the default.
} cn_Combine;

/// The friction of a material that was given none. Contacts take it as 0.2, and tyres as a dry road. It is the next
/// float after 0.2, so that any friction which a caller assigns, 0.2 too, counts as given.
#define CN_DEFAULT_FRICTION (0.2F + 1.5e-8F)

/// The members that the material of a triangle or a child can leave to the child around it, and in the end to the body.
typedef enum cn_Inherit {
    CN_INHERIT_FRICTION = 1,
    CN_INHERIT_STATIC_FRICTION = 2, ///< Counts only together with CN_INHERIT_FRICTION.
    CN_INHERIT_RESTITUTION = 4,
    CN_INHERIT_ROLLING_RESISTANCE = 8,
    CN_INHERIT_SURFACE_VELOCITY = 16,
    CN_INHERIT_ID = 32,
    CN_INHERIT_FRICTION_COMBINE = 64,
    CN_INHERIT_RESTITUTION_COMBINE = 128,
} cn_Inherit;

typedef struct cn_Material {
    float friction;           ///< While sliding. Not negative.
    float static_friction;    ///< While sticking. Negative: the same as `friction`.
    float restitution;        ///< From 0 to 1.
    float rolling_resistance; ///< Resisting torque over normal force times radius. The larger of two counts.
    cn_Vec3 surface_velocity; ///< Local. The surface drags what touches it, as a conveyor belt does.
    uint32_t id;              ///< The caller's own; reported in contact events.
    uint8_t friction_combine; ///< A cn_Combine.
    uint8_t restitution_combine;
    uint8_t inherited; ///< Bits of cn_Inherit. None by default, and a body's own material ignores them.
    uint8_t padding;
} cn_Material;

/// Fills in a body's default material.
CN_API void cn_material_defaults(cn_Material* material);

/// Immutable, reference-counted geometry. Makers hand over one reference, and each body holds another.
typedef struct cn_Shape cn_Shape;

typedef enum cn_ShapeKind {
    CN_SHAPE_SPHERE = 0,
    CN_SHAPE_CAPSULE = 1,
    CN_SHAPE_BOX = 2,
    CN_SHAPE_CYLINDER = 3,
    CN_SHAPE_CONE = 4,
    CN_SHAPE_CONVEX_HULL = 5,
    CN_SHAPE_PLANE = 6,
    CN_SHAPE_MESH = 7,
    CN_SHAPE_HEIGHT_FIELD = 8,
    CN_SHAPE_COMPOUND = 9,
    CN_SHAPE_SCALED = 10,
    CN_SHAPE_ELLIPSOID = 11,
    CN_SHAPE_SDF = 13,
    CN_SHAPE_VOXELS = 14,
    CN_SHAPE_DEFORMABLE = 18, ///< The rest mesh of a rope, a cloth or a soft body, which only its maker makes.
} cn_ShapeKind;

/// The simplest maker that gives this geometry: a scaled box is a box, and a decomposition is a compound.
CN_API cn_ShapeKind cn_shape_kind(const cn_Shape* shape);

CN_API cn_Result cn_shape_sphere(float radius, cn_Shape** shape);

/// A capsule along y. `half` is half the distance between the centres of its caps, and may be zero.
CN_API cn_Result cn_shape_capsule(float half, float radius, cn_Shape** shape);

/// A box from its half extents. Here and below, `round` rounds the edges within the same outer size. It is zero, or at
/// most the smallest half extent.
CN_API cn_Result cn_shape_box(float hx, float hy, float hz, float round, cn_Shape** shape);

/// A truly round cylinder along y.
CN_API cn_Result cn_shape_cylinder(float half, float radius, float round, cn_Shape** shape);

/// A cone along y, with `radius` at y = -half and `top_radius` at y = half. One of the two may be zero.
CN_API cn_Result cn_shape_cone(float half, float radius, float top_radius, cn_Shape** shape);

/// An ellipsoid from its radii along the axes.
CN_API cn_Result cn_shape_ellipsoid(float rx, float ry, float rz, cn_Shape** shape);

/// The convex hull of `count` points, given as x, y, z. A hull of more than 256 vertices is simplified, and a flat
/// cloud becomes a thin sheet. A `round` that the hull has no room for is reduced.
CN_API cn_Result cn_shape_hull(const float* points, uint32_t count, float round, cn_Shape** shape);

/// The half-space y <= 0, for static bodies.
CN_API cn_Result cn_shape_plane(cn_Shape** shape);

/// Materials for the triangles of a mesh or the cells of a height field. With none, the body's own is used.
typedef struct cn_SurfaceMaterials {
    const cn_Material* materials;
    uint32_t count;
    const uint16_t* indices; ///< One for each triangle or cell, below `count`. May be null if `count` is 0 or 1.
} cn_SurfaceMaterials;

typedef struct cn_MeshDef {
    const float* vertices; ///< x, y, z.
    uint32_t vertex_count;
    const uint32_t* indices; ///< Three a triangle, counter-clockwise from the front. Null: the vertices in order.
    uint32_t triangle_count;
    cn_SurfaceMaterials materials;
    bool double_sided; ///< Otherwise bodies and casts pass through from behind.
} cn_MeshDef;

/// A triangle mesh, for static and kinematic bodies. Vertices are welded and triangles without area dropped; the others
/// keep their indices. The arrays are copied.
CN_API cn_Result cn_shape_mesh(const cn_MeshDef* def, cn_Shape** shape);

/// Sample (i, j) is heights[j * columns + i], at offset + scale * (i, height, j). Cell (i, j) lies between it and
/// sample (i + 1, j + 1), has the index c = j * (columns - 1) + i, and holds triangles 2 c and 2 c + 1.
typedef struct cn_HeightFieldDef {
    const float* heights;
    uint32_t columns, rows; ///< At least two of each.
    cn_Vec3 offset, scale;
    const uint8_t* holes; ///< One for each cell, not zero for a hole. May be null.
    cn_SurfaceMaterials materials;
} cn_HeightFieldDef;

/// Terrain, solid from above, for static and kinematic bodies. The arrays are copied.
CN_API cn_Result cn_shape_height_field(const cn_HeightFieldDef* def, cn_Shape** shape);

typedef struct cn_ChildDef {
    cn_Shape* shape;
    cn_Vec3 position;
    cn_Quat rotation;
    cn_Material material; ///< Used if `has_material`; otherwise the body's.
    float density;        ///< Zero: the body's.
    int32_t layer;        ///< Negative: the body's.
    bool has_material;
} cn_ChildDef;

/// One or more shapes as one, holding a reference to each. A child may be a compound, whose own children's materials,
/// densities and layers come first, as do the materials of a mesh.
CN_API cn_Result cn_shape_compound(const cn_ChildDef* children, uint32_t count, cn_Shape** shape);

/// A shape stretched along its axes, about its origin. A negative factor mirrors. Meshes share their geometry.
CN_API cn_Result cn_shape_scaled(cn_Shape* source, float sx, float sy, float sz, cn_Shape** shape);

#define CN_MAX_HULLS 256 ///< Of a decomposition.

/// A compound of 1 to `max_hulls` hulls that approximates a mesh, which may be open, cross itself and face either way,
/// and has no materials. It uses no more than it needs to stand within `tolerance` of the mesh; zero means 1% of the
/// diagonal of its box.
CN_API cn_Result cn_shape_decompose(const cn_MeshDef* mesh, uint32_t max_hulls, float tolerance, cn_Shape** shape);

/// A signed distance field of a mesh, for any body. The mesh may be open, cross itself and face either way, and has no
/// materials. A `cell` of zero is a 48th of its longest side, or less if a wall needs that. A cell that is too large
/// for a wall is refused as out of range, and the `max` of cn_last_error is one that holds it.
CN_API cn_Result cn_shape_sdf(const cn_MeshDef* mesh, float cell, cn_Shape** shape);

/// Sample (i, j, k) is the distance at min + cell * (i, j, k), negative inside. The solid is cut off at the box.
typedef struct cn_SdfDef {
    const float* distances; ///< As many as cn_sdf_counts says, with i changing fastest.
    cn_Vec3 min, max;
    float cell;
} cn_SdfDef;

/// Writes how many samples a box has along each axis. It does not read `distances`.
CN_API cn_Result cn_sdf_counts(const cn_SdfDef* def, uint32_t counts[3]);

/// A signed distance field from samples. Thin walls are refused as by cn_shape_sdf.
CN_API cn_Result cn_shape_sdf_samples(const cn_SdfDef* def, cn_Shape** shape);

/// A grid of cubes, for any motion. `cells` has a byte for each, with x fastest and then y, and 0 is empty. Cell
/// (x, y, z) reaches from cell_size * (x, y, z) to cell_size * (x + 1, y + 1, z + 1). The array is copied. Here and in
/// edits, the result is CN_DEGENERATE_SHAPE if nothing would be left.
CN_API cn_Result cn_shape_voxels(const uint8_t* cells, const uint32_t size[3], float cell_size, cn_Shape** shape);

/// The byte of a cell: 0 outside the grid, and -1 if the shape is not voxels.
CN_API int32_t cn_shape_voxel(const cn_Shape* voxels, int32_t x, int32_t y, int32_t z);

/// An edit gives a new version of a shape, which shares all that is unchanged. This one replaces a rectangle of a
/// height field's samples. `heights` are row by row, in the units that the field was made with.
CN_API cn_Result cn_shape_with_heights(cn_Shape* field, uint32_t column, uint32_t row, uint32_t columns, uint32_t rows,
                                       const float* heights, cn_Shape** shape);

/// `changes` has x, y, z and a byte for each of `count` cells. Of two for one cell, the later counts.
CN_API cn_Result cn_shape_with_voxels(cn_Shape* voxels, const int32_t* changes, uint32_t count, cn_Shape** shape);

/// Children keep their indices. New ones take the indices after the highest that the compound has ever had.
CN_API cn_Result cn_shape_with_children(cn_Shape* compound, const cn_ChildDef* add, uint32_t add_count,
                                        const uint32_t* remove, uint32_t remove_count, cn_Shape** shape);

/// These empty the cells of voxels whose centres are in a tool, or set those of them that are empty to 1. A distance
/// field loses or gains the tool's own form. The tool is placed in the shape's frame, and `rotation` may be null.
CN_API cn_Result cn_shape_carved(cn_Shape* source, const cn_Shape* tool, const cn_Vec3* position,
                                 const cn_Quat* rotation, cn_Shape** shape);
CN_API cn_Result cn_shape_joined(cn_Shape* source, const cn_Shape* tool, const cn_Vec3* position,
                                 const cn_Quat* rotation, cn_Shape** shape);

/// Parts the voxels that have come loose since an earlier version. The first of `shapes` is what is left, which has the
/// cell `anchor`, or if that is null or empty the largest part. The others are the pieces, in the same frame. If
/// `count` comes out above `capacity`, none is made.
CN_API cn_Result cn_shape_split(const cn_Shape* voxels, const cn_Shape* since, const int32_t anchor[3],
                                cn_Shape** shapes, uint32_t capacity, uint32_t* count);

/// A shape that can be edited is drawn in patches. This lists, in rising order, those that differ from another
/// version's, or all if `since` is null. It writes at most `capacity` of them, and `count` is how many there are.
CN_API cn_Result cn_shape_patches(const cn_Shape* shape, const cn_Shape* since, uint32_t* patches, uint32_t capacity,
                                  uint32_t* count);

/// As cn_shape_triangles, for one patch, which may be empty. If the arrays are null, it only counts.
CN_API void cn_shape_patch_triangles(const cn_Shape* shape, uint32_t patch, float* vertices, uint32_t* indices,
                                     uint32_t* vertex_count, uint32_t* triangle_count);

/// Adds one reference.
CN_API void cn_shape_retain(cn_Shape* shape);

/// Drops one reference.
CN_API void cn_shape_release(cn_Shape* shape);

/// Zero for a mesh, a height field or a plane.
CN_API double cn_shape_volume(const cn_Shape* shape);

/// Writes how much memory some shapes take, with all that they are made of. What they share counts once.
CN_API cn_Result cn_shapes_bytes(const cn_Shape* const* shapes, uint32_t count, double* bytes);

/// Writes a 64-bit hash of what the shape is, high word first. States name shapes by it.
CN_API void cn_shape_hash(const cn_Shape* shape, uint32_t hash[2]);

/// The tight box around the shape, in its own frame.
CN_API void cn_shape_bounds(const cn_Shape* shape, cn_Bounds* bounds);

/// The room that cn_shape_triangles needs. A count of UINT32_MAX means a compound too large for it to write anything.
CN_API void cn_shape_triangle_counts(const cn_Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);

/// Writes a mesh to draw the shape with: three floats a vertex, and three indices a triangle, counter-clockwise
/// from outside.
CN_API void cn_shape_triangles(const cn_Shape* shape, float* vertices, uint32_t* indices);

CN_END

#endif
