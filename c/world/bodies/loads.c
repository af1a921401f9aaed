#define CN_OPTIMIZE_FOR_SIZE

#include "world/bodies/loads.h"

#include "world/bodies/bodies.h"
#include "world/bodies/mass.h"
#include "world/islands/islands.h"
#include "world/joints/joints.h"

// Sums are kept in doubles: the largest load on the lightest body is far past a float's range.
static Vec3d moment_of(Vec3 linear, Vec3 lever, Vec3 angular) {
    return vec3d_add(vec3_widen(angular), vec3d_cross(vec3_widen(lever), vec3_widen(linear)));
}

// a + b, shortened in the same direction if it is too long for a float.
static Vec3 add_bounded(Vec3 a, Vec3d b) {
    return vec3d_round_within(vec3d_add(vec3_widen(a), b), 2 * CN_MAX_LOAD);
}

Mat3 body_inverse_inertia(const World* world, int32_t slot) {
    const Dynamics* dynamics = &world->bodies.dynamics.data[slot];
    Quat principal = quat_mul(world->bodies.states.data[slot].rotation, dynamics->inertia_rotation);
    WideSym3 inertia =
        world_inverse_inertia(wide_quat(principal), wide3(dynamics->inverse_inertia), i4((int32_t)dynamics->flags));
    return (Mat3){{inertia.xx[0], inertia.xy[0], inertia.xz[0]},
                  {inertia.xy[0], inertia.yy[0], inertia.yz[0]},
                  {inertia.xz[0], inertia.yz[0], inertia.zz[0]}};
}

Vec3d body_spin_from(const World* world, int32_t slot, Vec3d moment) {
    Mat3 inverse = body_inverse_inertia(world, slot);
    return mat3_mul_wide(&inverse, moment);
}

void body_apply_impulse(World* world, int32_t slot, Vec3 linear, Vec3 lever, Vec3 angular) {
    if (!body_is_dynamic(world, slot) || (vec3_is_zero(linear) && vec3_is_zero(angular))) return;
    const BodyState* state = &world->bodies.states.data[slot];
    Vec3d spin = body_spin_from(world, slot, moment_of(linear, lever, angular));
    Vec3 inverse_mass = world->bodies.dynamics.data[slot].inverse_mass;
    Vec3d velocity = {(double)inverse_mass.x * linear.x, (double)inverse_mass.y * linear.y,
                      (double)inverse_mass.z * linear.z};
    body_set_velocities(world, slot, add_bounded(state->velocity, velocity),
                        add_bounded(state->angular_velocity, spin));
}

void body_apply_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque) {
    if (!body_is_dynamic(world, slot) || !world->bodies.records.data[slot].options.enabled) return;
    if (vec3_is_zero(force) && vec3_is_zero(torque)) return;
    body_wake(world, slot);
    body_jerk_joints(world, slot);
    body_add_load(world, slot, force, lever, torque);
}

void body_add_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque) {
    if (!body_is_awake(world, slot) || !body_is_dynamic(world, slot)) return;
    Load* load = &world->bodies.loads.data[slot];
    load->force = add_bounded(load->force, vec3_widen(force));
    load->torque = add_bounded(load->torque, moment_of(force, lever, torque));
    world->bodies.dynamics.data[slot].flags |= DYNAMICS_LOADED;
    if (!world->bodies.has_loads) world->bodies.has_loads = true;
}

bool loads_keep(World* world) {
    if (!array_renew(&world->allocator, world->work.kept_loads,
                     world->bodies.has_loads ? world->awake.bodies.count : 0))
        return false;
    for (int32_t i = 0; world->bodies.has_loads && i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (world->bodies.dynamics.data[slot].flags & DYNAMICS_LOADED)
            array_push(world->work.kept_loads, (KeptLoad){slot, world->bodies.loads.data[slot]});
    }
    return true;
}

void loads_put_back(World* world) {
    loads_clear(world);
    for (int32_t i = 0; i < world->work.kept_loads.count; i++) {
        const KeptLoad* kept = &world->work.kept_loads.data[i];
        world->bodies.loads.data[kept->slot] = kept->load;
        world->bodies.dynamics.data[kept->slot].flags |= DYNAMICS_LOADED;
        world->bodies.has_loads = true;
    }
}

void loads_clear(World* world) {
    for (int32_t i = 0; world->bodies.has_loads && i < world->awake.bodies.count; i++)
        body_clear_load(world, world->awake.bodies.data[i]);
    world->bodies.has_loads = false;
}
