#include "schema/fields.h"
#include "schema/tables.h"

static const Field MATERIAL_FIELDS[] = {
    FIELD(cn_Material, friction, RANGE(0, CN_MAX_RATE), .initial = CN_DEFAULT_FRICTION),
    FIELD(cn_Material, static_friction, OPTIONAL(0, CN_MAX_RATE), .initial = -1),
    FIELD(cn_Material, restitution, RANGE(0, 1)),
    FIELD(cn_Material, rolling_resistance, RANGE(0, CN_MAX_RATE)),
    FIELD(cn_Material, surface_velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_Material, id, ANY_WORD),
    FIELD(cn_Material, friction_combine, RANGE(CN_COMBINE_DEFAULT, CN_COMBINE_WEAK_AVERAGE)),
    FIELD(cn_Material, restitution_combine, RANGE(CN_COMBINE_DEFAULT, CN_COMBINE_WEAK_AVERAGE)),
    FIELD(cn_Material, inherited, RANGE(0, UINT8_MAX)),
    FIELD(cn_Material, padding, PADDING),
};
const Schema MATERIAL_SCHEMA = {ROWS(MATERIAL_FIELDS), GROWING(cn_Material), ADDITIONS_AFTER(cn_Material, padding)};

static const Field BODY_OPTIONS_FIELDS[] = {
    FIELD(cn_BodyOptions, tag, FINITE),
    FIELD(cn_BodyOptions, material, NESTED(MATERIAL_SCHEMA)),
    FIELD(cn_BodyOptions, linear_damping, RANGE(0, CN_MAX_RATE), .initial = 0.05),
    FIELD(cn_BodyOptions, angular_damping, RANGE(0, CN_MAX_RATE), .initial = 0.05),
    FIELD(cn_BodyOptions, gravity_factor, WITHIN(CN_MAX_RATE), .initial = 1),
    FIELD(cn_BodyOptions, max_speed, RANGE(0, CN_MAX_RATE), .initial = 500, .length_power = 1),
    FIELD(cn_BodyOptions, max_angular_speed, RANGE(0, CN_MAX_RATE), .initial = CN_MAX_RATE),
    FIELD(cn_BodyOptions, density, RANGE(CN_MIN_MASS, CN_MAX_MASS), .initial = 1000, .length_power = -3),
    FIELD(cn_BodyOptions, mass, OPTIONAL(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_BodyOptions, center_of_mass, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_BodyOptions, inertia, RANGE_OR_DEFAULT(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_BodyOptions, inertia_rotation, ROTATION),
    FIELD(cn_BodyOptions, one_way, OPTIONAL_DIRECTION),
    FIELD(cn_BodyOptions, motion, RANGE(CN_STATIC, CN_DYNAMIC), .initial = CN_DYNAMIC),
    FIELD(cn_BodyOptions, layer, RANGE(0, CN_LAYER_COUNT - 1)),
    FIELD(cn_BodyOptions, lock_position, RANGE(0, 7)),
    FIELD(cn_BodyOptions, lock_rotation, RANGE(0, 7)),
    FIELD(cn_BodyOptions, has_center_of_mass, FLAG),
    FIELD(cn_BodyOptions, has_inertia, FLAG),
    FIELD(cn_BodyOptions, enabled, FLAG, .initial = true),
    FIELD(cn_BodyOptions, sleeping, FLAG, .initial = true),
    FIELD(cn_BodyOptions, events, FLAG),
    FIELD(cn_BodyOptions, persisted_events, FLAG),
    FIELD(cn_BodyOptions, sensor, FLAG),
    FIELD(cn_BodyOptions, continuous, FLAG),
    FIELD(cn_BodyOptions, pre_solve, FLAG),
    FIELD(cn_BodyOptions, padding, PADDING),
};
const Schema BODY_OPTIONS_SCHEMA = {ROWS(BODY_OPTIONS_FIELDS), GROWING(cn_BodyOptions),
                                    ADDITIONS_AFTER(cn_BodyOptions, padding)};

static const Field BODY_DEF_FIELDS[] = {
    FIELD(cn_BodyDef, position, POSITION),
    FIELD(cn_BodyDef, rotation, ROTATION),
    FIELD(cn_BodyDef, velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_BodyDef, angular_velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_BodyDef, options, NESTED(BODY_OPTIONS_SCHEMA)),
};
const Schema BODY_DEF_SCHEMA = {ROWS(BODY_DEF_FIELDS), FIXED(cn_BodyDef)};

// The maker of compounds checks the other members.
static const Field CHILD_DEF_FIELDS[] = {
    FIELD(cn_ChildDef, material, NESTED(MATERIAL_SCHEMA)),
};
const Schema CHILD_DEF_SCHEMA = {ROWS(CHILD_DEF_FIELDS), FIXED(cn_ChildDef)};

// Bodies are made and restored by the thousand, so for them the loops over the tables are unrolled. A check that fails
// is made again in the usual way, which names the member.

INLINE void rows_write_defaults(const Field* rows, uint32_t count, float unit, void* record) {
    _Pragma("GCC unroll 64") for (uint32_t i = 0; i < count; i++) field_write_default(&rows[i], record, unit);
}

INLINE bool rows_check(const Field* rows, uint32_t count, void* record) {
    bool good = true;
    _Pragma("GCC unroll 64") for (uint32_t i = 0; i < count; i++) good &= field_check(&rows[i], record);
    return good;
}

void body_def_defaults(float unit, cn_BodyDef* def) {
    CLEAR_STRUCT(def);
    rows_write_defaults(BODY_DEF_FIELDS, FIELD_COUNT(BODY_DEF_FIELDS), unit, def);
    rows_write_defaults(BODY_OPTIONS_FIELDS, FIELD_COUNT(BODY_OPTIONS_FIELDS), unit, &def->options);
    rows_write_defaults(MATERIAL_FIELDS, FIELD_COUNT(MATERIAL_FIELDS), unit, &def->options.material);
}

bool body_options_check(cn_BodyOptions* options) {
    options->material.inherited = 0;
    return (rows_check(MATERIAL_FIELDS, FIELD_COUNT(MATERIAL_FIELDS), &options->material) &&
            rows_check(BODY_OPTIONS_FIELDS, FIELD_COUNT(BODY_OPTIONS_FIELDS), options)) ||
           schema_check(&BODY_OPTIONS_SCHEMA, options);
}

bool body_def_check(cn_BodyDef* def) {
    return (rows_check(BODY_DEF_FIELDS, FIELD_COUNT(BODY_DEF_FIELDS), def) && body_options_check(&def->options)) ||
           schema_check(&BODY_DEF_SCHEMA, def);
}
