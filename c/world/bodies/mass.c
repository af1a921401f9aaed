#include "world/bodies/mass.h"

#include "math/vector_double.h"
#include "shapes/compound.h"
#include "shapes/sdf/sdf.h"

// In inverse units of mass or of inertia. Inverses are clamped to this range, so that their products fit in a float.
// Test: api/extremes "values at the limits never trap".
#define MIN_INVERSE 1e-30
#define MAX_INVERSE 1e28

static float invert(double value) {
    if (value == 0) return 0;
    double inverse = 1 / value;
    return (float)(inverse < MIN_INVERSE ? MIN_INVERSE : inverse > MAX_INVERSE ? MAX_INVERSE : inverse);
}

static MassProperties weigh(const Shape* shape, const cn_BodyOptions* options) {
    MassProperties properties = {shape->volume * options->density, shape->centroid, shape->unit_inertia,
                                 shape->inertia_rotation};
    if (shape->kind == SHAPE_COMPOUND && compound_is_paged(shape->compound) && options->motion != CN_DYNAMIC) {
        // Its centre stays where it is through edits, and so do the contacts that are measured from it.
        properties.mass = pages_mass(&shape->compound->pages, options->density);
    } else if (shape->kind == SHAPE_COMPOUND && shape->compound->has_densities) {
        properties = compound_weigh(shape, options->density);
    }
    if (shape->sdf != NULL && options->motion == CN_DYNAMIC) properties.center = shape->sdf->center;
    if (options->mass > 0) properties.mass = options->mass;
    if (options->has_center_of_mass) properties.center = options->center_of_mass;
    return properties;
}

static Dynamics dynamics_of(const cn_BodyOptions* options, const MassProperties* properties) {
    double mass = properties->mass;
    Vec3 moments = options->has_inertia ? options->inertia : properties->unit_inertia;
    double scale = options->has_inertia ? 1 : mass;
    Vec3 inverse = {invert(moments.x * scale), invert(moments.y * scale), invert(moments.z * scale)};
    bool uneven = inverse.x != inverse.y || inverse.y != inverse.z;
    bool finite = inverse.x > 0 && inverse.y > 0 && inverse.z > 0;
    uint32_t turning = finite ? DYNAMICS_GYROSCOPIC : DYNAMICS_PARTLY_FIXED;
    return (Dynamics){
        .inverse_mass = vec3_locked(vec3(invert(mass), invert(mass), invert(mass)), options->lock_position),
        .gravity_factor = options->gravity_factor,
        .inverse_inertia = inverse,
        .flags = options->lock_rotation | (uneven && options->lock_rotation == 0 ? turning : 0),
        .inertia_rotation = options->has_inertia ? options->inertia_rotation : properties->inertia_rotation,
        .linear_damping = options->linear_damping,
        .angular_damping = options->angular_damping,
        .max_speed = options->max_speed,
        .max_angular_speed = options->max_angular_speed,
    };
}

void body_update_mass(World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    const Shape* shape = world->bodies.shapes.data[slot];
    MassProperties properties = weigh(shape, options);
    world->bodies.records.data[slot].mass = properties.mass;
    Vec3 center = properties.center;
    Vec3 offset = vec3_sub(shape->centroid, center);
    float swing_radius = shape->core_radius + vec3_length(offset);
    world->bodies.fits.data[slot] = (Fit){center, swing_radius, offset, swing_radius + shape->radius};

    Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    if (options->motion == CN_DYNAMIC) {
        uint32_t loaded = dynamics->flags & DYNAMICS_LOADED;
        *dynamics = dynamics_of(options, &properties);
        dynamics->flags |= loaded;
    } else {
        *dynamics = (Dynamics){.flags = DYNAMICS_KINEMATIC,
                               .inertia_rotation = QUAT_IDENTITY,
                               .max_speed = KINEMATIC_MAX_SPEED,
                               .max_angular_speed = KINEMATIC_MAX_SPEED};
    }
    dynamics->flags |= shape->rest_mesh != NULL ? DYNAMICS_DEFORMABLE : 0;
    dynamics->flags |= (options->sleeping ? 0 : DYNAMICS_SLEEPLESS) | (options->continuous ? DYNAMICS_CONTINUOUS : 0) |
                       (options->sensor ? DYNAMICS_SENSOR : 0) |
                       (options->sleep_speed >= 0 ? DYNAMICS_OWN_SLEEP_SPEED : 0);
}

double body_spin_energy(const World* world, int32_t slot, Quat rotation, Vec3 spin) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Vec3d w = vec3_widen(quat_unrotate(quat_mul(rotation, dynamics->inertia_rotation), spin));
    Vec3 inverse = dynamics->inverse_inertia;
    return 0.5 * (w.x * w.x / inverse.x + w.y * w.y / inverse.y + w.z * w.z / inverse.z);
}

void body_keep_spin_energy(World* world, int32_t slot, Quat rotation) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    BodyState* state = &world->bodies.states.data[slot];
    if (!(dynamics->flags & DYNAMICS_GYROSCOPIC) || world->joints.first_edges.data[slot] != NONE) return;
    double before = body_spin_energy(world, slot, state->rotation, state->angular_velocity);
    double after = body_spin_energy(world, slot, rotation, state->angular_velocity);
    if (after > before) state->angular_velocity = vec3_scale(state->angular_velocity, (float)sqrt(before / after));
}

Vec3 body_spin_keeping_fixed_axes(const World* world, int32_t slot, Quat rotation, Vec3 spin) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    const BodyState* state = &world->bodies.states.data[slot];
    Quat principal = quat_mul(rotation, dynamics->inertia_rotation);
    Vec3 before = quat_unrotate(quat_mul(state->rotation, dynamics->inertia_rotation), state->angular_velocity);
    F4 error = row_from_vec3(vec3_sub(quat_unrotate(principal, spin), before));
    Mask fixed = row_from_vec3(dynamics->inverse_inertia) == f4(0);
    return vec3_sub(spin, quat_rotate(principal, vec3_from_row(f4_keep(fixed, error))));
}
