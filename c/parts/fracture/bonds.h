// Sorts the fragments of a body into pieces. Two fragments are bonded if they touch, and are of one cell or of two that
// have not come loose. So bonds follow from a shape alone, and there is nothing else to save.
#pragma once

#include "base/sort.h"
#include "parts/fracture/fracture.h"
#include "shapes/cells.h"

// What is known of one fragment. A piece is named by its first fragment, which has the fields after `loose`.
typedef struct Bond {
    int32_t piece;
    bool supported; // It touches a static or kinematic body. Only weighing sets this.
    bool loose;
    bool shrunk;
    double mass;  // From its volume and densities.
    Shape* shape; // Null until it is made.
    Vec3d origin; // Of that shape, from the origin of the whole.
} Bond;

// Two fragments that touch. Each is in a list for both, whose entries are twice its index plus the side.
typedef struct Touch {
    int32_t fragments[2];
    int32_t next[2];
} Touch;

typedef struct Pieces {
    Fragments fragments;
    ARRAY(Bond) bonds;    // One for each fragment.
    SortArray order;      // The fragments, as values, by piece.
    ARRAY(Touch) touches; // Only for weighing.
    int32_t count;
    bool supported; // It is static and bonded, and touches a static or kinematic body.
    int32_t kept;   // The piece that the body lives on as, or NONE.
    bool stands;    // That piece keeps the body's motion type.
} Pieces;

// `point` is in the frame of the fragments. False when memory has run out.
bool pieces_find(World* world, int32_t slot, const Breakage* breakage, Vec3d point, Pieces* pieces);

// The piece that is nearest to where a joint's edge holds the body, whose shape had this centroid.
int32_t piece_at_joint(const World* world, const Pieces* pieces, Vec3 centroid, int32_t edge);
