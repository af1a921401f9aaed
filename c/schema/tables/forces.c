#include "schema/schema.h"
#include "schema/tables.h"

// cn_force_defaults changes the defaults that depend on the type.
static const Field FORCE_DEF_FIELDS[] = {
    FIELD(cn_ForceDef, position, POSITION),
    FIELD(cn_ForceDef, rotation, ROTATION),
    FIELD(cn_ForceDef, half_extents, RANGE(0, CN_MAX_SIZE)),
    FIELD(cn_ForceDef, region_radius, RANGE(0, CN_MAX_SIZE)),
    FIELD(cn_ForceDef, velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_ForceDef, direction, DIRECTION, .initial = 1, .component = 1),
    FIELD(cn_ForceDef, point, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_ForceDef, strength, WITHIN(CN_MAX_LOAD), .initial = 9.81, .length_power = 1),
    FIELD(cn_ForceDef, pull, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_ForceDef, lift, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_ForceDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE), .initial = 1, .length_power = 1),
    FIELD(cn_ForceDef, linear, RANGE(0, CN_MAX_LOAD)),
    // Air is 1.2 kg/m³, and the drag coefficient of a blunt body about 1.
    FIELD(cn_ForceDef, quadratic, RANGE(0, CN_MAX_LOAD), .initial = 0.6, .length_power = -3),
    FIELD(cn_ForceDef, density, RANGE(0, CN_MAX_LOAD), .initial = 1000, .length_power = -3),
    FIELD(cn_ForceDef, drag, RANGE(0, CN_MAX_LOAD), .initial = 1),
    FIELD(cn_ForceDef, damping, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_ForceDef, angular_damping, RANGE(0, CN_MAX_LOAD), .initial = 2),
    FIELD(cn_ForceDef, stiffness, RANGE(0, CN_MAX_LOAD), .initial = 100),
    FIELD(cn_ForceDef, length, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_ForceDef, falloff, CHOICE(cn_Falloff, CN_FALLOFF_INVERSE_SQUARE)),
    FIELD(cn_ForceDef, per, CHOICE(cn_Per, CN_PER_AREA)),
    FIELD(cn_ForceDef, mask, ANY_WORD, .initial = UINT32_MAX),
    FIELD(cn_ForceDef, type, CHOICE(cn_ForceType, CN_FORCE_TYPE_WATER)),
    FIELD(cn_ForceDef, anchor, ANY_WORD),
    FIELD(cn_ForceDef, listed, FLAG),
    FIELD(cn_ForceDef, unused, MUST_BE_ZERO),
    FIELD(cn_ForceDef, wave_time, FINITE),
    FIELD(cn_ForceDef, wave_height, RANGE(0, CN_MAX_SIZE)),
    FIELD(cn_ForceDef, wave_length, RANGE(CN_MIN_SIZE, CN_MAX_SIZE), .initial = 20, .length_power = 1),
    FIELD(cn_ForceDef, choppiness, RANGE(0, 1)),
    FIELD(cn_ForceDef, unused_2, MUST_BE_ZERO),
};
const Schema FORCE_DEF_SCHEMA = {ROWS(FORCE_DEF_FIELDS), GROWING(cn_ForceDef)};

static const Field FORCE_FIELDS[] = {
    FIELD(cn_Force, def, NESTED(FORCE_DEF_SCHEMA)),
};
const Schema FORCE_SCHEMA = {ROWS(FORCE_FIELDS), GROWING(cn_Force)};

static const Field EXPLOSION_DEF_FIELDS[] = {
    FIELD(cn_ExplosionDef, position, POSITION),
    FIELD(cn_ExplosionDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_ExplosionDef, impulse, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_ExplosionDef, falloff, CHOICE(cn_Falloff, CN_FALLOFF_LINEAR)),
    FIELD(cn_ExplosionDef, per, CHOICE(cn_Per, CN_PER_AREA)),
    FIELD(cn_ExplosionDef, mask, ANY_WORD),
    FIELD(cn_ExplosionDef, unused, MUST_BE_ZERO),
};
const Schema EXPLOSION_DEF_SCHEMA = {ROWS(EXPLOSION_DEF_FIELDS), GROWING(cn_ExplosionDef)};

static const Field GRAB_DEF_FIELDS[] = {
    FIELD(cn_GrabDef, point, POSITION),
    FIELD(cn_GrabDef, body, ANY_WORD),
    FIELD(cn_GrabDef, max_force, OPTIONAL(CN_MIN_MASS, CN_MAX_LOAD)),
    FIELD(cn_GrabDef, max_torque, OPTIONAL(CN_MIN_MASS, CN_MAX_LOAD)),
    FIELD(cn_GrabDef, max_speed, OPTIONAL(CN_MIN_SIZE, CN_MAX_RATE)),
    FIELD(cn_GrabDef, frequency, RANGE(CN_MIN_GRAB_FREQUENCY, CN_MAX_RATE), .initial = 8),
    FIELD(cn_GrabDef, angular_damping, RANGE(0, CN_MAX_RATE), .initial = 8),
    FIELD(cn_GrabDef, hold_rotation, FLAG),
    FIELD(cn_GrabDef, unused, MUST_BE_ZERO),
    FIELD(cn_GrabDef, holder, ANY_WORD),
    FIELD(cn_GrabDef, unused_2, MUST_BE_ZERO),
};
const Schema GRAB_DEF_SCHEMA = {ROWS(GRAB_DEF_FIELDS), GROWING(cn_GrabDef)};

const Schema GRAB_SCHEMA = {GROWING(cn_Grab)};
