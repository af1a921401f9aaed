#include "schema/tables.h"
#include "schema/unrolled.h"

// What depends on a mode or a kind is checked in world/joints/arguments.c.
static const Field SPRING_FIELDS[] = {
    FIELD(cn_Spring, mode, RANGE(CN_SPRING_NONE, CN_SPRING_RIGID)),
    FIELD(cn_Spring, stiffness, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_Spring, damping, RANGE(0, CN_MAX_LOAD)),
};
const Schema SPRING_SCHEMA = {ROWS(SPRING_FIELDS), FIXED(cn_Spring)};

static const Field AXIS_DEF_FIELDS[] = {
    FIELD(cn_AxisDef, axis, RANGE(0, CN_AXIS_COUNT - 1)),
    FIELD(cn_AxisDef, min, RANGE_OR_DEFAULT(-CN_MAX_SIZE, CN_MAX_SIZE), .initial = -INFINITY),
    FIELD(cn_AxisDef, max, RANGE_OR_DEFAULT(-CN_MAX_SIZE, CN_MAX_SIZE), .initial = INFINITY),
    FIELD(cn_AxisDef, limit_spring, NESTED(SPRING_SCHEMA)),
    FIELD(cn_AxisDef, friction, RANGE(0, CN_MAX_LOAD)),
    FIELD(cn_AxisDef, spring, NESTED(SPRING_SCHEMA)),
    FIELD(cn_AxisDef, rest, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_AxisDef, motor, NESTED(SPRING_SCHEMA)),
    FIELD(cn_AxisDef, target, WITHIN(CN_MAX_SIZE)),
    FIELD(cn_AxisDef, target_speed, WITHIN(CN_MAX_RATE)),
    FIELD(cn_AxisDef, max_force, BOUND),
};
const Schema AXIS_DEF_SCHEMA = {ROWS(AXIS_DEF_FIELDS), GROWING(cn_AxisDef), ADDITIONS_AFTER(cn_AxisDef, max_force)};

static const Field PULL_FIELDS[] = {
    FIELD(cn_Pull, spring, NESTED(SPRING_SCHEMA)),
    FIELD(cn_Pull, velocity, WITHIN(CN_MAX_RATE)),
    FIELD(cn_Pull, max_force, BOUND),
    FIELD(cn_Pull, friction, RANGE(0, CN_MAX_LOAD)),
};
const Schema PULL_SCHEMA = {ROWS(PULL_FIELDS), FIXED(cn_Pull)};

static const Field JOINT_OPTIONS_FIELDS[] = {
    FIELD(cn_JointOptions, target_position, POSITION),
    FIELD(cn_JointOptions, target_rotation, ROTATION),
    FIELD(cn_JointOptions, linear, NESTED(PULL_SCHEMA)),
    FIELD(cn_JointOptions, angular, NESTED(PULL_SCHEMA)),
    FIELD(cn_JointOptions, break_force, BOUND),
    FIELD(cn_JointOptions, break_torque, BOUND),
    FIELD(cn_JointOptions, enabled, FLAG, .initial = true),
    FIELD(cn_JointOptions, collide, FLAG),
    FIELD(cn_JointOptions, upright, FLAG),
    FIELD(cn_JointOptions, padding, PADDING),
};
const Schema JOINT_OPTIONS_SCHEMA = {ROWS(JOINT_OPTIONS_FIELDS), GROWING(cn_JointOptions),
                                     ADDITIONS_AFTER(cn_JointOptions, padding)};

// Which of its other members count depends on its kind.
static const Field JOINT_DEF_FIELDS[] = {
    FIELD(cn_JointDef, options, NESTED(JOINT_OPTIONS_SCHEMA)),
};
const Schema JOINT_DEF_SCHEMA = {ROWS(JOINT_DEF_FIELDS), FIXED(cn_JointDef)};

static bool spring_is_good(cn_Spring* spring) {
    return unrolled_check(&SPRING_SCHEMA, spring);
}

static bool pull_is_good(cn_Pull* pull) {
    return spring_is_good(&pull->spring) && unrolled_check(&PULL_SCHEMA, pull);
}

bool axis_def_follows_table(cn_AxisDef* def) {
    return (spring_is_good(&def->limit_spring) && spring_is_good(&def->spring) && spring_is_good(&def->motor) &&
            unrolled_check(&AXIS_DEF_SCHEMA, def)) ||
           schema_check(&AXIS_DEF_SCHEMA, def);
}

NOT_INLINED bool joint_options_follow_table(cn_JointOptions* options) {
    return (pull_is_good(&options->linear) && pull_is_good(&options->angular) &&
            unrolled_check(&JOINT_OPTIONS_SCHEMA, options)) ||
           schema_check(&JOINT_OPTIONS_SCHEMA, options);
}

uint64_t axis_def_hash_additions(uint64_t hash, float unit, const cn_AxisDef* def) {
    return unrolled_hash_additions(hash, &AXIS_DEF_SCHEMA, unit, def);
}

uint64_t joint_options_hash_additions(uint64_t hash, float unit, const cn_JointOptions* options) {
    return unrolled_hash_additions(hash, &JOINT_OPTIONS_SCHEMA, unit, options);
}
