#include "schema/schema.h"
#include "schema/tables.h"

static const Field CHARACTER_OPTIONS_FIELDS[] = {
    FIELD(cn_CharacterOptions, max_slope, RANGE(0, PI / 2), .initial = 50 * PI / 180),
    FIELD(cn_CharacterOptions, step_height, RANGE(0, CN_MAX_RATE), .initial = 0.4F, .length_power = 1),
    FIELD(cn_CharacterOptions, snap_distance, RANGE(0, CN_MAX_RATE), .initial = 0.4F, .length_power = 1),
    FIELD(cn_CharacterOptions, acceleration, RANGE(0, CN_MAX_RATE), .initial = 60, .length_power = 1),
    FIELD(cn_CharacterOptions, air_control, RANGE(0, 1), .initial = 0.2),
    FIELD(cn_CharacterOptions, push_force, RANGE(0, CN_MAX_RATE), .initial = 500, .length_power = 1),
};
const Schema CHARACTER_OPTIONS_SCHEMA = {ROWS(CHARACTER_OPTIONS_FIELDS), GROWING(cn_CharacterOptions)};

static const Field CHARACTER_DEF_FIELDS[] = {
    FIELD(cn_CharacterDef, position, POSITION),
    FIELD(cn_CharacterDef, options, NESTED(CHARACTER_OPTIONS_SCHEMA)),
    FIELD(cn_CharacterDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE / 2), .initial = 0.3F, .length_power = 1),
    FIELD(cn_CharacterDef, height, RANGE(2 * CN_MIN_SIZE, CN_MAX_SIZE), .initial = 1.8F, .length_power = 1),
    FIELD(cn_CharacterDef, mass, RANGE(CN_MIN_MASS, CN_MAX_MASS), .initial = 70),
    FIELD(cn_CharacterDef, layer, RANGE(0, CN_LAYER_COUNT - 1)),
    FIELD(cn_CharacterDef, events, FLAG),
    FIELD(cn_CharacterDef, unused, PADDING),
    FIELD(cn_CharacterDef, up, DIRECTION, .initial = 1, .component = 1),
    FIELD(cn_CharacterDef, unused_2, PADDING),
};
const Schema CHARACTER_DEF_SCHEMA = {ROWS(CHARACTER_DEF_FIELDS), GROWING(cn_CharacterDef)};

static const Field CHARACTER_FIELDS[] = {
    FIELD(cn_Character, options, NESTED(CHARACTER_OPTIONS_SCHEMA)),
    FIELD(cn_Character, across, DIRECTION, .initial = 1),
    FIELD(cn_Character, up, DIRECTION, .initial = 1, .component = 1),
};
const Schema CHARACTER_SCHEMA = {ROWS(CHARACTER_FIELDS), GROWING(cn_Character)};
