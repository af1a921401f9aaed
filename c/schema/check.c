// The checks that every change and restore makes, which are compiled for speed, unlike the rest in records.c.
#include "schema/fields.h"

// Most rows are floats in their range, which this finds without the rest of the rule.
static bool floats_are_in_range(const Field* field, const void* record) {
    if (field->type != TYPE_F32 || field->rule > RULE_BOUND) return false;
    const float* numbers = (const void*)((const char*)record + field->offset);
    for (uint32_t i = 0; i < field->size / sizeof *numbers; i++) {
        if (!(numbers[i] >= field->min && numbers[i] <= field->max)) return false;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as structs nest
bool schema_check(const Schema* schema, void* record) {
    for (uint32_t row = 0; row < schema->field_count; row++) {
        const Field* field = &schema->fields[row];
        if (floats_are_in_range(field, record)) continue;
        if (field->rule == RULE_NESTED && !schema_check(field->schema, (char*)record + field->offset))
            return FIELDS_ARE_NAMED && arg_inside(false, field->name, NONE);
        if (!field_check(field, record)) return field_refuse(field, record);
    }
    return true;
}

bool position_is_valid(const Position* position) {
    return fabs(position->x) <= CN_MAX_COORDINATE && fabs(position->y) <= CN_MAX_COORDINATE &&
           fabs(position->z) <= CN_MAX_COORDINATE;
}
