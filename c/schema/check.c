// Joints are checked whenever they are changed or restored, so this loop is compiled for speed, unlike records.c.
#include "schema/fields.h"

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as structs nest
bool schema_check(const Schema* schema, void* record) {
    for (uint32_t row = 0; row < schema->field_count; row++) {
        const Field* field = &schema->fields[row];
        if (field->rule == RULE_NESTED && !schema_check(field->schema, (char*)record + field->offset))
            return FIELDS_ARE_NAMED && arg_inside(false, field->name, NONE);
        if (!field_check(field, record)) return field_refuse(field, record);
    }
    return true;
}
