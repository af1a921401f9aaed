#include "world/joints/arguments.h"

#include "world/arguments.h"
#include "world/differences.h"
#include "world/joints/plans.h"

// The sine of the least angle between a wheel's two axes.
#define LEAST_AXLE_SINE 1e-3F

static bool is_load(float x) {
    return in_range(x, 0, CN_MAX_LOAD);
}

static bool spring_is_valid(const cn_Spring* spring, cn_SpringMode last_mode) {
    float most = spring->mode == CN_SPRING_FORCE ? CN_MAX_LOAD : CN_MAX_RATE;
    return spring->mode <= last_mode && in_range(spring->stiffness, 0, most) && in_range(spring->damping, 0, most);
}

static bool pull_is_valid(const cn_Pull* pull) {
    return spring_is_valid(&pull->spring, CN_SPRING_RIGID) && vec3_within(pull->velocity, CN_MAX_RATE) &&
           is_load(pull->max_force) && is_load(pull->friction);
}

bool joint_kind_has_axis(uint32_t kind, uint32_t axis) {
    return axis < CN_AXIS_COUNT && (joint_kind_axes(kind) >> axis & 1);
}

bool axis_def_is_valid(uint32_t kind, const cn_AxisDef* def) {
    return joint_kind_has_axis(kind, def->axis) && def->min <= def->max &&
           (def->min == -INFINITY || fabsf(def->min) <= CN_MAX_SIZE) &&
           (def->max == INFINITY || fabsf(def->max) <= CN_MAX_SIZE) &&
           (def->max >= 0 || !(MEASURES_UNSIGNED >> def->axis & 1)) &&
           spring_is_valid(&def->limit_spring, CN_SPRING_ACCELERATION) && is_load(def->friction) &&
           spring_is_valid(&def->spring, CN_SPRING_ACCELERATION) && fabsf(def->rest) <= CN_MAX_SIZE &&
           spring_is_valid(&def->motor, CN_SPRING_RIGID) && fabsf(def->target) <= CN_MAX_SIZE &&
           fabsf(def->target_speed) <= CN_MAX_RATE && is_load(def->max_force);
}

bool joint_options_check(cn_JointOptions* options) {
    return position_is_valid(&options->target_position) && quat_normalize(&options->target_rotation) &&
           pull_is_valid(&options->linear) && pull_is_valid(&options->angular) && is_load(options->break_force) &&
           is_load(options->break_torque);
}

// A field that the kind ignores may hold anything.
static bool frames_check(cn_JointDef* def) {
    if (def->kind == CN_JOINT_SIX_DOF)
        return position_is_valid(&def->point_b) && quat_normalize(&def->rotation_a) && quat_normalize(&def->rotation_b);
    if (!direction_check(&def->axis) || vec3_is_zero(def->axis)) return false;
    if (def->kind == CN_JOINT_DISTANCE)
        return position_is_valid(&def->point_b) && vec3_length(position_sub(def->point_a, def->point_b)) <= CN_MAX_SIZE;
    return def->kind != CN_JOINT_WHEEL || (direction_check(&def->suspension_axis) &&
                                           vec3_length(vec3_cross(def->axis, def->suspension_axis)) >= LEAST_AXLE_SINE);
}

bool joint_def_check(cn_JointDef* def) {
    for (uint32_t i = 0; i < def->axis_count; i++) {
        if (!axis_def_is_valid(def->kind, &def->axes[i])) return false;
    }
    return position_is_valid(&def->point_a) && frames_check(def) && joint_options_check(&def->options);
}

bool axis_defs_differ(const cn_AxisDef* a, const cn_AxisDef* b) {
    return SPAN_DIFFERS(cn_AxisDef, a, b, axis, max_force);
}

bool joint_options_differ(const cn_JointOptions* a, const cn_JointOptions* b) {
    return SPAN_DIFFERS(cn_JointOptions, a, b, target_position, upright);
}
