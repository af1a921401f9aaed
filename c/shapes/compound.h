// A compound is a flat list of leaves: the compounds inside it were opened when it was made.
#pragma once

#include "geometry/tree.h"
#include "shapes/shape.h"

typedef struct Leaf {
    Shape* shape;   // Never a compound.
    Transform pose; // From the leaf's centroid and axes to the compound's.
    int32_t child;  // The compound's own child that it came from.
    int32_t layer;  // NONE: the body's.
    float density;  // Zero: the body's.
    bool has_material;
    cn_Material material; // Its surface velocity is in the compound's axes.
} Leaf;

struct Compound {
    Leaf* leaves;
    int32_t leaf_count;
    Tree tree;            // Its items are leaves, boxed in the compound's frame, from its centroid. Always refitted.
    uint32_t own_layers;  // A bit for each layer that a leaf names.
    bool uses_body_layer; // Some leaf names none.
    bool has_surface, has_plane;
    bool has_densities;  // Some leaf has its own. If not, the shape's centroid and inertia are the body's too.
    Allocator allocator; // Of the tree.
};

INLINE bool shape_has_surface(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->has_surface : shape_is_surface(shape);
}

INLINE bool shape_has_plane(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->has_plane : shape->kind == SHAPE_PLANE;
}

// Whether it is convex, or a compound of convex shapes.
INLINE bool shape_is_solid(const Shape* shape) {
    return !shape_has_surface(shape) && !shape_has_plane(shape);
}

typedef struct MassProperties {
    double mass;
    Vec3 center; // From the shape's origin.
    Vec3 unit_inertia;
    Quat inertia_rotation;
} MassProperties;

// The mass properties of a compound, with `density` for the leaves that have none of their own.
MassProperties compound_weigh(const Shape* shape, float density);
