#define CN_OPTIMIZE_FOR_SIZE

#include "solver/impacts/joint_rows.h"

#include "world/joints/frames.h"
#include "world/joints/plans.h"
#include "world/joints/transmissions.h"

// In radians, or as a share of the first body's radius. A joint this near to a limit counts as at it. Otherwise an
// impact would ignore a limit that the joint rests just short of. With much more, it would meet a limit that is still
// far off.
// Test: physics/joint-give "a ball rebounds from a door at its stop".
#define LIMIT_TOLERANCE 0.005F

// Makes a row keep its present speed, with an impulse of at most `bound`.
static void make_rigid(ImpactRow* row, float bound) {
    row->bias = -whole_row_speed(row);
    row->low = -bound;
    row->high = bound;
}

typedef struct StruckJoint {
    Impact* impact;
    int32_t index;
    Path* const* paths;
    Vec3 arms[2];
} StruckJoint;

// `direction` is the measure's own, unless it is that of a gear or a pulley.
static ImpactRow* add_row(const StruckJoint* joint, int32_t measure, Vec3 direction, float sign) {
    const World* world = joint->impact->paths->world;
    if (!joint_axis_has_rows(world, joint->index, measure)) {
        return impact_add_row(joint->impact, joint->paths, vec3_scale(direction, sign),
                              measure_is_linear(measure) ? joint->arms : NULL);
    }
    int32_t slots[MOST_TRANSMITTED];
    TransmittedAxis axis;
    int32_t count = transmission_measure_now(world, joint->index, measure, slots, &axis);
    return impact_add_geared_row(joint->impact, joint->paths, count, axis.linear, axis.angular, sign);
}

static void add_axis(const StruckJoint* joint, int32_t axis) {
    const World* world = joint->impact->paths->world;
    cn_AxisDef def = joint_axis_def(world, joint->index, axis);
    uint32_t elements = axis_elements(&def);
    bool held = (elements >> ELEMENT_MOTOR & 1) && def.motor.mode == CN_SPRING_RIGID;
    if (!held && !(elements >> ELEMENT_HARD_LIMIT & 1)) return;
    AxisReading reading = joint_read_axis(world, joint->index, axis);
    if (held)
        make_rigid(add_row(joint, axis, reading.direction, 1), def.max_force > 0 ? def.max_force * world->dt : FLT_MAX);
    if (!(elements >> ELEMENT_HARD_LIMIT & 1)) return;
    float radius = world->bodies.fits.data[world->joints.records.data[joint->index].bodies[0]].outer_radius;
    float tolerance = LIMIT_TOLERANCE * (measure_is_linear(axis) ? radius : 1);
    bool at_min = reading.value < def.min + tolerance && !((MEASURES_UNSIGNED >> axis & 1) && def.min <= 0);
    if (!at_min && !(reading.value > def.max - tolerance)) return;
    ImpactRow* row = add_row(joint, axis, reading.direction, at_min ? 1 : -1);
    row->bias = max_f(0, -whole_row_speed(row));
}

void impact_add_joint_rows(Impact* impact, int32_t index, Path* const* paths) {
    const World* world = impact->paths->world;
    const Joint* joint = &world->joints.records.data[index];
    StruckJoint struck = {.impact = impact, .index = index, .paths = paths};
    for (int32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] == NONE) continue;
        struck.arms[side] = position_sub(joint_point(world, index, plan_acts_at_both_frames(joint->plan) ? side : 0),
                                         world->bodies.placements.data[joint->bodies[side]].center);
    }
    for (int32_t axis = 0; (joint->plan.locks & MEASURES_WHOLE_POINT) && axis < 3; axis++)
        make_rigid(impact_add_row(impact, paths, vec3(axis == 0, axis == 1, axis == 2), struck.arms), FLT_MAX);
    JointPose pose;
    joint_read_pose(world, index, &pose);
    for (uint32_t locks = joint->plan.locks & ~MEASURES_WHOLE_POINT; locks != 0; locks &= locks - 1) {
        Measure measure;
        joint_measure(&pose, __builtin_ctz(locks), &measure);
        make_rigid(add_row(&struck, __builtin_ctz(locks), wide3_lane(&measure.direction, 0), 1), FLT_MAX);
    }
    for (uint32_t axes = joint->plan.axes; axes != 0; axes &= axes - 1) add_axis(&struck, __builtin_ctz(axes));
}
