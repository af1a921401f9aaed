#define CN_OPTIMIZE_FOR_SIZE

#include "schema/records.h"

#include "schema/fields.h"

#define NOT_A_TURN "must be finite, and not all zeros"

static const char* const COMPONENTS[] = {"x", "y", "z"};

// NOLINTNEXTLINE(misc-no-recursion): it goes as deep as structs nest
NOT_INLINED void schema_defaults(const Schema* schema, float unit, void* record) {
    memset(record, 0, schema->size);
    for (uint32_t row = 0; row < schema->field_count; row++) {
        const Field* field = &schema->fields[row];
        if (field->rule == RULE_NESTED) schema_defaults(field->schema, unit, (char*)record + field->offset);
        field_write_default(field, record, unit);
    }
}

NOT_INLINED bool field_refuse(const Field* field, const void* record) {
    if (!FIELDS_ARE_NAMED) return arg_holds(false, "", "would pass a limit of the engine");
    if (field->rule >= RULE_ROTATION) return arg_holds(false, field->name, NOT_A_TURN);
    uint32_t count = field_count(field);
    uint32_t i = 0;
    while (i + 1 < count && field_takes(field, field_get(field, record, i))) i++;
    arg_in_range(count == 3 ? COMPONENTS[i] : "", field_get(field, record, i), field_min(field), field_max(field));
    return arg_inside(false, field->name, count == 1 || count == 3 ? NONE : (int32_t)i);
}

bool direction_normalize(Vec3* direction) {
    if (!vec3_within(*direction, FLT_MAX)) return false;
    Vec3d wide = vec3_widen(*direction);
    if (fabs(vec3d_length_squared(wide) - 1) >= 4 * FLT_EPSILON) *direction = vec3d_round(vec3d_normalize(wide));
    return true;
}

NOT_INLINED bool refuse_components(const char* field, Position v, double limit) {
    const double components[] = {v.x, v.y, v.z};
    for (int32_t i = 0; i < 3 && arg_in_range(COMPONENTS[i], components[i], -limit, limit); i++) continue;
    return arg_inside(false, field, NONE);
}

NOT_INLINED bool arg_rotation(const char* field, Quat* rotation) {
    return arg_holds(quat_normalize(rotation), field, NOT_A_TURN);
}

bool arg_direction(const char* field, Vec3* direction) {
    return arg_holds(direction_normalize(direction) && !vec3_is_zero(*direction), field, NOT_A_TURN);
}
