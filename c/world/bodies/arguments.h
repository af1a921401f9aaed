// What the tables of c/schema cannot say of arguments.
#pragma once

#include "schema/tables.h"
#include "world/world.h"

// The nearest that is valid, for what the engine works out and a caller may pass back.
Position position_limited(Position position);

// Whether two checked sets of options differ in more than their tags.
bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether they are the same to the bit, tags and all.
bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether a body of this motion type may have the shape.
bool shape_suits_motion(const Shape* shape, uint8_t motion);
