#pragma once

#include "shapes/shape.h"

// Whether no triangle at a point of a surface rises above the plane through that point with the given normal. Only at
// such a place can anything rest with that normal.
bool surface_has_summit(const Shape* surface, Vec3 point, Vec3 normal, float slop);
