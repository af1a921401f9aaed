#include "world/mass.h"

// Inverse masses and moments are held to this range, so that their products stay within a float's.
#define MIN_INVERSE 1e-30
#define MAX_INVERSE 1e28

static float invert(double value) {
    if (value == 0) return 0;
    double inverse = 1 / value;
    return (float)(inverse < MIN_INVERSE ? MIN_INVERSE : inverse > MAX_INVERSE ? MAX_INVERSE : inverse);
}

double body_mass(const World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.data[slot].options;
    return options->mass > 0 ? options->mass : world->shapes.data[slot]->volume * options->density;
}

static Dynamics dynamics_of(const cn_BodyOptions* options, const Shape* shape, double mass) {
    Vec3 moments = options->has_inertia ? options->inertia : shape->unit_inertia;
    double scale = options->has_inertia ? 1 : mass;
    Vec3 inverse = {invert(moments.x * scale), invert(moments.y * scale), invert(moments.z * scale)};
    bool uneven = inverse.x != inverse.y || inverse.y != inverse.z;
    bool turns_freely = options->lock_rotation == 0 && inverse.x > 0 && inverse.y > 0 && inverse.z > 0;
    return (Dynamics){
        .inverse_mass = vec3_locked(vec3(invert(mass), invert(mass), invert(mass)), options->lock_position),
        .gravity_factor = options->gravity_factor,
        .inverse_inertia = inverse,
        .flags = options->lock_rotation | (uneven && turns_freely ? DYNAMICS_GYROSCOPIC : 0),
        .inertia_rotation = options->has_inertia ? options->inertia_rotation : shape->inertia_rotation,
        .linear_damping = options->linear_damping,
        .angular_damping = options->angular_damping,
        .max_speed = options->max_speed,
        .max_angular_speed = options->max_angular_speed,
    };
}

void body_update_mass(World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.data[slot].options;
    const Shape* shape = world->shapes.data[slot];
    Vec3 center = options->has_center_of_mass ? options->center_of_mass : shape->centroid;
    Vec3 offset = vec3_sub(shape->centroid, center);
    float swing_radius = shape->core_radius + vec3_length(offset);
    world->colliders.data[slot] = (Collider){center, swing_radius, offset, swing_radius + shape->radius};

    Dynamics* dynamics = &world->dynamics.data[slot];
    if (options->motion == CN_DYNAMIC) {
        uint32_t loaded = dynamics->flags & DYNAMICS_LOADED;
        *dynamics = dynamics_of(options, shape, body_mass(world, slot));
        dynamics->flags |= loaded;
    } else {
        *dynamics = (Dynamics){.flags = DYNAMICS_KINEMATIC,
                               .inertia_rotation = QUAT_IDENTITY,
                               .max_speed = KINEMATIC_MAX_SPEED,
                               .max_angular_speed = KINEMATIC_MAX_SPEED};
    }
    if (!options->sleeping) dynamics->flags |= DYNAMICS_SLEEPLESS;
}
