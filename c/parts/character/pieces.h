// The gap between an upright capsule and one convex collider or triangle. Vectors are in world axes, from the middle of
// the capsule.
#pragma once

#include "shapes/shape.h"

typedef struct Piece {
    float radius, half; // The capsule's.
    const Shape* shape; // Null for a triangle.
    Mat3 rotation;
    Vec3 center; // Of the capsule, in the shape's frame.
    Vec3 corners[3], face;
    bool one_sided;
    float rounding; // How well a gap can be known.
} Piece;

typedef struct PieceGap {
    float gap;
    Vec3 normal, point;
    bool behind; // The middle of the capsule is behind a one-sided triangle, which then does not stop it.
} PieceGap;

// With the capsule moved by `shift`.
PieceGap piece_gap(const Piece* piece, Vec3 shift);
