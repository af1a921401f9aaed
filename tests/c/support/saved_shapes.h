// Shapes that have been through a file.
#pragma once

#include "shapes/shape.h"

// Makes saved data look as if a build with another simulation id had written it.
void data_make_foreign(uint8_t* bytes, uint32_t size);

// Reads the shape back, with what was built for it and without, and checks every bit of each against it.
void check_shape_survives_saving(const Shape* shape);
