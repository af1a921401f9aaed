// The passes over a bundle's elements.
//
// A push starts from u₀ = u - K W, as if the joint had done nothing, and finds the whole impulse anew; so none is left
// along a direction that the joint no longer holds. Relaxing only adds to it, which keeps a pendulum's energy. A spring
// is solved for the same error in both. Friction changes only in relaxing: if it fought the speed that closes errors,
// stiff joints would shiver.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/elements.h"
#include "world/joints/measures.h"

#define MAX_LOCKS (MEASURE_CAMBER + 1)

typedef struct Progress {
    SpatialVector motion;  // u
    SpatialVector impulse; // What this pass has applied.
} Progress;

INLINE F4 row_element(const JointRow* row, const SpatialVector* motion) {
    return wide3_dot(row->direction, measure_is_linear(row->measure) ? motion->linear : motion->angular);
}

// sum += v s
INLINE void add_scaled(Wide3* sum, Wide3 v, F4 s) {
    *sum = wide3_add_scaled(*sum, v, s);
}

INLINE void add_response(const JointElements* elements, Progress* progress, const JointRow* row, F4 impulse) {
    add_scaled(&progress->motion.angular, row->response.angular, impulse);
    if (!elements->only_turns) add_scaled(&progress->motion.linear, row->response.linear, impulse);
}

INLINE void push_row(const JointElements* elements, Progress* progress, const JointRow* row, F4 impulse) {
    add_response(elements, progress, row, impulse);
    add_along(&progress->impulse, row, impulse);
}

INLINE F4 closing_speed(const JointSolver* solver, JointBundle* bundle, const JointRow* row, F4 free_speed, F4 error) {
    float usual = measure_is_linear(row->measure) ? solver->closing_speed : CLOSING_SPIN;
    F4 fastest = fastest_closing(error, usual);
    return f4_clamp(sprung_speed(bundle, free_speed, error), -fastest, fastest);
}

// The speed that a limit allows toward it, or asks for away from it. `excess` is negative inside the limit.
INLINE F4 limit_speed(const JointSolver* solver, JointBundle* bundle, const JointRow* row, F4 free_speed, F4 excess,
                      bool pushing) {
    if (pushing && mask_bits(excess < f4(0)) == ALL_LANES) return -excess * solver->inverse_h;
    F4 beyond = pushing ? closing_speed(solver, bundle, row, free_speed, f4_max(f4(0), excess)) : f4(0);
    return f4_select(excess < f4(0), -excess * solver->inverse_h, beyond);
}

INLINE void solve_axis(const JointSolver* solver, JointBundle* bundle, WideAxis* axis, Progress* progress,
                       bool pushing) {
    const JointRow* row = &axis->row;
    F4 start = row_element(row, &progress->motion);
    F4 change = f4(0);
    uint32_t left_out = 1U << ELEMENT_HARD_LIMIT | (uint32_t)pushing << ELEMENT_FRICTION;
    for (uint32_t set = row->elements & ~left_out; set != 0; set &= set - 1) {
        AxisSpring* element = &axis->springs[__builtin_ctz(set)];
        F4* impulse = &axis->impulses[__builtin_ctz(set)];
        F4 residual = start + row->inverse_mass * change + element->bias + element->compliance * *impulse;
        F4 mass = f4_keep(row->mass > f4(0), 1 / (row->inverse_mass + element->compliance));
        F4 next = f4_clamp(*impulse - mass * residual, element->least, element->most);
        change += next - *impulse;
        *impulse = next;
    }
    if (row->elements >> ELEMENT_HARD_LIMIT & 1) {
        F4* impulse = &axis->impulses[ELEMENT_HARD_LIMIT];
        F4 free_speed = start + row->inverse_mass * (change - *impulse);
        F4 highest = limit_speed(solver, bundle, row, free_speed, row->value - axis->max, pushing);
        F4 lowest = -limit_speed(solver, bundle, row, -free_speed, axis->min - row->value, pushing);
        F4 next = f4_max(f4(0), row->mass * (lowest - free_speed)) + f4_min(f4(0), row->mass * (highest - free_speed));
        change += next - *impulse;
        *impulse = next;
    }
    push_row(bundle->elements, progress, row, change);
}

static void push_any_pull(const JointElements* elements, Progress* progress, const WidePull* pull, Wide3 impulse) {
    bool linear = pull_is_linear(pull);
    SpatialVector response =
        linear ? respond_to_impulse(&elements->left, impulse) : respond_to_torque(&elements->left, impulse);
    progress->motion.linear = wide3_add(progress->motion.linear, response.linear);
    progress->motion.angular = wide3_add(progress->motion.angular, response.angular);
    Wide3* sum = linear ? &progress->impulse.linear : &progress->impulse.angular;
    *sum = wide3_add(*sum, impulse);
}

INLINE void push_pull(const JointElements* elements, Progress* progress, const WidePull* pull, Wide3 impulse) {
    if (elements->only_turns) {
        progress->motion.angular = wide3_add(progress->motion.angular, wide_sym3_mul(&elements->left.angular, impulse));
        progress->impulse.angular = wide3_add(progress->impulse.angular, impulse);
    } else {
        push_any_pull(elements, progress, pull, impulse);
    }
}

INLINE Wide3 without(Wide3 v, Wide3 axis) {
    return wide3_add_scaled(v, axis, -wide3_dot(v, axis));
}

// The row of springs.c for three axes at once, where R = own_share K + compliance. Across a spin axis n, the matrix is
// P A P with P = 1 - n nᵀ, plus t n nᵀ to keep it regular: A - n zᵀ - z nᵀ for z = A n - ½ (n · A n + t) n.
static void weigh_pull(const JointElements* elements, WidePull* pull) {
    bool linear = pull_is_linear(pull);
    const WideSym3* k = linear ? &elements->left.linear : &elements->left.angular;
    F4 s = f4_keep(pull->own_share + pull->compliance > f4(0), 1 + pull->own_share);
    F4 r = pull->compliance;
    WideSym3 a = {s * k->xx + r, s * k->xy, s * k->xz, s * k->yy + r, s * k->yz, s * k->zz + r};
    F4 least = LEAST_PIVOT_SHARE * (s * wide_sym3_trace(linear ? &elements->k.linear : &elements->k.angular) + r);
    if (!linear && mask_bits(elements->upright) != 0) {
        Wide3 n = elements->spin_axis;
        Wide3 z = wide_sym3_mul(&a, n);
        z = wide3_add_scaled(z, n, -0.5F * (wide3_dot(n, z) + wide_sym3_trace(&a)));
        a = (WideSym3){a.xx - 2 * n.x * z.x, a.xy - n.x * z.y - n.y * z.x, a.xz - n.x * z.z - n.z * z.x,
                       a.yy - 2 * n.y * z.y, a.yz - n.y * z.z - n.z * z.y, a.zz - 2 * n.z * z.z};
    }
    pull->mass = wide_sym3_invert(&a, least);
}

static void solve_pull(const JointElements* elements, WidePull* pull, Progress* progress) {
    bool linear = pull_is_linear(pull);
    Wide3 residual = wide3_add(linear ? progress->motion.linear : progress->motion.angular, pull->bias);
    residual = wide3_add_scaled(residual,
                                wide_sym3_mul(linear ? &elements->left.linear : &elements->left.angular, pull->impulse),
                                pull->own_share);
    residual = wide3_staged(wide3_add_scaled(residual, pull->impulse, pull->compliance));
    bool upright = !linear && mask_bits(elements->upright) != 0;
    if (upright) residual = without(residual, elements->spin_axis);
    Wide3 next = wide3_sub(pull->impulse, wide_sym3_mul(&pull->mass, residual));
    if (upright) next = without(next, elements->spin_axis);
    // As a share of its bound, the impulse has a square that stays within a float's range whatever the masses.
    Wide3 share = wide3_scale(next, f4_invert_positive(pull->spring.bound));
    next = wide3_keep(pull->spring.bound > f4(0), wide3_scale(next, f4_limit_factor(wide3_dot(share, share), f4(1))));
    push_pull(elements, progress, pull, wide3_sub(next, pull->impulse));
    pull->impulse = next;
}

// The same as closing_speed, for the three axes of a point.
INLINE Wide3 closing_velocity(const JointSolver* solver, JointBundle* bundle, Wide3 free) {
    Wide3 speed = sprung_velocity(bundle, free);
    F4 squared = wide3_dot(speed, speed);
    // Well under the least bound the factor is 1, and all that follows need not wait for its roots.
    if (mask_bits(squared < f4(0.5F * solver->closing_speed * solver->closing_speed)) == ALL_LANES) return speed;
    return wide3_scale(speed,
                       f4_limit_factor(squared, fastest_closing(wide3_length(bundle->gap), solver->closing_speed)));
}

// Returns the impulse that takes u to where the elements want it.
INLINE SpatialVector solve_elements(const JointSolver* solver, JointBundle* bundle, SpatialVector u, bool pushing) {
    JointElements* elements = bundle->elements;
    Progress progress;
    progress.motion = u;
    CLEAR_STRUCT(&progress.impulse);
    bool holds_point = elements->plan.locks & MEASURES_WHOLE_POINT;
    Wide3 point_share = WIDE3_ZERO;
    if (holds_point) {
        Wide3 wanted = pushing ? closing_velocity(solver, bundle, u.linear) : WIDE3_ZERO;
        point_share = wide3_keep(elements->holds_point, wide_sym3_mul(&bundle->mass, wide3_sub(wanted, u.linear)));
        wide3_staged(point_share);
        progress.motion.angular = wide3_add(u.angular, wide_mat3_mul(&elements->k.coupling, point_share));
        if (!elements->only_turns)
            progress.motion.linear = wide3_add(u.linear, wide_sym3_mul(&elements->k.linear, point_share));
    }
    F4 shares[MAX_LOCKS];
    for (int32_t i = 0; i < elements->lock_count; i++) {
        const JointRow* row = &elements->locks[i].row;
        F4 wanted =
            pushing ? closing_speed(solver, bundle, row, row_element(row, &u), row->value - elements->locks[i].target)
                    : f4(0);
        shares[i] = row->mass * (wanted - row_element(row, &progress.motion));
        add_response(elements, &progress, row, shares[i]);
    }

    WidePull* const pulls_end = elements->pulls + elements->pull_count;
    WideAxis* const axes_end = elements->axes + elements->axis_count;
    for (WidePull* pull = elements->pulls; pushing && pull < pulls_end; pull++)
        push_pull(elements, &progress, pull, pull->impulse);
    for (WideAxis* axis = elements->axes; pushing && axis < axes_end; axis++) {
        F4 sum = axis->impulses[0];
        for (int32_t element = 1; element < AXIS_ELEMENT_COUNT; element++) sum += axis->impulses[element];
        if (axis->row.elements != 0) push_row(elements, &progress, &axis->row, sum);
    }
    for (WidePull* pull = elements->pulls; pull < pulls_end; pull++) {
        if (!pushing || pull->element == PULL_LINEAR_SPRING || pull->element == PULL_ANGULAR_SPRING)
            solve_pull(elements, pull, &progress);
    }
    for (WideAxis* axis = elements->axes; axis < axes_end; axis++) {
        if (axis->row.elements != 0) solve_axis(solver, bundle, axis, &progress, pushing);
    }

    // Back substitution: each lock also cancels what the impulses of later elements would do along it.
    for (int32_t i = elements->lock_count - 1; i >= 0; i--) {
        const JointRow* row = &elements->locks[i].row;
        add_along(&progress.impulse, row, shares[i] - undoing_share(elements, row, &progress.impulse));
    }
    if (holds_point)
        progress.impulse.linear = wide3_staged(
            wide3_add(progress.impulse.linear, wide3_sub(point_share, undoing_at_point(bundle, &progress.impulse))));
    return progress.impulse;
}

void elements_push(const JointSolver* solver, JointBundle* bundle) {
    JointElements* elements = bundle->elements;
    elements_aim_springs(solver->bodies, bundle, AIM_AXIS_FRICTION);
    for (int32_t i = 0; i < elements->pull_count; i++) weigh_pull(elements, &elements->pulls[i]);
    const InverseMass* k = &elements->k;
    SpatialVector u = joint_motion(solver->bodies->states, bundle);
    u.linear = wide3_staged(wide3_sub(u.linear, wide_sym3_mul(&k->linear, bundle->impulse)));
    u.angular = wide3_staged(wide3_sub(u.angular, wide_mat3_mul(&k->coupling, bundle->impulse)));
    u.linear = wide3_staged(wide3_sub(u.linear, wide_mat3_transpose_mul(&k->coupling, elements->angular_impulse)));
    u.angular = wide3_sub(u.angular, wide_sym3_mul(&k->angular, elements->angular_impulse));
    SpatialVector whole = solve_elements(solver, bundle, u, true);
    Wide3 torque = wide3_staged(wide3_sub(whole.angular, elements->angular_impulse));
    Wide3 impulse = wide3_sub(whole.linear, bundle->impulse);
    bundle->impulse = whole.linear;
    elements->angular_impulse = whole.angular;
    joint_apply(solver->bodies->states, bundle, wide3_staged(impulse), &torque);
}

void elements_relax(const JointSolver* solver, JointBundle* bundle) {
    JointElements* elements = bundle->elements;
    elements_follow_bodies(solver->bodies, bundle, FOLLOW_WARM_STARTS);
    SpatialVector change = solve_elements(solver, bundle, joint_motion(solver->bodies->states, bundle), false);
    bundle->impulse = wide3_add(bundle->impulse, change.linear);
    elements->angular_impulse = wide3_add(elements->angular_impulse, change.angular);
    elements->total_angular_impulse = wide3_add(elements->total_angular_impulse, elements->angular_impulse);
    joint_apply(solver->bodies->states, bundle, change.linear, &change.angular);
}
