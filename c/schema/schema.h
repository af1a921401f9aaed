// The one description of the structs that cross the API: a table for each, whose rows give a member its range and its
// default. Checks, defaults, saved data and the sized calls read the tables, and the build makes the TypeScript side
// from them. docs/extending.md says how to add a row.
#pragma once

#include "schema/sizes.h"

typedef enum NumberType {
    TYPE_F32,
    TYPE_F64,
    TYPE_U32,
    TYPE_I32,
    TYPE_U8,
    TYPE_BOOL,
} NumberType;

// Those up to RULE_CHOICE are ranges, which differ in what else they take and in how JavaScript writes them.
typedef enum Rule {
    RULE_RANGE,
    RULE_RANGE_OR_DEFAULT, // The default is allowed too, though it lies outside.
    RULE_OPTIONAL, // The same, and there it means unset: null in JavaScript. If it is negative, so does any negative.
    RULE_BOUND,    // Zero means no bound, so JavaScript never rounds a tiny number into it.
    RULE_FLAG,
    RULE_CHOICE,
    RULE_FINITE,
    RULE_POSITION,
    RULE_ROTATION,           // It is normalised, and its default is no rotation.
    RULE_DIRECTION,          // It is normalised.
    RULE_OPTIONAL_DIRECTION, // The same, but it may be zero.
    RULE_PADDING,            // It may hold anything, and is made zero.
    RULE_NESTED,
} Rule;

// A member that is a vector or an array follows the rule in each of its numbers.
typedef struct Field {
    const char* name;
    uint16_t offset, size;
    uint8_t type, rule;
    int8_t length_power; // The default is multiplied by the length unit to this power, 1 or -3, and held in range.
    uint8_t component;   // Of a vector: the one that has the default. The others are zero.
    float min, max;
    union {
        const Schema* schema; // Of a nested struct.
        const char* choices;  // The name of an enum.
        const float* list;    // The default of an array of floats.
    };
    double initial;
} Field;

// Rows of nested structs are in the order of their members.
struct Schema {
    const Field* fields;
    uint16_t field_count, size;
    uint16_t id;
    uint16_t additions; // Where the members start that the first release lacked. Zero if nothing asks.
};

// JavaScript checks each member first, by code that is made from these tables, so the module is spared their names.
#if defined(__EMSCRIPTEN__) && !defined(CN_PROBE)
#define FIELDS_ARE_NAMED false
#define NAME_OF(name) NULL
#else
#define FIELDS_ARE_NAMED true
#define NAME_OF(name) #name
#endif

#define MEMBER_OF(Struct, member) (((Struct*)NULL)->member)

// clang-format off
#define TYPE_OF(value) _Generic((value), \
    float: TYPE_F32, float*: TYPE_F32, cn_Vec3: TYPE_F32, cn_Quat: TYPE_F32, double: TYPE_F64, cn_Position: TYPE_F64, \
    uint32_t: TYPE_U32, int32_t: TYPE_I32, bool: TYPE_BOOL, default: TYPE_U8)
// clang-format on

// A row is one of the rules below, and then any of `.initial`, `.length_power`, `.component` and `.list`.
#define FIELD(Struct, member, ...)                                                                                     \
    {                                                                                                                  \
        .name = NAME_OF(member), .offset = offsetof(Struct, member), .size = sizeof MEMBER_OF(Struct, member),         \
        .type = TYPE_OF(MEMBER_OF(Struct, member)), __VA_ARGS__                                                        \
    }

#define RANGE(low, high) .rule = RULE_RANGE, .min = (float)(low), .max = (float)(high)
#define WITHIN(limit) RANGE(-(limit), limit)
#define ANY_WORD RANGE(0, UINT32_MAX)
#define MUST_BE_ZERO RANGE(0, 0)
#define RANGE_OR_DEFAULT(low, high) .rule = RULE_RANGE_OR_DEFAULT, .min = (float)(low), .max = (float)(high)
#define OPTIONAL(low, high) .rule = RULE_OPTIONAL, .min = (float)(low), .max = (float)(high)
#define BOUND .rule = RULE_BOUND, .max = CN_MAX_LOAD
#define FLAG .rule = RULE_FLAG, .max = 1
#define CHOICE(Enum, last) .rule = RULE_CHOICE, .max = (last), .choices = NAME_OF(Enum)
#define FINITE .rule = RULE_FINITE
#define POSITION .rule = RULE_POSITION
#define ROTATION .rule = RULE_ROTATION
#define DIRECTION .rule = RULE_DIRECTION
#define OPTIONAL_DIRECTION .rule = RULE_OPTIONAL_DIRECTION
#define PADDING .rule = RULE_PADDING
#define NESTED(inner) .rule = RULE_NESTED, .schema = &(inner)

#define FIELD_COUNT(rows) (sizeof(rows) / sizeof *(rows))
#define ROWS(rows) .fields = (rows), .field_count = FIELD_COUNT(rows)
#define GROWING(Struct) .size = sizeof(Struct), .id = STRUCT_##Struct
#define FIXED(Struct) .size = sizeof(Struct), .id = STRUCT_FIXED
#define ADDITIONS_AFTER(Struct, member) .additions = (offsetof(Struct, member) + sizeof MEMBER_OF(Struct, member))
