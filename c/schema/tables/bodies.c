#include "schema/tables.h"
#include "schema/unrolled.h"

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
    FIELD(cn_BodyOptions, sleep_speed, OPTIONAL(0, CN_MAX_RATE), .initial = -1),
    FIELD(cn_BodyOptions, padding_2, PADDING),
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

void body_def_defaults(float unit, cn_BodyDef* def) {
    CLEAR_STRUCT(def);
    unrolled_defaults(&BODY_DEF_SCHEMA, unit, def);
    unrolled_defaults(&BODY_OPTIONS_SCHEMA, unit, &def->options);
    unrolled_defaults(&MATERIAL_SCHEMA, unit, &def->options.material);
}

bool body_options_check(cn_BodyOptions* options) {
    options->material.inherited = 0;
    return (unrolled_check(&MATERIAL_SCHEMA, &options->material) && unrolled_check(&BODY_OPTIONS_SCHEMA, options)) ||
           schema_check(&BODY_OPTIONS_SCHEMA, options);
}

bool body_def_check(cn_BodyDef* def) {
    return (unrolled_check(&BODY_DEF_SCHEMA, def) && body_options_check(&def->options)) ||
           schema_check(&BODY_DEF_SCHEMA, def);
}

uint64_t material_hash_additions(uint64_t hash, const cn_Material* material) {
    return unrolled_hash_additions(hash, &MATERIAL_SCHEMA, 1, material);
}

uint64_t body_options_hash_additions(uint64_t hash, float unit, const cn_BodyOptions* options) {
    return unrolled_hash_additions(material_hash_additions(hash, &options->material), &BODY_OPTIONS_SCHEMA, unit,
                                   options);
}
