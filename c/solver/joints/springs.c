// A spring over one sub-step. With error C, speed v at its end, and d the inverse mass that it moves:
//     λ = -h (k C + c' v - c v*)        c' = max(c + h min(k, c² d / 4), θ h k)        θ = min(1, k d h²)
// θ = 1 is implicit Euler, which is stable at any stiffness but damps; θ = 0 keeps energy. So a soft spring swings as
// it should, and a stiff one holds. The term in c² keeps critical damping critical at any h. As a row this is v + bias
// + R λ = 0, with R = 1 / (h c'), times d if it is per mass.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/joints/elements.h"

// A guard against division by zero: the least θ, a pure number. An undamped spring has c' = θ h k, so this keeps its
// bias within a million times C / h, and the damping that it adds is too little to see.
#define LEAST_IMPLICIT_SHARE 1e-6F

typedef struct SpringGains {
    F4 of_error, of_speed; // bias = of_error C - of_speed v*
    F4 compliance;         // 1 / (h c')
} SpringGains;

INLINE SpringGains spring_gains(const WideSpring* spring, F4 inverse_mass, float h) {
    F4 stiff = h * spring->stiffness;
    F4 d = f4_select(spring->per_mass, f4(1), inverse_mass);
    F4 share = f4_clamp(stiff * h * d, f4(LEAST_IMPLICIT_SHARE), f4(1));
    F4 damping = spring->damping + f4_min(stiff, 0.25F * h * d * spring->damping * spring->damping);
    F4 inverse = f4_invert_above(f4_max(damping, share * stiff), f4(1e-20F));
    return (SpringGains){spring->stiffness * inverse, spring->damping * inverse, inverse / h};
}

INLINE void aim_spring(AxisSpring* element, const JointRow* row, float h) {
    SpringGains gains = spring_gains(&element->spring, row->inverse_mass, h);
    F4 error = row->value - f4_clamp(row->value, element->low, element->high);
    element->bias = gains.of_error * error - gains.of_speed * element->speed;
    element->unit_compliance = gains.compliance;
    element->compliance = gains.compliance * f4_select(element->spring.per_mass, row->inverse_mass, f4(1));
    F4 bound = f4_keep((row->mass > f4(0)) & (gains.compliance > f4(0)), element->spring.bound);
    Mask both_ways = element->low == element->high;
    element->least = f4_keep(both_ways | (error > f4(0)), -bound);
    element->most = f4_keep(both_ways | (error < f4(0)), bound);
}

// Friction has no error and is per mass, so within a step only its mass changes.
INLINE void weigh_friction(AxisSpring* element, const JointRow* row) {
    element->compliance = element->unit_compliance * row->inverse_mass;
    element->most = f4_keep((row->mass > f4(0)) & (element->unit_compliance > f4(0)), element->spring.bound);
    element->least = -element->most;
}

NOT_INLINED static void aim_pull(const SolverBodies* bodies, const JointBundle* bundle, WidePull* pull) {
    const JointElements* elements = bundle->elements;
    bool linear = pull_is_linear(pull);
    const WideSym3* k = linear ? &elements->left.linear : &elements->left.angular;
    SpringGains gains = spring_gains(&pull->spring, wide_sym3_trace(k), bodies->h);
    Wide3 velocity = wide_quat_rotate(side_rotation(bodies, &bundle->b), pull->local_velocity);
    pull->bias = wide3_add_scaled(wide3_scale(linear ? bundle->gap : elements->aim_error, gains.of_error), velocity,
                                  -gains.of_speed);
    pull->own_share = f4_keep(pull->spring.per_mass, gains.compliance);
    pull->compliance = f4_keep(~pull->spring.per_mass, gains.compliance);
    if (mask_bits(elements->restricted) == 0) return;

    // K K⁺ leaves out the motion that the bodies cannot make, which would use up the pull's whole strength.
    WideSym3 mass =
        wide_sym3_invert(k, LEAST_PIVOT_SHARE * wide_sym3_trace(linear ? &elements->k.linear : &elements->k.angular));
    pull->bias = wide3_select(elements->restricted, wide_sym3_mul(k, wide_sym3_mul(&mass, pull->bias)), pull->bias);
}

void elements_aim_springs(const SolverBodies* bodies, JointBundle* bundle, Aiming aiming) {
    JointElements* elements = bundle->elements;
    for (WidePull* pull = elements->pulls; pull < elements->pulls + elements->pull_count; pull++) {
        if (aiming == AIM_ALL || pull->element == PULL_LINEAR_SPRING || pull->element == PULL_ANGULAR_SPRING)
            aim_pull(bodies, bundle, pull);
    }
    uint32_t springs = ~(1U << ELEMENT_HARD_LIMIT | (uint32_t)(aiming != AIM_ALL) << ELEMENT_FRICTION);
    for (WideAxis* axis = elements->axes; axis < elements->axes + elements->axis_count; axis++) {
        if (aiming == AIM_AXIS_FRICTION && (axis->row.elements >> ELEMENT_FRICTION & 1))
            weigh_friction(&axis->springs[ELEMENT_FRICTION], &axis->row);
        for (uint32_t set = axis->row.elements & springs; set != 0; set &= set - 1)
            aim_spring(&axis->springs[__builtin_ctz(set)], &axis->row, bodies->h);
    }
}

Mat3d pull_compliance(const JointElements* elements, const WidePull* pull, int32_t lane) {
    Mat3d k = sym3_lane(pull_is_linear(pull) ? &elements->left.linear : &elements->left.angular, lane);
    double own = pull->compliance[lane];
    k = mat3d_scale(&k, pull->own_share[lane]);
    mat3d_add(&k, &(Mat3d){{own, 0, 0}, {0, own, 0}, {0, 0, own}});
    return k;
}
