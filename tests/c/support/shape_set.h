// A random shape of every kind, made through the public API. Solids are about 0.6 in radius, and surfaces larger.
#pragma once

#include "include/cairn.h"
#include "random.h"

#define SET_SOLIDS 20 // These come first. Then come surfaces, and last the plane.
#define SET_SIZE 26
#define SET_LAYERS 3 // Children of compounds are on layers below this.

void shape_set_make(Random* random, cn_Shape* shapes[SET_SIZE]);

// Whether a body with the shape at this index may have this motion.
bool shape_set_allows(int32_t index, uint8_t motion);
