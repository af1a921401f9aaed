// What a kind of shape is, and what it can answer. Each kind fills in one such table, beside its maker.
//
// Points and directions are in the shape's frame, from its centroid. A compound answers only for itself as a whole: for
// the rest, callers go through its leaves. Spheres, capsules, boxes and hulls are most of most worlds, so the inner
// loops also have paths of their own for those.
#pragma once

#include "include/cairn/queries.h"
#include "include/cairn/shapes.h"
#include "math/vector_double.h"

// The order means nothing.
typedef enum ShapeKind {
    SHAPE_SPHERE,
    SHAPE_CAPSULE,
    SHAPE_BOX,
    SHAPE_HULL,
    SHAPE_CONE,      // A cylinder, a cone or anything between.
    SHAPE_STRETCHED, // Another convex shape under a linear map that no other kind can stand for.
    SHAPE_PLANE,
    SHAPE_MESH,
    SHAPE_HEIGHT_FIELD,
    SHAPE_COMPOUND,
    SHAPE_ELLIPSOID,
    SHAPE_SDF,
    SHAPE_DEFORMABLE, // The rest mesh of a rope, a cloth or a soft body.
    SHAPE_KIND_COUNT,
} ShapeKind;

typedef enum ShapeTrait {
    TRAIT_CONVEX = 1,    // It has a support point in every direction, which a plane has not.
    TRAIT_REVOLVED = 2,  // Its core is a cone about y, of `cap_radii`. That may be a segment or a point.
    TRAIT_TRIANGLES = 4, // It is a source of triangles: see surface.h.
    TRAIT_ASSEMBLY = 8,  // It is made of parts, so one pair with it may have any number of contacts.
    TRAIT_ROCKS = 16,    // Its radius of curvature may exceed the distance to its centroid, so it rocks as an egg does.
} ShapeTrait;

typedef struct cn_Shape Shape;
typedef struct Pen Pen;
typedef struct Changes Changes;
typedef struct PatchMesh PatchMesh;
typedef cn_Ray Ray;

typedef struct RayHit {
    double fraction;
    Vec3 normal;                      // Zero if the ray starts inside.
    int32_t leaf, triangle, material; // As in ShapeHit.
} RayHit;

typedef struct ShapeHit {
    float fraction;
    Vec3 point;       // On the target.
    Vec3 normal;      // Out of the target.
    int32_t leaf;     // Of the target, or NONE.
    int32_t triangle; // Or NONE.
    int32_t material; // Of that triangle, or NONE.
} ShapeHit;

// The part of a solid that lies under a plane.
typedef struct Immersion {
    double volume;
    Vec3d moment; // The volume times its centroid.
} Immersion;

typedef struct ShapeClass {
    uint32_t stored_number; // Identifies the kind in saved data and content hashes. It never changes.
    cn_ShapeKind maker;
    uint32_t traits;

    // Makes the shape that has these `sizes`, which are then all that is saved of it. Null for a kind that has more.
    cn_Result (*from_sizes)(const float sizes[4], Shape** shape);
    // Adds what defines the shape to a hash. Null for a kind that has only sizes, and for an assembly, whose maker does
    // it.
    uint64_t (*hash)(const Shape* shape, uint64_t hash);
    // The bytes that it owns besides its record, and what frees them. Both may be null.
    size_t (*bytes)(const Shape* shape);
    void (*destroy)(Shape* shape);
    // The shape under an invertible linear map about its origin: see convex_mapped. Null for a plane and a compound.
    cn_Result (*mapped)(Shape* source, const Mat3* map, Quat* turn, Shape** result);

    // A box around the rotated shape.
    void (*extent)(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high);
    // The nearest point, with its distance for the fraction. A result beyond `limit` need not be the nearest.
    ShapeHit (*nearest)(const Shape* shape, Vec3 point, float limit);
    // Where a ray meets a shape that is not rounded. Null if there is no closed form, and then a point is cast.
    bool (*ray)(const Shape* shape, const Ray* ray, double limit, RayHit* hit);

    // For convex kinds: see convex.h. Null only for the four kinds of core_is_polytope, which have paths of their own.
    // Any other needs both, even if it has a `hull`.
    Vec3d (*support)(const Shape* shape, Vec3d direction);
    Vec3d (*support_change)(const Shape* shape, Vec3d direction, Vec3d change);

    // For kinds that can be dynamic: the area that is seen along a unit direction, and the part where up · p < level.
    double (*silhouette)(const Shape* shape, Vec3d direction);
    Immersion (*immersion)(const Shape* shape, Vec3d up, double level);

    // As cn_shape_triangle_counts and cn_shape_triangles.
    void (*triangle_counts)(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count);
    void (*triangles)(const Shape* shape, float* vertices, uint32_t* indices);
    // `unit` is the spacing of the grid that stands for a plane.
    void (*draw)(Pen* pen, const Shape* shape, float unit);

    // For kinds that can be edited: see edits/changes.h. The first lists where two shapes of the kind differ, or every
    // patch if `before` is null, and is false if they are not versions of one shape. The second draws a patch.
    bool (*changes)(const Shape* before, const Shape* after, Changes* changes);
    void (*patch)(const Shape* shape, int32_t patch, PatchMesh* mesh);
} ShapeClass;

extern const ShapeClass SPHERE_CLASS, CAPSULE_CLASS, BOX_CLASS, HULL_CLASS, CONE_CLASS, STRETCHED_CLASS, PLANE_CLASS,
    MESH_CLASS, HEIGHT_FIELD_CLASS, COMPOUND_CLASS, ELLIPSOID_CLASS, SDF_CLASS, DEFORMABLE_CLASS;

extern const ShapeClass* const SHAPE_CLASSES[SHAPE_KIND_COUNT];

// Null if no kind has that number.
const ShapeClass* shape_class_stored_as(uint32_t number);
