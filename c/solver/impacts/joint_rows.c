#define CN_OPTIMIZE_FOR_SIZE

#include "solver/impacts/joint_rows.h"

#include "world/joints/frames.h"
#include "world/joints/plans.h"

// In radians, or as a share of the first body's radius. A joint this near to a limit counts as at it. Otherwise an
// impact would ignore a limit that the joint rests just short of. With much more, it would meet a limit that is still
// far off.
// Test: physics/joint-give "a ball rebounds from a door at its stop".
#define LIMIT_TOLERANCE 0.005F

// Adds a row that keeps its present speed, with an impulse of at most `bound`.
static void add_rigid_row(Impact* impact, Path* const paths[2], Vec3 direction, const Vec3* arms, float bound) {
    ImpactRow* row = impact_add_row(impact, paths, direction, arms);
    row->bias = -row_speed(row);
    row->low = -bound;
    row->high = bound;
}

static void add_axis(Impact* impact, int32_t index, Path* const paths[2], const Vec3* arms, const cn_AxisDef* def) {
    const World* world = impact->paths->world;
    uint32_t elements = axis_elements(def);
    bool held = (elements >> ELEMENT_MOTOR & 1) && def->motor.mode == CN_SPRING_RIGID;
    if (!held && !(elements >> ELEMENT_HARD_LIMIT & 1)) return;
    AxisReading reading = joint_read_axis(world, index, (int32_t)def->axis);
    bool linear = measure_is_linear((int32_t)def->axis);
    if (!linear) arms = NULL;
    if (held)
        add_rigid_row(impact, paths, reading.direction, arms,
                      def->max_force > 0 ? def->max_force * world->dt : FLT_MAX);
    if (!(elements >> ELEMENT_HARD_LIMIT & 1)) return;
    float tolerance = LIMIT_TOLERANCE *
                      (linear ? world->bodies.fits.data[world->joints.records.data[index].bodies[0]].outer_radius : 1);
    bool at_min = reading.value < def->min + tolerance && !((MEASURES_UNSIGNED >> def->axis & 1) && def->min <= 0);
    if (!at_min && !(reading.value > def->max - tolerance)) return;
    ImpactRow* row = impact_add_row(impact, paths, at_min ? reading.direction : vec3_neg(reading.direction), arms);
    row->bias = max_f(0, -row_speed(row));
}

void impact_add_joint_rows(Impact* impact, int32_t index, Path* const paths[2]) {
    const World* world = impact->paths->world;
    const Joint* joint = &world->joints.records.data[index];
    // A row here acts equally on two bodies, so gears and pulleys pass a blow on only afterwards, in their mechanism.
    if (joint_axis_has_rows(world, index, CN_AXIS_X)) return;
    Vec3 arms[2] = {0};
    for (int32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] == NONE) continue;
        arms[side] = position_sub(joint_point(world, index, plan_acts_at_both_frames(joint->plan) ? side : 0),
                                  world->bodies.placements.data[joint->bodies[side]].center);
    }
    for (int32_t axis = 0; (joint->plan.locks & MEASURES_WHOLE_POINT) && axis < 3; axis++)
        add_rigid_row(impact, paths, vec3(axis == 0, axis == 1, axis == 2), arms, FLT_MAX);
    JointPose pose;
    joint_read_pose(world, index, &pose);
    for (uint32_t locks = joint->plan.locks & ~MEASURES_WHOLE_POINT; locks != 0; locks &= locks - 1) {
        Measure measure;
        joint_measure(&pose, __builtin_ctz(locks), &measure);
        add_rigid_row(impact, paths, wide3_lane(&measure.direction, 0),
                      measure_is_linear(__builtin_ctz(locks)) ? arms : NULL, FLT_MAX);
    }
    for (uint32_t axes = joint->plan.axes; axes != 0; axes &= axes - 1) {
        cn_AxisDef def = joint_axis_def(world, index, __builtin_ctz(axes));
        add_axis(impact, index, paths, arms, &def);
    }
}
