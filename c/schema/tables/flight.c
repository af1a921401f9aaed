#include "schema/schema.h"
#include "schema/tables.h"

#define AIR_DENSITY 1.225

static const Field ROTOR_DEF_FIELDS[] = {
    FIELD(cn_RotorDef, body, ANY_WORD),
    FIELD(cn_RotorDef, position, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_RotorDef, axis, DIRECTION, .initial = 1, .component = 1),
    FIELD(cn_RotorDef, thrust, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_RotorDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE), .initial = 1, .length_power = 1),
    FIELD(cn_RotorDef, torque_ratio, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_RotorDef, density, RANGE(CN_MIN_MASS, CN_MAX_MASS), .initial = AIR_DENSITY, .length_power = -3),
    FIELD(cn_RotorDef, unused, PADDING),
};
const Schema ROTOR_DEF_SCHEMA = {ROWS(ROTOR_DEF_FIELDS), GROWING(cn_RotorDef)};

static const Field ROTOR_FIELDS[] = {
    FIELD(cn_Rotor, def, NESTED(ROTOR_DEF_SCHEMA)),
};
const Schema ROTOR_SCHEMA = {ROWS(ROTOR_FIELDS), GROWING(cn_Rotor)};

static const Field WING_DEF_FIELDS[] = {
    FIELD(cn_WingDef, body, ANY_WORD),
    FIELD(cn_WingDef, position, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_WingDef, up, DIRECTION, .initial = 1, .component = 1),
    FIELD(cn_WingDef, forward, DIRECTION, .initial = 1, .component = 2),
    FIELD(cn_WingDef, angle, WITHIN(3.15)),
    FIELD(cn_WingDef, area, RANGE(0, 1e18), .initial = 1),
    FIELD(cn_WingDef, aspect_ratio, RANGE(0.1, 1000), .initial = 6),
    FIELD(cn_WingDef, stall_angle, RANGE(0.01, 1), .initial = 0.27),
    FIELD(cn_WingDef, drag_coefficient, RANGE(0, 100), .initial = 0.02),
    FIELD(cn_WingDef, efficiency, RANGE(0.1, 1), .initial = 0.9),
    FIELD(cn_WingDef, density, RANGE(0, CN_MAX_MASS), .initial = AIR_DENSITY, .length_power = -3),
    FIELD(cn_WingDef, unused, PADDING),
};
const Schema WING_DEF_SCHEMA = {ROWS(WING_DEF_FIELDS), GROWING(cn_WingDef)};

static const Field WING_FIELDS[] = {
    FIELD(cn_Wing, def, NESTED(WING_DEF_SCHEMA)),
};
const Schema WING_SCHEMA = {ROWS(WING_FIELDS), GROWING(cn_Wing)};
