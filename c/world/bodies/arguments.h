// Checks and comparisons of a body's arguments that the tables of c/schema cannot express.
#pragma once

#include "schema/tables.h"
#include "world/world.h"

// Clamps a position to the valid range, so that a caller can pass back one that the engine worked out.
Position position_limited(Position position);

// Whether two checked sets of options differ in more than their tags.
bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether two sets of options are the same to the bit, including their tags.
bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether a body of this motion type may have the shape.
bool shape_suits_motion(const Shape* shape, uint8_t motion);
