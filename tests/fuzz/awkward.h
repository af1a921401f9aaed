// Numbers and points of the sorts that break things.
#pragma once

#include "support/random.h"

// Near `old`, or zero, tiny, huge, at a limit or not finite.
double awkward_number(Random* random, double old);
float awkward_float(Random* random, float old);
uint32_t awkward_word(Random* random, uint32_t old);

// Makes some of the 32-bit words of a def awkward, or none.
void spoil(Random* random, void* def, size_t size);

// Moves a few of these numbers a little or makes them equal to others, and rarely makes one awkward.
void disturb(Random* random, float* numbers, int32_t count);

// At least 8 points as x, y, z, for free(): of any size, proportions and distance from the origin, and full of
// coincidences. Rarely, one is out of range.
float* awkward_points(Random* random, int32_t count);

// The largest in size, or infinity if one is NaN.
double largest_of(const float* numbers, int32_t count);
