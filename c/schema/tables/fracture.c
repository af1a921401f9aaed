#include "schema/schema.h"
#include "schema/tables.h"

static const Field FRACTURE_DEF_FIELDS[] = {
    FIELD(cn_FractureDef, point, POSITION),
    FIELD(cn_FractureDef, pieces, RANGE(0, CN_MAX_PIECES), .initial = 12),
    FIELD(cn_FractureDef, seed, ANY_WORD),
    FIELD(cn_FractureDef, focus, RANGE(0, 1), .initial = 0.5),
    FIELD(cn_FractureDef, radius, OPTIONAL(0, CN_MAX_SIZE), .initial = -1),
};
const Schema FRACTURE_DEF_SCHEMA = {ROWS(FRACTURE_DEF_FIELDS), GROWING(cn_FractureDef)};

static const Field BREAKABLE_DEF_FIELDS[] = {
    FIELD(cn_BreakableDef, body, ANY_WORD),
    FIELD(cn_BreakableDef, impulse, RANGE(CN_MIN_MASS, CN_MAX_LOAD), .initial = CN_MAX_LOAD),
    FIELD(cn_BreakableDef, pieces, RANGE(0, CN_MAX_PIECES), .initial = 12),
    FIELD(cn_BreakableDef, seed, ANY_WORD),
    FIELD(cn_BreakableDef, focus, RANGE(0, 1), .initial = 0.5),
    FIELD(cn_BreakableDef, bonded, FLAG),
    FIELD(cn_BreakableDef, padding, PADDING),
};
const Schema BREAKABLE_DEF_SCHEMA = {ROWS(BREAKABLE_DEF_FIELDS), GROWING(cn_BreakableDef)};

static const Field BREAKABLE_FIELDS[] = {
    FIELD(cn_Breakable, def, NESTED(BREAKABLE_DEF_SCHEMA)),
};
const Schema BREAKABLE_SCHEMA = {ROWS(BREAKABLE_FIELDS), GROWING(cn_Breakable)};
