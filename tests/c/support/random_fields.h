// Random distance fields. They are coarse, since a bake is slow under sanitizers.
#pragma once

#include "shape_set.h"

// A ring, a cup or a lumpy ball that is up to 0.6 in radius. Its function may be too steep, too gentle or noisy. It
// may be refused for a thin wall.
cn_Result random_field(Random* random, cn_Shape** shape);

// Puts one in the places of half of a set's solids.
void shape_set_add_field(Random* random, cn_Shape* shapes[SET_SIZE]);
