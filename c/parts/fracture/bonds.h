// Sorts the fragments of a body into pieces. Two fragments are bonded if they touch, and are of one cell or of two that
// have not come loose. So bonds follow from a shape alone, and there is nothing else to save.
#pragma once

#include "base/sort.h"
#include "parts/fracture/fracture.h"
#include "shapes/cells.h"

// What is known of one fragment. A piece is named by its first fragment, which has the fields after `loose`.
typedef struct Bond {
    int32_t piece;
    bool loose;
    bool shrunk;
    double mass;  // From its volume and densities.
    Shape* shape; // Null until it is made.
    Vec3d origin; // Of that shape, from the origin of the whole.
} Bond;

typedef struct Pieces {
    Fragments fragments;
    ARRAY(Bond) bonds; // One for each fragment.
    SortArray order;   // The fragments, as values, by piece.
    int32_t count;
    int32_t kept; // The piece that the body lives on as, or NONE.
    bool stands;  // That piece keeps the body's motion type.
} Pieces;

// `point` is in the frame of the fragments. False when memory has run out.
bool pieces_find(World* world, int32_t slot, const Breakage* breakage, Vec3d point, Pieces* pieces);

// The piece that is nearest to where a joint's edge holds the body, whose shape had this centroid.
int32_t piece_at_joint(const World* world, const Pieces* pieces, Vec3 centroid, int32_t edge);
