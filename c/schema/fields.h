// What one row of a table does to a struct.
#pragma once

#include <string.h>

#include "math/vector_double.h"
#include "schema/records.h"
#include "schema/schema.h"

INLINE uint32_t field_width(const Field* field) {
    return field->type == TYPE_F64 ? 8 : field->type < TYPE_U8 ? 4 : 1;
}

INLINE uint32_t field_count(const Field* field) {
    return field->size / field_width(field);
}

INLINE double field_get(const Field* field, const void* record, uint32_t i) {
    const void* member = (const char*)record + field->offset;
    if (field->type == TYPE_F32) return ((const float*)member)[i];
    if (field->type == TYPE_F64) return ((const double*)member)[i];
    if (field->type == TYPE_U32) return ((const uint32_t*)member)[i];
    return field->type == TYPE_I32 ? ((const int32_t*)member)[i] : ((const uint8_t*)member)[i];
}

INLINE void field_set(const Field* field, void* record, uint32_t i, double value) {
    void* member = (char*)record + field->offset;
    if (field->type == TYPE_F32) ((float*)member)[i] = (float)value;
    if (field->type == TYPE_F64) ((double*)member)[i] = value;
    if (field->type == TYPE_U32) ((uint32_t*)member)[i] = (uint32_t)value;
    if (field->type == TYPE_I32) ((int32_t*)member)[i] = (int32_t)value;
    if (field->type >= TYPE_U8) ((uint8_t*)member)[i] = (uint8_t)value;
}

// Of number i of a member that is not nested.
INLINE double field_default(const Field* field, uint32_t i, double unit) {
    if (field->rule == RULE_ROTATION) return i == 3;
    if (field->type == TYPE_F32 && field->list != NULL) return field->list[i];
    if (i != field->component) return 0;
    if (field->length_power == 0) return field->initial;
    double scaled = field->length_power == 1 ? field->initial * unit : field->initial / (unit * unit * unit);
    return clamp_d(scaled, field->min, field->max);
}

// For a record that is all zeros. Nested structs are left to the caller.
INLINE void field_write_default(const Field* field, void* record, double unit) {
    if (field->rule >= RULE_PADDING) return;
    if (field->type == TYPE_F32 && field->list != NULL) {
        memcpy((char*)record + field->offset, field->list, field->size);
    } else if (field->rule == RULE_ROTATION || field->initial != 0) {
        uint32_t i = field->rule == RULE_ROTATION ? 3 : field->component;
        field_set(field, record, i, field_default(field, i, unit));
    }
}

INLINE double field_max(const Field* field) {
    return field->rule == RULE_FINITE ? DBL_MAX : field->rule == RULE_POSITION ? CN_MAX_COORDINATE : field->max;
}

INLINE double field_min(const Field* field) {
    return field->rule <= RULE_CHOICE ? field->min : -field_max(field);
}

INLINE bool field_takes(const Field* field, double value) {
    if (in_range(value, field_min(field), field_max(field))) return true;
    if (field->rule == RULE_OPTIONAL && field->initial < 0) return value < 0 && value >= -field->max;
    return (field->rule == RULE_OPTIONAL || field->rule == RULE_RANGE_OR_DEFAULT) && value == field->initial;
}

// Whether the member is good, once it has been normalised. Nested structs are left to the caller.
INLINE bool field_check(const Field* field, void* record) {
    void* member = (char*)record + field->offset;
    if (field->rule == RULE_ROTATION) return quat_normalize(member);
    if (field->rule == RULE_DIRECTION) return direction_normalize(member) && !vec3_is_zero(*(Vec3*)member);
    if (field->rule == RULE_OPTIONAL_DIRECTION) return direction_normalize(member);
    if (field->rule == RULE_PADDING) memset(member, 0, field->size);
    // Untrusted bytes can give a bool any value.
    if (field->type == TYPE_BOOL) *(uint8_t*)member = *(uint8_t*)member != 0;
    if (field->rule >= RULE_PADDING || field->type == TYPE_BOOL) return true;
    bool good = true;
    for (uint32_t i = 0; i < field_count(field); i++) good &= field_takes(field, field_get(field, record, i));
    return good;
}

// Notes why field_check was false, and is false too.
bool field_refuse(const Field* field, const void* record);
