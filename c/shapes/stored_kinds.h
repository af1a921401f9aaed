// The numbers by which saved data and content hashes know each kind of shape. They never change, so ShapeKind may.
#pragma once

#include "shapes/shape.h"

typedef enum StoredKind {
    STORED_SPHERE = 0,
    STORED_CAPSULE = 1,
    STORED_BOX = 2,
    STORED_HULL = 3,
    STORED_CONE = 4,
    STORED_STRETCHED = 5,
    STORED_PLANE = 6,
    STORED_MESH = 7,
    STORED_HEIGHT_FIELD = 8,
    STORED_COMPOUND = 9,
    STORED_VIEW = 10, // Only in a record: a mesh or height field under a map.
} StoredKind;

// With no default case, the compiler finds a kind that has been left out.
INLINE StoredKind stored_kind(ShapeKind kind) {
    switch (kind) {
    case SHAPE_SPHERE:
        return STORED_SPHERE;
    case SHAPE_CAPSULE:
        return STORED_CAPSULE;
    case SHAPE_BOX:
        return STORED_BOX;
    case SHAPE_HULL:
        return STORED_HULL;
    case SHAPE_CONE:
        return STORED_CONE;
    case SHAPE_STRETCHED:
        return STORED_STRETCHED;
    case SHAPE_PLANE:
        return STORED_PLANE;
    case SHAPE_MESH:
        return STORED_MESH;
    case SHAPE_HEIGHT_FIELD:
        return STORED_HEIGHT_FIELD;
    case SHAPE_COMPOUND:
        break;
    }
    return STORED_COMPOUND;
}
