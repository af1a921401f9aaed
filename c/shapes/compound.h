// A compound is a flat list of leaves: the compounds inside it were opened when it was made.
#pragma once

#include "geometry/tree.h"
#include "shapes/edits/trie.h"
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

typedef struct Palette Palette;

// The leaves of voxels or of an edited compound: see edits/pages.h.
typedef struct Pages {
    Twig *by_number, *by_place;
    uint64_t family; // The same for all versions of a shape.
    float pitch;     // The unit of places, which for voxels is the size of a cell.
    int32_t shift;   // A leaf's number, shifted right by this, is its page's.
    // For an edited compound: the numbers that the next ones will get.
    int32_t next_leaf, next_child;
    // For voxels.
    int32_t cells[3], chunks[3];
    Palette* palette;
} Pages;

struct Compound {
    Leaf* leaves; // Null if it is paged. Read them with compound_leaf or compound_nth_leaf.
    int32_t leaf_count;
    Tree tree;            // Its items are leaves, boxed in the compound's frame, from its centroid. Always refitted.
    uint32_t own_layers;  // A bit for each layer that a leaf names.
    bool uses_body_layer; // Some leaf names none.
    bool has_surface, has_sheet, has_plane;
    bool has_densities; // Some leaf has its own. If not, the shape's centroid and inertia are the body's too.
    Pages pages;
    _Atomic(Shape*) paged; // See compound_paged.
    Allocator allocator;   // Of the tree.
};

const Leaf* pages_find_leaf(const Pages* pages, int32_t number);
int32_t pages_nth(const Pages* pages, int32_t n);
int32_t pages_next(TrieSearch* search, float limit);
double pages_mass(const Pages* pages, float density);

INLINE bool compound_is_paged(const Compound* compound) {
    return compound->leaves == NULL;
}

// The leaf that has this number, which searches give and contacts hold.
INLINE const Leaf* compound_leaf(const Compound* compound, int32_t number) {
    return compound_is_paged(compound) ? pages_find_leaf(&compound->pages, number) : &compound->leaves[number];
}

// The same for any number, or null.
INLINE const Leaf* compound_find_leaf(const Compound* compound, int32_t number) {
    return number >= 0 && (compound_is_paged(compound) || number < compound->leaf_count)
               ? compound_leaf(compound, number)
               : NULL;
}

// The number of the nth leaf, for n below `leaf_count`.
INLINE int32_t compound_nth(const Compound* compound, int32_t n) {
    return compound_is_paged(compound) ? pages_nth(&compound->pages, n) : n;
}

INLINE const Leaf* compound_nth_leaf(const Compound* compound, int32_t n) {
    return compound_leaf(compound, compound_nth(compound, n));
}

// A hash of all that a leaf is.
uint64_t leaf_hash(const Leaf* leaf);

INLINE bool shape_has_surface(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->has_surface : shape_is_surface(shape);
}

INLINE bool shape_has_plane(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->has_plane : shape->kind == SHAPE_PLANE;
}

// Whether it has a surface that encloses nothing: a mesh or a height field.
INLINE bool shape_has_sheet(const Shape* shape) {
    return shape->kind == SHAPE_COMPOUND ? shape->compound->has_sheet : shape->surface != NULL;
}

// Whether all of it has a volume.
INLINE bool shape_is_solid(const Shape* shape) {
    return !shape_has_sheet(shape) && !shape_has_plane(shape);
}

typedef struct MassProperties {
    double mass;
    Vec3 center; // From the shape's origin.
    Vec3 unit_inertia;
    Quat inertia_rotation;
} MassProperties;

// The mass properties of a compound, with `density` for the leaves that have none of their own.
MassProperties compound_weigh(const Shape* shape, float density);
