#include "schema/schema.h"
#include "schema/tables.h"

#define SPACING RANGE(CN_MIN_SIZE, CN_MAX_SIZE / CN_PARTICLE_RANGE), .initial = 0.05, .length_power = 1
#define DENSITY(usual) RANGE(CN_MIN_MASS, CN_MAX_MASS), .initial = (usual), .length_power = -3
#define LIFETIME OPTIONAL(0, CN_MAX_RATE)
#define MAX_COUNT RANGE(1, CN_MAX_PARTICLES), .initial = 100000

static const Field LIQUID_OPTIONS_FIELDS[] = {
    FIELD(cn_LiquidOptions, spacing, SPACING),
    FIELD(cn_LiquidOptions, density, DENSITY(1000)),
    FIELD(cn_LiquidOptions, viscosity, RANGE(0, CN_MAX_RATE), .initial = 0.001, .length_power = -1),
    FIELD(cn_LiquidOptions, surface_tension, RANGE(0, CN_MAX_RATE), .initial = 0.072),
    FIELD(cn_LiquidOptions, lifetime, LIFETIME),
    FIELD(cn_LiquidOptions, max_count, MAX_COUNT),
};
const Schema LIQUID_OPTIONS_SCHEMA = {ROWS(LIQUID_OPTIONS_FIELDS), GROWING(cn_LiquidOptions)};

static const Field GRAINS_OPTIONS_FIELDS[] = {
    FIELD(cn_GrainsOptions, spacing, SPACING),
    FIELD(cn_GrainsOptions, density, DENSITY(1600)),
    FIELD(cn_GrainsOptions, angle_of_repose, RANGE(0.35, 0.7), .initial = 0.55),
    FIELD(cn_GrainsOptions, lifetime, LIFETIME),
    FIELD(cn_GrainsOptions, max_count, MAX_COUNT),
    FIELD(cn_GrainsOptions, padding, PADDING),
};
const Schema GRAINS_OPTIONS_SCHEMA = {ROWS(GRAINS_OPTIONS_FIELDS), GROWING(cn_GrainsOptions)};

static const Field PARTICLES_FIELDS[] = {
    FIELD(cn_Particles, liquid, NESTED(LIQUID_OPTIONS_SCHEMA)),
    FIELD(cn_Particles, grains, NESTED(GRAINS_OPTIONS_SCHEMA)),
};
const Schema PARTICLES_SCHEMA = {ROWS(PARTICLES_FIELDS), GROWING(cn_Particles)};

static const Field EMITTER_DEF_FIELDS[] = {
    FIELD(cn_EmitterDef, particles, ANY_WORD),
    FIELD(cn_EmitterDef, body, ANY_WORD),
    FIELD(cn_EmitterDef, position, POSITION),
    FIELD(cn_EmitterDef, velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_EmitterDef, radius, RANGE(0, CN_MAX_SIZE)),
};
const Schema EMITTER_DEF_SCHEMA = {ROWS(EMITTER_DEF_FIELDS), GROWING(cn_EmitterDef)};

static const Field EMITTER_FIELDS[] = {FIELD(cn_Emitter, def, NESTED(EMITTER_DEF_SCHEMA))};
const Schema EMITTER_SCHEMA = {ROWS(EMITTER_FIELDS), GROWING(cn_Emitter)};

static const Field DRAIN_DEF_FIELDS[] = {
    FIELD(cn_DrainDef, particles, ANY_WORD),
    FIELD(cn_DrainDef, body, ANY_WORD),
    FIELD(cn_DrainDef, position, POSITION),
    FIELD(cn_DrainDef, rotation, ROTATION),
    FIELD(cn_DrainDef, half_extents, RANGE(0, CN_MAX_SIZE)),
    FIELD(cn_DrainDef, padding, PADDING),
};
const Schema DRAIN_DEF_SCHEMA = {ROWS(DRAIN_DEF_FIELDS), GROWING(cn_DrainDef)};

static const Field DRAIN_FIELDS[] = {FIELD(cn_Drain, def, NESTED(DRAIN_DEF_SCHEMA))};
const Schema DRAIN_SCHEMA = {ROWS(DRAIN_FIELDS), GROWING(cn_Drain)};
