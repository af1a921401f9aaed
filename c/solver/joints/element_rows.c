// Works out the rows of a bundle's elements for the present poses, and eliminates its locks.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/elements.h"
#include "solver/joints/transmitting.h"
#include "world/joints/measures.h"

// The angular block of K does not depend on the arms, and stays as it was prepared.
INLINE void find_inverse_mass(const JointBundle* bundle, InverseMass* k) {
    WideSym3 linear = {0};
    k->coupling = side_add_response(&bundle->a, &linear);
    WideMat3 b = side_add_response(&bundle->b, &linear);
    k->linear = linear;
    k->coupling =
        (WideMat3){wide3_add(k->coupling.x, b.x), wide3_add(k->coupling.y, b.y), wide3_add(k->coupling.z, b.z)};
}

// The rounding error in a row's inverse mass, x · K x, where x is a unit impulse along the row plus the reactions of
// the first `locks` locks. After a small pivot x is large.
NOT_INLINED static F4 rounding_of(const JointBundle* bundle, int32_t locks, const JointRow* row) {
    const JointElements* elements = bundle->elements;
    SpatialVector x = {WIDE3_ZERO, WIDE3_ZERO};
    add_along(&x, row, f4(1));
    for (int32_t i = locks - 1; i >= 0; i--)
        add_along(&x, &elements->locks[i].row, -undoing_share(elements, &elements->locks[i].row, &x));
    if (elements->plan.locks & MEASURES_WHOLE_POINT) x.linear = wide3_sub(x.linear, undoing_at_point(bundle, &x));
    return LEAST_PIVOT_SHARE * (wide_sym3_trace(&elements->k.linear) * wide3_dot(x.linear, x.linear) +
                                wide_sym3_trace(&elements->k.angular) * wide3_dot(x.angular, x.angular));
}

// Returns how far A has turned against B since the last call.
INLINE Wide3 take_turn(const SolverBodies* bodies, const JointBundle* bundle) {
    F4 rows[LANES];
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++)
        rows[lane] = bodies->states[bundle->a.bodies[lane]].turn - bodies->states[bundle->b.bodies[lane]].turn;
    Wide3 before = bundle->elements->counted_turn;
    bundle->elements->counted_turn = wide3_from(f4_transpose(rows[0], rows[1], rows[2], rows[3]));
    return wide3_sub(bundle->elements->counted_turn, before);
}

INLINE void measure_row(const JointPose* pose, JointRow* row) {
    Measure measure;
    joint_measure(pose, row->measure, &measure);
    row->direction = measure.direction;
    row->value = measure.value;
}

// A shaft can make any number of turns between two measures, so its angle is taken near to what `turn` foretells.
INLINE void wrap_row(JointElements* elements, const Wide3* turn, JointRow* row) {
    if (!(MEASURES_PERIODIC >> row->measure & 1)) return;
    Mask counted = elements->counted_axis == row->measure;
    F4 gain = f4_clamp(f4_finite(wide3_dot(row->direction, *turn)), f4(-MOST_COUNTED_TURN), f4(MOST_COUNTED_TURN));
    row->value = f4_angle_near(row->value, f4_select(counted, elements->angle + gain, row->middle));
    elements->angle = f4_select(counted, row->value, elements->angle);
}

INLINE void weigh_row(const JointBundle* bundle, int32_t locks, Mask used, JointRow* row) {
    const JointElements* elements = bundle->elements;
    bool linear = measure_is_linear(row->measure);
    if (linear) {
        row->response = respond_to_impulse(&elements->left, row->direction);
    } else {
        row->response.angular = wide_sym3_mul(&elements->left.angular, row->direction);
        if (!elements->only_turns)
            row->response.linear = wide_mat3_transpose_mul(&elements->left.coupling, row->direction);
    }
    row->inverse_mass = wide3_dot(row->direction, linear ? row->response.linear : row->response.angular);
    F4 least = LEAST_PIVOT_SHARE * wide_sym3_trace(linear ? &elements->k.linear : &elements->k.angular);
    if (mask_bits(elements->restricted) != 0)
        least = f4_select(elements->restricted, rounding_of(bundle, locks, row), least);
    row->mass = f4_keep(used, f4_invert_above(row->inverse_mass, least));
}

INLINE void eliminate(JointElements* elements, const JointRow* row) {
    InverseMass* k = &elements->left;
    F4 scale = -row->mass;
    Wide3 angular = row->response.angular;
    k->angular = wide_sym3_add_outer(k->angular, angular, scale);
    if (elements->only_turns) return;
    Wide3 linear = wide3_scale(row->response.linear, scale);
    k->linear = wide_sym3_add_outer(k->linear, row->response.linear, scale);
    k->coupling = (WideMat3){wide3_add_scaled(k->coupling.x, angular, linear.x),
                             wide3_add_scaled(k->coupling.y, angular, linear.y),
                             wide3_add_scaled(k->coupling.z, angular, linear.z)};
}

INLINE WideSym3 sym3_keep(Mask mask, const WideSym3* m) {
    return (WideSym3){f4_keep(mask, m->xx), f4_keep(mask, m->xy), f4_keep(mask, m->xz),
                      f4_keep(mask, m->yy), f4_keep(mask, m->yz), f4_keep(mask, m->zz)};
}

INLINE void weigh_point(JointBundle* bundle) {
    const WideSym3* k = &bundle->elements->k.linear;
    WideSym3 mass = wide_sym3_invert(k, LEAST_PIVOT_SHARE * wide_sym3_trace(k));
    bundle->mass = sym3_keep(bundle->elements->holds_point, &mass);
}

INLINE Wide3 coupling_row(const WideMat3* c, int32_t i) {
    return i == 0   ? (Wide3){c->x.x, c->y.x, c->z.x}
           : i == 1 ? (Wide3){c->x.y, c->y.y, c->z.y}
                    : (Wide3){c->x.z, c->y.z, c->z.z};
}

// With the point held, nothing is left of the linear block or of the coupling C, and the angular one loses C K⁻¹ Cᵀ.
INLINE void eliminate_point(const JointBundle* bundle) {
    JointElements* elements = bundle->elements;
    const InverseMass* k = &elements->k;
    const WideMat3* c = &k->coupling;
    WideSym3* left = &elements->left.angular;
    Wide3 x = wide_sym3_mul(&bundle->mass, coupling_row(c, 0));
    left->xx = k->angular.xx - wide3_dot(coupling_row(c, 0), x);
    left->xy = k->angular.xy - wide3_dot(coupling_row(c, 1), x);
    left->xz = k->angular.xz - wide3_dot(coupling_row(c, 2), x);
    Wide3 y = wide_sym3_mul(&bundle->mass, coupling_row(c, 1));
    left->yy = k->angular.yy - wide3_dot(coupling_row(c, 1), y);
    left->yz = k->angular.yz - wide3_dot(coupling_row(c, 2), y);
    left->zz = k->angular.zz - wide3_dot(coupling_row(c, 2), wide_sym3_mul(&bundle->mass, coupling_row(c, 2)));
    if (elements->only_turns) return;
    Mask others = ~elements->holds_point;
    elements->left.linear = sym3_keep(others, &k->linear);
    elements->left.coupling = (WideMat3){wide3_keep(others, c->x), wide3_keep(others, c->y), wide3_keep(others, c->z)};
}

INLINE Wide3 x_axis_of(WideQuat q) {
    return wide_mat3_from_quat(q).x;
}

// The rotation from the aim to frame A; when upright, only the part of it that swings x.
static void renew_aim(JointElements* elements, WideQuat frame_a, WideQuat body_b) {
    WideQuat aim = wide_quat_mul(body_b, elements->aim);
    WideQuat error = wide_quat_mul(frame_a, wide_quat_conjugate(aim));
    elements->aim_error =
        wide_quat_to_rotation_vector(wide_quat_swing(error, wide3_keep(elements->upright, x_axis_of(aim))));
    elements->spin_axis = wide3_keep(elements->upright, x_axis_of(frame_a));
}

// Each chain of divisions is followed by work that does not wait for it.
void elements_follow_bodies(const SolverBodies* bodies, JointBundle* bundle, Following following) {
    JointElements* elements = bundle->elements;
    if (elements->transmissions != NULL) transmissions_move_frames(bodies, bundle);
    WideQuat body_a = side_rotation(bodies, &bundle->a);
    Wide3 arm_a = side_turned_arm(&bundle->a, body_a);
    WideQuat body_b = side_rotation(bodies, &bundle->b);
    Wide3 arm_b = side_turned_arm(&bundle->b, body_b);
    bundle->gap = wide3_add(center_offset(bodies, bundle), wide3_sub(arm_a, arm_b));
    joint_move_arms(bodies, bundle, arm_a, wide3_add(arm_b, wide3_keep(~elements->at_both_frames, bundle->gap)),
                    following == FOLLOW_WARM_STARTS);

    bool weighs = following != FOLLOW_MEASURES;
    bool holds_point = elements->plan.locks & MEASURES_WHOLE_POINT;
    if (weighs) find_inverse_mass(bundle, &elements->k);
    if (weighs && holds_point) weigh_point(bundle);

    WideQuat frame_a = wide_quat_staged(wide_quat_mul(body_a, elements->frame_a));
    JointPose pose;
    joint_pose_set(&pose, frame_a, wide_quat_staged(wide_quat_mul(body_b, elements->frame_b)), bundle->gap);
    if (elements->plan.locks & MEASURES_TILT) joint_pose_tilt(&pose, elements->free_axis);
    if (elements->plan.pulls >> PULL_ANGULAR_SPRING || mask_bits(elements->upright) != 0)
        renew_aim(elements, frame_a, body_b);

    WideAxis* const axes_end = elements->axes + elements->axis_count;
    for (WideAxis* axis = elements->axes; axis < axes_end; axis++) measure_row(&pose, &axis->row);
    Wide3 turn = mask_bits(elements->counted_axis != NONE) != 0 ? take_turn(bodies, bundle) : WIDE3_ZERO;
    if (weighs && holds_point) eliminate_point(bundle);
    if (weighs && !holds_point) elements->left = elements->k;
    for (int32_t i = 0; i < elements->lock_count; i++) {
        JointLock* lock = &elements->locks[i];
        measure_row(&pose, &lock->row);
        wrap_row(elements, &turn, &lock->row);
        if (!weighs) continue;
        weigh_row(bundle, i, lock->used, &lock->row);
        eliminate(elements, &lock->row);
    }
    for (WideAxis* axis = elements->axes; axis < axes_end; axis++) {
        wrap_row(elements, &turn, &axis->row);
        if (weighs) weigh_row(bundle, elements->lock_count, i4(-1), &axis->row);
    }
    if (elements->transmissions != NULL) transmissions_measure(bodies, bundle, following);
}
