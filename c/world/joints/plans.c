#define CN_OPTIMIZE_FOR_SIZE

#include "world/joints/plans.h"

#include "schema/tables.h"
#include "world/joints/measures.h"
#include "world/joints/transmissions.h"

#define BIT(index) (1U << (index))

typedef struct JointKind {
    uint32_t locks, axes;
    uint32_t pulls;
} JointKind;

#define PULLS_LINEAR (BIT(PULL_LINEAR_FRICTION) | BIT(PULL_LINEAR_SPRING))
#define PULLS_ANGULAR (BIT(PULL_ANGULAR_FRICTION) | BIT(PULL_ANGULAR_SPRING))

static const JointKind KINDS[CN_JOINT_KIND_COUNT] = {
    [CN_JOINT_HINGE] = {MEASURES_POINT | BIT(CN_AXIS_ANGLE_Y) | BIT(CN_AXIS_ANGLE_Z), BIT(CN_AXIS_ANGLE_X), 0},
    [CN_JOINT_SLIDER] = {BIT(CN_AXIS_Y) | BIT(CN_AXIS_Z) | MEASURES_TWIST, BIT(CN_AXIS_X), 0},
    [CN_JOINT_FIXED] = {MEASURES_POINT | MEASURES_TWIST, 0, PULLS_LINEAR | PULLS_ANGULAR},
    [CN_JOINT_BALL] = {MEASURES_POINT, BIT(CN_AXIS_CONE_X) | BIT(CN_AXIS_ANGLE_X), PULLS_ANGULAR},
    [CN_JOINT_DISTANCE] = {0, BIT(CN_AXIS_DISTANCE), 0},
    [CN_JOINT_WHEEL] = {BIT(CN_AXIS_X) | BIT(CN_AXIS_Z) | BIT(MEASURE_CAMBER),
                        BIT(CN_AXIS_Y) | BIT(CN_AXIS_STEER) | BIT(CN_AXIS_SPIN), 0},
    [CN_JOINT_SIX_DOF] = {0, BIT(CN_AXIS_STEER) - 1, 0},
    [CN_JOINT_DRIVE] = {0, 0, PULLS_LINEAR | PULLS_ANGULAR},
    [CN_JOINT_GEAR] = {0, BIT(CN_AXIS_X), 0},
    [CN_JOINT_PULLEY] = {0, BIT(CN_AXIS_DISTANCE) | BIT(CN_AXIS_X) | BIT(CN_AXIS_Y), 0},
    [CN_JOINT_PATH] = {BIT(CN_AXIS_Y) | BIT(CN_AXIS_Z), BIT(CN_AXIS_X) | BIT(CN_AXIS_ANGLE), 0},
};

uint32_t joint_kind_axes(uint32_t kind) {
    return KINDS[kind].axes;
}

cn_AxisDef joint_axis_def(const World* world, int32_t index, int32_t axis) {
    int32_t found = joint_find_axis(world, index, axis);
    if (found != NONE) return world->joints.axes.data[found].def;
    cn_AxisDef def;
    schema_defaults(&AXIS_DEF_SCHEMA, world->settings.length_unit, &def);
    def.axis = (uint32_t)axis;
    return def;
}

static bool is_locked(const cn_AxisDef* def) {
    bool held_at_zero = (MEASURES_UNSIGNED >> def->axis & 1) && def->max == 0;
    return def->limit_spring.mode == CN_SPRING_NONE && (def->min == def->max || held_at_zero);
}

uint32_t axis_elements(const cn_AxisDef* def) {
    if (is_locked(def)) return 0;
    uint32_t limit = def->limit_spring.mode == CN_SPRING_NONE ? BIT(ELEMENT_HARD_LIMIT) : BIT(ELEMENT_SOFT_LIMIT);
    return (def->friction > 0 ? BIT(ELEMENT_FRICTION) : 0) |
           (def->spring.mode != CN_SPRING_NONE ? BIT(ELEMENT_SPRING) : 0) |
           (def->motor.mode != CN_SPRING_NONE ? BIT(ELEMENT_MOTOR) : 0) |
           (isfinite(def->min) || isfinite(def->max) ? limit : 0);
}

// A length or a cone has no direction at zero, so it is held there by the signed axes that it is made of.
static uint32_t locks_at_zero(uint32_t axis) {
    if (axis == CN_AXIS_DISTANCE) return MEASURES_POINT;
    if (axis == CN_AXIS_ANGLE) return MEASURES_TWIST;
    if (!(MEASURES_UNSIGNED >> axis & 1)) return BIT(axis);
    return axis <= CN_AXIS_RADIUS_Z ? MEASURES_POINT ^ BIT(CN_AXIS_X + axis - CN_AXIS_RADIUS_X)
                                    : MEASURES_TWIST ^ BIT(CN_AXIS_ANGLE_X + axis - CN_AXIS_CONE_X);
}

static uint32_t pull_elements(const cn_Pull* pull) {
    return (pull->friction > 0 ? BIT(PULL_LINEAR_FRICTION) : 0) |
           (pull->spring.mode != CN_SPRING_NONE ? BIT(PULL_LINEAR_SPRING) : 0);
}

JointNeeds joint_needs(const World* world, int32_t index) {
    const JointSetup* setup = &world->joints.setups.data[index];
    const cn_JointOptions* options = &setup->options;
    uint32_t pulls = KINDS[setup->kind].pulls &
                     (pull_elements(&options->linear) | pull_elements(&options->angular) << PULL_ANGULAR_FRICTION);
    bool driven = ((pulls & BIT(PULL_LINEAR_SPRING)) && !vec3_is_zero(options->linear.velocity)) ||
                  ((pulls & BIT(PULL_ANGULAR_SPRING)) && !vec3_is_zero(options->angular.velocity));
    uint32_t at_zero = KINDS[setup->kind].locks;
    if (pulls & BIT(PULL_LINEAR_SPRING)) at_zero &= ~MEASURES_POINT;
    if (pulls & BIT(PULL_ANGULAR_SPRING)) at_zero &= ~MEASURES_TWIST;

    uint32_t elsewhere = 0;
    uint32_t axes = 0;
    uint32_t rows = 0;
    for (int32_t i = setup->first_axis; i != NONE; i = world->joints.axes.data[i].next) {
        const cn_AxisDef* def = &world->joints.axes.data[i].def;
        uint32_t elements = axis_elements(def);
        // Zero is a value like any other on a transmission's main axis.
        bool is_zero = def->max == 0 && !(kind_transmits(setup->kind) && measure_is_linear((int32_t)def->axis));
        if (is_locked(def) && is_zero) at_zero |= locks_at_zero(def->axis);
        if (is_locked(def) && !is_zero) elsewhere |= BIT(def->axis);
        if (elements != 0) axes |= BIT(def->axis);
        rows += (uint32_t)__builtin_popcount(elements) + (elements >> ELEMENT_HARD_LIMIT);
        driven |= (elements & BIT(ELEMENT_MOTOR)) && def->target_speed != 0;
    }

    // Twist is undefined once another axis has turned by a half turn, so two or three are locked as tilt.
    uint32_t twists = at_zero & MEASURES_TWIST;
    int32_t counted = setup->kind == CN_JOINT_WHEEL ? CN_AXIS_SPIN : setup->kind == CN_JOINT_PATH ? CN_AXIS_X : NONE;
    if (__builtin_popcount(twists) == 2) counted = __builtin_ctz(MEASURES_TWIST ^ twists);
    if (__builtin_popcount(twists) >= 2) at_zero ^= twists | twists << (MEASURE_TILT_X - CN_AXIS_ANGLE_X);
    if (counted != NONE) axes |= BIT(counted);

    bool only_point = at_zero == MEASURES_POINT && (elsewhere | axes | pulls) == 0;
    if ((at_zero & MEASURES_POINT) == MEASURES_POINT) at_zero ^= MEASURES_POINT | MEASURES_WHOLE_POINT;
    JointPlan plan = {at_zero | elsewhere, (uint16_t)axes, (uint8_t)pulls,
                      (uint8_t)(only_point ? GROUP_POINT : setup->kind)};
    return (JointNeeds){plan, counted, rows, driven};
}
