// Defaults and checks of a whole struct by its table, and checks of loose arguments. Each check is false for a NaN, and
// notes what it refuses for cn_last_error.
#pragma once

#include "base/errors.h"
#include "math/rotation.h"

typedef struct Schema Schema;

// Writes all of the struct, for a world with `unit` units to the metre.
void schema_defaults(const Schema* schema, float unit, void* record);

// It also normalises rotations, directions and bools, and zeroes padding, so equal options are equal bytes.
bool schema_check(const Schema* schema, void* record);

// Zero stays zero, and one of unit length keeps its bits. This notes nothing.
bool direction_normalize(Vec3* direction);

// This notes nothing either, so any thread may ask.
bool position_is_valid(const Position* position);

// Notes the first that is beyond the limit, and is false.
bool refuse_components(const char* field, Position v, double limit);

// `field` is empty for loose parameters x, y and z.
INLINE bool arg_vector(const char* field, Vec3 v, float limit) {
    return vec3_within(v, limit) || refuse_components(field, (Position){v.x, v.y, v.z}, limit);
}

INLINE bool arg_position(const char* field, const Position* position) {
    return position_is_valid(position) || refuse_components(field, *position, CN_MAX_COORDINATE);
}

// These two also normalise, and refuse zero.
bool arg_rotation(const char* field, Quat* rotation);
bool arg_direction(const char* field, Vec3* direction);
