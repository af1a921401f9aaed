#include "world/loads.h"

#include "world/bodies.h"
#include "world/islands.h"
#include "world/mass.h"

// Sums are kept in doubles: the largest load on the lightest body is far past a float's range.
typedef struct Sum {
    double x, y, z;
} Sum;

// a + b x c
static Sum add_cross(Vec3 a, Vec3 b, Vec3 c) {
    return (Sum){a.x + ((double)b.y * c.z - (double)b.z * c.y), a.y + ((double)b.z * c.x - (double)b.x * c.z),
                 a.z + ((double)b.x * c.y - (double)b.y * c.x)};
}

// a + b, shortened in the same direction if it is too long for a float.
static Vec3 add_bounded(Vec3 a, Sum b) {
    Sum sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    double length = sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    double scale = length > 2 * CN_MAX_LOAD ? 2 * CN_MAX_LOAD / length : 1;
    return vec3((float)(sum.x * scale), (float)(sum.y * scale), (float)(sum.z * scale));
}

void body_apply_impulse(World* world, int32_t slot, Vec3 linear, Vec3 lever, Vec3 angular) {
    if (!body_is_dynamic(world, slot) || (vec3_is_zero(linear) && vec3_is_zero(angular))) return;
    const BodyState* state = &world->states.data[slot];
    const Dynamics* dynamics = &world->dynamics.data[slot];
    WideSym3 inertia = world_inverse_inertia(wide_quat(quat_mul(state->rotation, dynamics->inertia_rotation)),
                                             wide3(dynamics->inverse_inertia), i4((int32_t)dynamics->flags));
    Sum moment = add_cross(angular, lever, linear);
    Sum spin = {inertia.xx[0] * moment.x + inertia.xy[0] * moment.y + inertia.xz[0] * moment.z,
                inertia.xy[0] * moment.x + inertia.yy[0] * moment.y + inertia.yz[0] * moment.z,
                inertia.xz[0] * moment.x + inertia.yz[0] * moment.y + inertia.zz[0] * moment.z};
    Vec3 inverse_mass = dynamics->inverse_mass;
    Sum velocity = {(double)inverse_mass.x * linear.x, (double)inverse_mass.y * linear.y,
                    (double)inverse_mass.z * linear.z};
    body_set_velocities(world, slot, add_bounded(state->velocity, velocity),
                        add_bounded(state->angular_velocity, spin));
}

void body_apply_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque) {
    if (!body_is_dynamic(world, slot) || !world->bodies.data[slot].options.enabled) return;
    if (vec3_is_zero(force) && vec3_is_zero(torque)) return;
    body_wake(world, slot);
    Load* load = &world->loads.data[slot];
    load->force = add_bounded(load->force, (Sum){force.x, force.y, force.z});
    load->torque = add_bounded(load->torque, add_cross(torque, lever, force));
    world->dynamics.data[slot].flags |= DYNAMICS_LOADED;
    world->has_loads = true;
}

void loads_clear(World* world) {
    for (int32_t i = 0; world->has_loads && i < world->awake.count; i++) body_clear_load(world, world->awake.data[i]);
    world->has_loads = false;
}
