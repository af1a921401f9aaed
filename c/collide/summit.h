#pragma once

#include "shapes/shape.h"

// Whether a point of a surface is a summit along `normal`: no triangle at the point rises above the plane through it.
// Only a summit can support a body with that normal.
bool surface_has_summit(const Shape* surface, Vec3 point, Vec3 normal, float slop);
