// Random versions of the shapes that can be edited.
#pragma once

#include "shape_set.h"

// A version of a height field, voxels, a distance field or a compound. For any other shape, it gives new voxels or a
// new distance field. It may be refused, and may run out of memory.
cn_Result random_version(Random* random, cn_Shape* source, cn_Shape* const shapes[SET_SIZE], cn_Shape** version);

// Gives a body a version of its shape. Half of the time it takes the oldest body whose shape can be edited.
cn_Result random_body_edit(Random* random, cn_World* world, cn_BodyId id, cn_Shape* const shapes[SET_SIZE]);
