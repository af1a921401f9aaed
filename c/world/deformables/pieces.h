// A deformable's surface as it is now, a *piece* at a time: a triangle of a cloth or of a solid's lattice, or a rope's
// segment. Everything is from its body, in the world's axes. There is no tree to keep up, so a search reads every
// patch.
#pragma once

#include "collide/casts.h"
#include "shapes/triangle_shape.h"
#include "world/deformables/deformable.h"

typedef struct Piece {
    Vec3 corners[3]; // A segment's third repeats its second.
    int32_t points[3];
    int32_t element;
} Piece;

// Returns the share of the travel that is still of interest, or a negative number to stop.
typedef float PieceVisitor(void* context, const Piece* piece);

// Visits at least the pieces that a box meets along `limit` times its travel, in an order that never changes.
void deformable_visit(const Deformable* deformable, Box box, Vec3 travel, float limit, PieceVisitor* visit,
                      void* context);

// A piece as a convex shape. It points into itself, so it must stay where it was made.
typedef struct PieceShape {
    TriangleShape flat; // Its `shape` is a capsule for a segment.
    Transform pose;
} PieceShape;

// A triangle is as thin as it is drawn, but for `padding`. False if it has no area.
bool piece_shape_make(const Deformable* deformable, const Piece* piece, float padding, PieceShape* made);

// The box around the surface.
Box deformable_bounds(const Deformable* deformable);

// Whether a place is within a soft body. Ropes are their pieces, and cloth has no inside.
bool deformable_contains(const Deformable* deformable, Vec3 place);

// Whether it overlaps a shape of any kind, with its pieces swollen by `padding`. The hit is on the shape and has that
// one's leaf and material, but is in the deformable's frame.
bool deformable_overlaps(const Deformable* deformable, float padding, const Shape* shape, LeafFilter filter,
                         const Transform* pose, ShapeHit* hit);
