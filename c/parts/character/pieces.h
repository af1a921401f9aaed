// The gap between an upright capsule and one piece, which is a convex collider or a triangle. Vectors are in the
// character's axes, from the middle of the capsule.
#pragma once

#include "shapes/shape.h"

typedef struct MoverPiece {
    float radius, half; // The capsule's.
    const Shape* shape; // Null for a triangle.
    Mat3 rotation;
    Vec3 center; // Of the capsule, in the shape's frame.
    Vec3 corners[3], face;
    bool one_sided;
    float rounding; // The rounding error of a gap.
} MoverPiece;

typedef struct PieceGap {
    float gap;
    Vec3 normal, point;
    bool behind; // The middle of the capsule is behind a one-sided triangle, which then does not stop it.
} PieceGap;

// Measures the gap with the capsule moved by `shift`.
PieceGap piece_gap(const MoverPiece* piece, Vec3 shift);
