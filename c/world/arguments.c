#include "world/arguments.h"

#include "math/vector_double.h"
#include "shapes/compound.h"
#include "shapes/material.h"
#include "world/differences.h"

static bool is_rate(float x) {
    return in_range(x, 0, CN_MAX_RATE);
}

static bool is_mass(float x) {
    return in_range(x, CN_MIN_MASS, CN_MAX_MASS);
}

static bool is_mass_or_zero(float x) {
    return x == 0 || is_mass(x);
}

bool world_def_is_valid(const cn_WorldDef* def) {
    return vec3_within(def->gravity, CN_MAX_RATE) && in_range(def->length_unit, CN_MIN_SIZE, CN_MAX_SIZE) &&
           is_rate(def->sleep_speed) && is_rate(def->sleep_time) && fabsf(def->min_restitution_speed) <= CN_MAX_RATE &&
           fabsf(def->penetration_slop) <= CN_MAX_SIZE && fabsf(def->speculative_distance) <= CN_MAX_SIZE &&
           fabsf(def->contact_hertz) <= CN_MAX_RATE && def->contact_hertz != 0 &&
           fabsf(def->joint_hertz) <= CN_MAX_RATE && def->joint_hertz != 0 &&
           in_range(def->sub_steps, 1, CN_MAX_SUB_STEPS) && def->solver <= CN_SOLVER_AUTO &&
           in_range(def->threads, 1, CN_MAX_THREADS) && def->reserve_bodies <= CN_MAX_RESERVE &&
           def->reserve_pairs <= CN_MAX_RESERVE && def->reserve_contacts <= CN_MAX_RESERVE;
}

bool position_is_valid(const Position* position) {
    return fabs(position->x) <= CN_MAX_COORDINATE && fabs(position->y) <= CN_MAX_COORDINATE &&
           fabs(position->z) <= CN_MAX_COORDINATE;
}

bool shape_suits_motion(const Shape* shape, uint8_t motion) {
    return motion == CN_STATIC || (!shape_has_plane(shape) && (motion == CN_KINEMATIC || !shape_has_surface(shape)));
}

bool direction_check(Vec3* direction) {
    if (!vec3_within(*direction, FLT_MAX)) return false;
    Vec3d wide = vec3_widen(*direction);
    if (fabs(vec3d_length_squared(wide) - 1) >= 4 * FLT_EPSILON) *direction = vec3d_round(vec3d_normalize(wide));
    return true;
}

bool body_options_check(cn_BodyOptions* options) {
    return isfinite(options->tag) && material_is_valid(&options->material) && is_rate(options->linear_damping) &&
           is_rate(options->angular_damping) && fabsf(options->gravity_factor) <= CN_MAX_RATE &&
           is_rate(options->max_speed) && is_rate(options->max_angular_speed) && is_mass(options->density) &&
           is_mass_or_zero(options->mass) && vec3_within(options->center_of_mass, CN_MAX_SIZE) &&
           is_mass_or_zero(options->inertia.x) && is_mass_or_zero(options->inertia.y) &&
           is_mass_or_zero(options->inertia.z) && quat_normalize(&options->inertia_rotation) &&
           direction_check(&options->one_way) && options->motion <= CN_DYNAMIC && options->layer < CN_LAYER_COUNT &&
           options->lock_position < 8 && options->lock_rotation < 8;
}

bool body_def_check(cn_BodyDef* def) {
    return position_is_valid(&def->position) && quat_normalize(&def->rotation) &&
           vec3_within(def->velocity, CN_MAX_RATE) && vec3_within(def->angular_velocity, CN_MAX_RATE) &&
           body_options_check(&def->options);
}

bool body_options_differ(const cn_BodyOptions* a, const cn_BodyOptions* b) {
    // There is padding only after each of these spans.
    return SPAN_DIFFERS(cn_BodyOptions, a, b, material.friction, material.restitution_combine) ||
           SPAN_DIFFERS(cn_BodyOptions, a, b, linear_damping, pre_solve);
}

bool body_options_match(const cn_BodyOptions* a, const cn_BodyOptions* b) {
    return !SPAN_DIFFERS(cn_BodyOptions, a, b, tag, tag) && !body_options_differ(a, b);
}

Position position_limited(Position position) {
    return (Position){clamp_d(position.x, -CN_MAX_COORDINATE, CN_MAX_COORDINATE),
                      clamp_d(position.y, -CN_MAX_COORDINATE, CN_MAX_COORDINATE),
                      clamp_d(position.z, -CN_MAX_COORDINATE, CN_MAX_COORDINATE)};
}
