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

// Adds the members that the first release lacked, unless they have their defaults. So a new option changes the hash of
// no world that does not use it.
uint64_t schema_hash_additions(uint64_t hash, const Schema* schema, float unit, const void* record);

// Zero stays zero, and one of unit length keeps its bits. This notes nothing.
bool direction_normalize(Vec3* direction);

// `field` is empty for loose parameters x, y and z.
bool arg_vector(const char* field, Vec3 vector, float limit);
bool arg_position(const char* field, const Position* position);

// These two also normalise, and refuse zero.
bool arg_rotation(const char* field, Quat* rotation);
bool arg_direction(const char* field, Vec3* direction);
