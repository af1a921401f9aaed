// Where two versions of a shape differ. That follows from their contents, and not from how they were made, so it is the
// same after saving and loading.
#pragma once

#include "shapes/shape.h"

typedef struct Change {
    Box box;       // Around what was there and what is, from the centroid. It may be empty.
    int32_t patch; // Whose triangles differ, or NONE. A patch may be listed more than once.
} Change;

// All zero is none.
struct Changes {
    Allocator allocator;
    ARRAY(Change) list;
    bool failed; // Memory has run out.
};

void changes_add(Changes* changes, int32_t patch, const Box* box);

// False, with nothing listed, unless the two are versions of one shape. They then have the same centroid.
bool shape_find_changes(const Shape* before, const Shape* after, Changes* changes);

// A mesh that is being counted, or written if it has arrays.
struct PatchMesh {
    float* vertices;
    uint32_t* indices;
    uint32_t vertex_count, triangle_count;
};

// Adds four corners that go counter-clockwise, as two triangles that meet from the first to the third.
void patch_add_quad(PatchMesh* mesh, const Vec3 corners[4]);
