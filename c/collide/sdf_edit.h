// Carving a distance field with another shape, and joining one to it.
#pragma once

#include "shapes/shape.h"

// The tool is placed in the field's frame, and `rotation` is of unit length.
cn_Result sdf_stamped(const Shape* source, const Shape* tool, Vec3 position, Quat rotation, bool joins, Shape** shape);
