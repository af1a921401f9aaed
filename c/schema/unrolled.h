// Loops over the rows of a table that is in the same file, which the compiler unrolls into the code that one would
// write by hand. They are for what is made, restored or hashed by the thousand. Nested structs are left to the caller.
#pragma once

#include "base/hash.h"
#include "schema/fields.h"

#define ALL_ROWS_UNROLLED _Pragma("GCC unroll 64")

INLINE void unrolled_defaults(const Schema* schema, float unit, void* record) {
    ALL_ROWS_UNROLLED for (uint32_t row = 0; row < schema->field_count; row++)
        field_write_default(&schema->fields[row], record, unit);
}

// It notes nothing, so a check that fails is made again by schema_check.
INLINE bool unrolled_check(const Schema* schema, void* record) {
    bool good = true;
    ALL_ROWS_UNROLLED for (uint32_t row = 0; row < schema->field_count; row++) good &=
        field_check(&schema->fields[row], record);
    return good;
}

// Each is named by its place among the additions, which no other struct's growth changes.
INLINE uint64_t unrolled_hash_additions(uint64_t hash, const Schema* schema, float unit, const void* record) {
    ALL_ROWS_UNROLLED for (uint32_t row = 0; row < schema->field_count; row++) {
        const Field* field = &schema->fields[row];
        if (field->offset < schema->additions || field->rule >= RULE_PADDING) continue;
        for (uint32_t i = 0; i < field_count(field); i++) {
            double value = field_get(field, record, i);
            double usual = field_default(field, i, unit);
            if (value != (field->type == TYPE_F32 ? (float)usual : usual))
                hash = hash_number(hash_word(hash, field->offset - schema->additions + i), value + 0.0);
        }
    }
    return hash;
}
