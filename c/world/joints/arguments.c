#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/arguments.h"

#include "world/bodies/arguments.h"
#include "world/bodies/differences.h"
#include "world/deformables/arguments.h"
#include "world/joints/plans.h"

// The sine of the least angle between a wheel's axle and its suspension. Axes that are nearer parallel define no frame.
// Test: api/constraint-refusals "the options that place a constraint are checked".
#define LEAST_AXLE_SINE 1e-3F

static bool spring_suits(const char* field, const cn_Spring* spring, cn_SpringMode last_mode) {
    bool slow_enough = spring->mode == CN_SPRING_FORCE || max_f(spring->stiffness, spring->damping) <= CN_MAX_RATE;
    return (spring->mode <= last_mode && slow_enough) ||
           arg_inside(arg_in_range("mode", spring->mode, CN_SPRING_NONE, last_mode) &&
                          arg_in_range("stiffness", spring->stiffness, 0, CN_MAX_RATE) &&
                          arg_in_range("damping", spring->damping, 0, CN_MAX_RATE),
                      field, NONE);
}

cn_Result joint_find_bodies(const World* world, cn_BodyId a, cn_BodyId b, int32_t slots[2]) {
    slots[0] = id_map_find(&world->bodies.ids, a);
    slots[1] = id_map_find(&world->bodies.ids, b);
    if (slots[0] == NONE || (slots[1] == NONE && b != 0)) return CN_UNKNOWN_BODY;
    if (!body_takes_fixtures(world, slots[0], "a") || !body_takes_fixtures(world, slots[1], "b"))
        return CN_INVALID_ARGUMENT;
    return arg_holds(a != b, "a", "and b must be different bodies") ? CN_OK : CN_INVALID_ARGUMENT;
}

bool joint_axis_check(uint32_t kind, uint32_t axis) {
    return arg_holds(axis < CN_AXIS_COUNT && (joint_kind_axes(kind) >> axis & 1), "axis",
                     "is not one that this kind of joint can set");
}

NOT_INLINED bool axis_def_is_valid(uint32_t kind, const cn_AxisDef* def) {
    cn_AxisDef copy;
    COPY_STRUCT(&copy, def);
    return joint_axis_check(kind, def->axis) && axis_def_follows_table(&copy) &&
           arg_holds(def->min <= def->max, "min", "must be at most max") &&
           arg_holds(def->max >= 0 || !(MEASURES_UNSIGNED >> def->axis & 1), "max",
                     "must be at least 0, as this axis is never negative") &&
           spring_suits("limit_spring", &def->limit_spring, CN_SPRING_ACCELERATION) &&
           spring_suits("spring", &def->spring, CN_SPRING_ACCELERATION) &&
           spring_suits("motor", &def->motor, CN_SPRING_RIGID);
}

NOT_INLINED bool joint_options_check(cn_JointOptions* options) {
    return joint_options_follow_table(options) &&
           spring_suits("linear.spring", &options->linear.spring, CN_SPRING_RIGID) &&
           spring_suits("angular.spring", &options->angular.spring, CN_SPRING_RIGID);
}

// A field that the kind ignores may hold anything.
static bool frames_check(cn_JointDef* def) {
    if (def->kind == CN_JOINT_SIX_DOF)
        return arg_position("point_b", &def->point_b) && arg_rotation("rotation_a", &def->rotation_a) &&
               arg_rotation("rotation_b", &def->rotation_b);
    if (!arg_direction("axis", &def->axis)) return false;
    if (def->kind == CN_JOINT_DISTANCE)
        return arg_position("point_b", &def->point_b) &&
               arg_holds(vec3_length(position_sub(def->point_a, def->point_b)) <= CN_MAX_SIZE, "point_a",
                         "and point_b must lie within 1e9 of each other");
    return def->kind != CN_JOINT_WHEEL ||
           (arg_direction("suspension_axis", &def->suspension_axis) &&
            arg_holds(vec3_length(vec3_cross(def->axis, def->suspension_axis)) >= LEAST_AXLE_SINE, "suspension_axis",
                      "and the axle must not be parallel"));
}

bool joint_def_check(cn_JointDef* def) {
    if (!arg_position("point_a", &def->point_a) || !frames_check(def) ||
        !arg_in_range("axis_count", def->axis_count, 0, CN_MAX_RESERVE))
        return false;
    for (uint32_t i = 0; i < def->axis_count; i++) {
        if (!arg_inside(axis_def_is_valid(def->kind, &def->axes[i]), "axes", (int32_t)i)) return false;
    }
    return arg_inside(joint_options_check(&def->options), "options", NONE);
}

bool axis_defs_differ(const cn_AxisDef* a, const cn_AxisDef* b) {
    return STRUCTS_DIFFER(a, b);
}

bool joint_options_differ(const cn_JointOptions* a, const cn_JointOptions* b) {
    return STRUCTS_DIFFER(a, b);
}
