#include "schema/schema.h"
#include "schema/tables.h"

#define DERIVED(low, high) OPTIONAL(low, high), .initial = -1

static const Field ROPE_OPTIONS_FIELDS[] = {
    FIELD(cn_RopeOptions, length, DERIVED(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_RopeOptions, radius, DERIVED(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_RopeOptions, mass_per_length, DERIVED(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_RopeOptions, stretch_stiffness, DERIVED(CN_MIN_MASS, CN_MAX_LOAD)),
    FIELD(cn_RopeOptions, bend_stiffness, DERIVED(0, CN_MAX_LOAD)),
    FIELD(cn_RopeOptions, twist_stiffness, DERIVED(0, CN_MAX_LOAD)),
    FIELD(cn_RopeOptions, break_tension, BOUND),
    FIELD(cn_RopeOptions, damping, RANGE(0, CN_MAX_RATE), .initial = 0.5),
};
const Schema ROPE_OPTIONS_SCHEMA = {ROWS(ROPE_OPTIONS_FIELDS), GROWING(cn_RopeOptions)};

static const Field ROPE_DEF_FIELDS[] = {
    FIELD(cn_RopeDef, point_count, RANGE(2, CN_MAX_DRAWN_VERTICES), .initial = 2),
    FIELD(cn_RopeDef, segments, RANGE(0, CN_MAX_ROPE_SEGMENTS)),
    FIELD(cn_RopeDef, options, NESTED(ROPE_OPTIONS_SCHEMA)),
};
const Schema ROPE_DEF_SCHEMA = {ROWS(ROPE_DEF_FIELDS), GROWING(cn_RopeDef)};

static const Field CLOTH_OPTIONS_FIELDS[] = {
    FIELD(cn_ClothOptions, mass_per_area, DERIVED(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_ClothOptions, thickness, DERIVED(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_ClothOptions, stretch_stiffness, DERIVED(CN_MIN_MASS, CN_MAX_LOAD)),
    FIELD(cn_ClothOptions, shear_stiffness, DERIVED(0, CN_MAX_LOAD)),
    FIELD(cn_ClothOptions, bend_stiffness, DERIVED(0, CN_MAX_LOAD)),
    FIELD(cn_ClothOptions, tear_tension, BOUND),
    FIELD(cn_ClothOptions, pressure, WITHIN(CN_MAX_LOAD)),
    FIELD(cn_ClothOptions, damping, RANGE(0, CN_MAX_RATE), .initial = 1),
    FIELD(cn_ClothOptions, self_collision, FLAG),
    FIELD(cn_ClothOptions, padding, PADDING),
};
const Schema CLOTH_OPTIONS_SCHEMA = {ROWS(CLOTH_OPTIONS_FIELDS), GROWING(cn_ClothOptions)};

static const Field CLOTH_DEF_FIELDS[] = {
    FIELD(cn_ClothDef, position, POSITION),
    FIELD(cn_ClothDef, rotation, ROTATION),
    FIELD(cn_ClothDef, vertex_count, RANGE(3, CN_MAX_DRAWN_VERTICES), .initial = 3),
    FIELD(cn_ClothDef, triangle_count, RANGE(1, CN_MAX_DRAWN_VERTICES), .initial = 1),
    FIELD(cn_ClothDef, options, NESTED(CLOTH_OPTIONS_SCHEMA)),
};
const Schema CLOTH_DEF_SCHEMA = {ROWS(CLOTH_DEF_FIELDS), GROWING(cn_ClothDef)};

static const Field SOFT_BODY_OPTIONS_FIELDS[] = {
    FIELD(cn_SoftBodyOptions, density, RANGE(CN_MIN_MASS, CN_MAX_MASS), .initial = 1000, .length_power = -3),
    FIELD(cn_SoftBodyOptions, youngs_modulus, DERIVED(CN_MIN_MASS, CN_MAX_LOAD)),
    FIELD(cn_SoftBodyOptions, poisson_ratio, RANGE(0, 0.5), .initial = 0.45),
    FIELD(cn_SoftBodyOptions, yield_stress, BOUND),
    FIELD(cn_SoftBodyOptions, damping, DERIVED(0, CN_MAX_RATE)),
    FIELD(cn_SoftBodyOptions, cell, DERIVED(CN_MIN_SIZE, CN_MAX_SIZE)),
};
const Schema SOFT_BODY_OPTIONS_SCHEMA = {ROWS(SOFT_BODY_OPTIONS_FIELDS), GROWING(cn_SoftBodyOptions)};

static const Field SOFT_BODY_DEF_FIELDS[] = {
    FIELD(cn_SoftBodyDef, position, POSITION),
    FIELD(cn_SoftBodyDef, rotation, ROTATION),
    FIELD(cn_SoftBodyDef, vertex_count, RANGE(3, CN_MAX_DRAWN_VERTICES), .initial = 3),
    FIELD(cn_SoftBodyDef, triangle_count, RANGE(1, CN_MAX_DRAWN_VERTICES), .initial = 1),
    FIELD(cn_SoftBodyDef, options, NESTED(SOFT_BODY_OPTIONS_SCHEMA)),
};
const Schema SOFT_BODY_DEF_SCHEMA = {ROWS(SOFT_BODY_DEF_FIELDS), GROWING(cn_SoftBodyDef)};

static const Field DEFORMABLE_FIELDS[] = {
    FIELD(cn_Deformable, rope, NESTED(ROPE_OPTIONS_SCHEMA)),
    FIELD(cn_Deformable, cloth, NESTED(CLOTH_OPTIONS_SCHEMA)),
    FIELD(cn_Deformable, soft_body, NESTED(SOFT_BODY_OPTIONS_SCHEMA)),
};
const Schema DEFORMABLE_SCHEMA = {ROWS(DEFORMABLE_FIELDS), GROWING(cn_Deformable)};

static const Field PIN_DEF_FIELDS[] = {
    FIELD(cn_PinDef, deformable, ANY_WORD),
    FIELD(cn_PinDef, body, ANY_WORD),
    FIELD(cn_PinDef, count, RANGE(1, CN_MAX_DRAWN_VERTICES), .initial = 1),
    FIELD(cn_PinDef, distance, RANGE(0, CN_MAX_SIZE)),
    FIELD(cn_PinDef, max_force, BOUND),
    FIELD(cn_PinDef, clamp, FLAG),
    FIELD(cn_PinDef, padding, PADDING),
};
const Schema PIN_DEF_SCHEMA = {ROWS(PIN_DEF_FIELDS), GROWING(cn_PinDef)};

static const Field PIN_FIELDS[] = {FIELD(cn_Pin, def, NESTED(PIN_DEF_SCHEMA))};
const Schema PIN_SCHEMA = {ROWS(PIN_FIELDS), GROWING(cn_Pin)};
