#include "schema/schema.h"
#include "schema/tables.h"

// Sums and differences of a few points must still be sizes.
#define MOST_REACH (CN_MAX_SIZE / 4)

// The thinnest bone of a human must still have a size.
#define LEAST_HEIGHT (100 * CN_MIN_SIZE)

static const Field BONE_DEF_FIELDS[] = {
    FIELD(cn_BoneDef, from, WITHIN(MOST_REACH)),
    FIELD(cn_BoneDef, to, WITHIN(MOST_REACH)),
    FIELD(cn_BoneDef, pivot, WITHIN(MOST_REACH)),
    FIELD(cn_BoneDef, axis, OPTIONAL_DIRECTION),
    FIELD(cn_BoneDef, rotation, ROTATION),
    FIELD(cn_BoneDef, radius, RANGE(CN_MIN_SIZE, CN_MAX_SIZE)),
    FIELD(cn_BoneDef, mass, OPTIONAL(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_BoneDef, swing, RANGE(0, PI)),
    FIELD(cn_BoneDef, min, WITHIN(PI)),
    FIELD(cn_BoneDef, max, WITHIN(PI)),
    FIELD(cn_BoneDef, parent, RANGE(CN_NO_INDEX, CN_MAX_BONES - 1)),
    FIELD(cn_BoneDef, hinge, FLAG),
    FIELD(cn_BoneDef, unused, MUST_BE_ZERO),
};
const Schema BONE_DEF_SCHEMA = {ROWS(BONE_DEF_FIELDS), GROWING(cn_BoneDef)};

static const Field RAGDOLL_DEF_FIELDS[] = {
    FIELD(cn_RagdollDef, position, POSITION),
    FIELD(cn_RagdollDef, rotation, ROTATION),
    FIELD(cn_RagdollDef, velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_RagdollDef, angular_velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_RagdollDef, height, RANGE(LEAST_HEIGHT, MOST_REACH), .initial = 1.8F, .length_power = 1),
    FIELD(cn_RagdollDef, mass, OPTIONAL(CN_MIN_MASS, CN_MAX_MASS)),
    FIELD(cn_RagdollDef, friction, RANGE(0, CN_MAX_RATE), .initial = 0.6),
    FIELD(cn_RagdollDef, joint_friction, RANGE(0, CN_MAX_RATE), .initial = 0.05),
    FIELD(cn_RagdollDef, strength, RANGE(0, CN_MAX_STRENGTH)),
    FIELD(cn_RagdollDef, layer, RANGE(0, CN_LAYER_COUNT - 1)),
    FIELD(cn_RagdollDef, events, FLAG),
    FIELD(cn_RagdollDef, bone_count, RANGE(0, CN_MAX_BONES)),
    FIELD(cn_RagdollDef, has_pose, FLAG),
    FIELD(cn_RagdollDef, unused, MUST_BE_ZERO),
};
const Schema RAGDOLL_DEF_SCHEMA = {ROWS(RAGDOLL_DEF_FIELDS), GROWING(cn_RagdollDef)};

static const Field RAGDOLL_STRENGTH_FIELDS[] = {
    FIELD(cn_RagdollStrength, joints, RANGE(0, CN_MAX_STRENGTH)),
    FIELD(cn_RagdollStrength, upright, RANGE(0, CN_MAX_STRENGTH)),
    FIELD(cn_RagdollStrength, follow, RANGE(0, CN_MAX_STRENGTH)),
};
const Schema RAGDOLL_STRENGTH_SCHEMA = {ROWS(RAGDOLL_STRENGTH_FIELDS), FIXED(cn_RagdollStrength)};

static const Field BONE_FIELDS[] = {
    FIELD(cn_Bone, def, NESTED(BONE_DEF_SCHEMA)),
};
const Schema BONE_SCHEMA = {ROWS(BONE_FIELDS), GROWING(cn_Bone)};

static const Field RAGDOLL_FIELDS[] = {
    FIELD(cn_Ragdoll, height, OPTIONAL(LEAST_HEIGHT, MOST_REACH)),
    FIELD(cn_Ragdoll, joint_friction, OPTIONAL(0, CN_MAX_RATE), .initial = -1),
};
const Schema RAGDOLL_SCHEMA = {ROWS(RAGDOLL_FIELDS), GROWING(cn_Ragdoll)};
