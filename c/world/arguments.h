// Checks of what callers pass, against the limits of cairn.h. Each is false for a NaN.
#pragma once

#include "world/world.h"

bool world_def_is_valid(const cn_WorldDef* def);
bool position_is_valid(const Position* position);

// The nearest that is valid, for what the engine works out and a caller may pass back.
Position position_limited(Position position);

// These also normalise quaternions and directions.
bool direction_check(Vec3* direction); // Zero stays zero, and one of unit length keeps its bits.
bool body_options_check(cn_BodyOptions* options);
bool body_def_check(cn_BodyDef* def);

// Whether two valid sets of options differ in more than their tags.
bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether they are the same to the bit, tags and all.
bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b);

// Whether a body of this motion type may have the shape.
bool shape_suits_motion(const Shape* shape, uint8_t motion);
