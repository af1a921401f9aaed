#define CN_OPTIMIZE_FOR_SPEED

#include "solver/mechanisms/cones.h"

#include "math/trig.h"

// A cosine, of about 45°. The row keeps the limit's present normal, which keeps energy as in SHAKE, unless the axis
// would meet the limit further round the cone than this. Always taking the new normal would brake a body that circles
// on the limit, and never taking it would let a narrow cone be crossed.
// Test: physics/linkages "a bob that circles" and "a boom of".
#define SAME_SIDE_COSINE 0.7

// In radians. An axis that would pass its limit by less is left to the next sub-step, which saves another guess. With
// much more, a chain of narrow cones would pass its limits and gain energy.
// Test: physics/linkages "a boom of".
#define TOLERANCE 0.005

typedef struct ConeAim {
    Vec3d direction;
    double bias;
} ConeAim;

static Vec3d frame_axis(const SolverBodies* bodies, const MechanismJoint* joint, int32_t side, int32_t measure) {
    const JointElements* elements = joint->bundle->elements;
    WideQuat frame = wide_quat_mul(side_rotation(bodies, side == 0 ? &joint->bundle->a : &joint->bundle->b),
                                   side == 0 ? elements->frame_a : elements->frame_b);
    Vec3 local = {measure == CN_AXIS_CONE_X, measure == CN_AXIS_CONE_Y, measure == CN_AXIS_CONE_Z};
    Wide3 axis = wide_quat_rotate(frame, wide3(local));
    return vec3_widen(wide3_lane(&axis, joint->lane));
}

// Most joints are far from their limits, so this waits until one is near.
static void find_axes(const MechanismJoint* joint, BoundedRow* row) {
    ConeLimit* cone = &row->cone;
    cone->axis_a = frame_axis(cone->bodies, joint, 0, row->axis->measure);
    cone->axis_b = frame_axis(cone->bodies, joint, 1, row->axis->measure);
    cone->angle =
        trig_atan2(vec3d_length(vec3d_cross(cone->axis_b, cone->axis_a)), vec3d_dot(cone->axis_b, cone->axis_a));
}

// With the turn φ, the angle θ becomes θ'. A row along d misses θ' - θ - d · φ of that, which its bias makes up.
static ConeAim aim_for(const MechanismJoint* joint, BoundedRow* row, Vec3d spin) {
    const ConeLimit* cone = &row->cone;
    double h = cone->bodies->h;
    Vec3d normal = vec3_widen(wide3_lane(&row->axis->direction, joint->lane));
    Vec3d turn = vec3d_scale(spin, h);
    double room = row->limit - (double)row->axis->value[joint->lane];
    if (room >= 0 && vec3d_length_squared(turn) <= room * room)
        return (ConeAim){vec3d_scale(normal, -1), cone->straight_bias};
    if (cone->angle < 0) find_axes(joint, row);
    Vec3d axis = vec3d_add(cone->axis_a, vec3d_add(vec3d_cross(turn, cone->axis_a), arm_bend(turn, cone->axis_a)));
    Vec3d across = vec3d_cross(cone->axis_b, axis);
    double sine = vec3d_length(across);
    if (vec3d_dot(across, normal) < SAME_SIDE_COSINE * sine) normal = vec3d_scale(across, 1 / sine);
    double missed = trig_atan2(sine, vec3d_dot(cone->axis_b, axis)) - cone->angle - vec3d_dot(normal, turn);
    return (ConeAim){vec3d_scale(normal, -1), cone->straight_bias + missed / h};
}

void cone_aim(const SolverBodies* bodies, const MechanismJoint* joint, BoundedRow* row) {
    row->cone.bodies = bodies;
    row->cone.straight_bias = row->bias;
    row->cone.angle = -1;
    ConeAim aim = aim_for(joint, row, joint->last.parts[ANGULAR]);
    row->direction = aim.direction;
    row->bias = aim.bias;
    if (vec3d_dot(aim.direction, joint->last.parts[ANGULAR]) < min_d(0, aim.bias)) row->state = ROW_HOLDS;
}

double cone_correct(const MechanismJoint* joint, BoundedRow* row) {
    ConeAim aim = aim_for(joint, row, joint->speed.parts[ANGULAR]);
    double shortfall = aim.bias - vec3d_dot(aim.direction, joint->speed.parts[ANGULAR]);
    double known = max_d(0, row->bias - vec3d_dot(row->direction, joint->speed.parts[ANGULAR]));
    if (!((shortfall - known) * row->cone.bodies->h > TOLERANCE)) return 0;
    row->direction = aim.direction;
    row->bias = aim.bias;
    row->state = ROW_HOLDS;
    return shortfall;
}
