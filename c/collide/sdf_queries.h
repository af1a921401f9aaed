// Casts and overlap tests in which the shape that is placed or moved is a distance field. The target is no compound.
#pragma once

#include "collide/casts.h"

// As shape_cast and shapes_overlap.
bool sdf_cast(const ShapeCast* cast, ShapeHit* hit);
bool sdf_overlaps(const Shape* target, const Shape* field, const Transform* pose, ShapeHit* hit);

// Whether the middle of a solid is in a field, where it may meet none of the triangles. `hit` may be null.
bool sdf_holds(const Shape* field, const Shape* solid, const Transform* pose, ShapeHit* hit);
