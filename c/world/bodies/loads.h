// Impulses, which act at once, and forces, which act for the next step. Only dynamic bodies take either.
#pragma once

#include "math/vector_double.h"
#include "world/world.h"

// In the world's axes.
Mat3 body_inverse_inertia(const World* world, int32_t slot);

// What an angular impulse adds to the spin of a dynamic body.
Vec3d body_spin_from(const World* world, int32_t slot, Vec3d moment);

// `lever` runs from the centre of mass to where the impulse acts; `angular` is applied besides its moment.
void body_apply_impulse(World* world, int32_t slot, Vec3 linear, Vec3 lever, Vec3 angular);

// As body_apply_impulse, for a force and a torque. A disabled body ignores them.
void body_apply_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque);

// As body_apply_load, but it neither wakes the body nor resets its quiet time, so a sleeping body ignores it. A load
// that a part adds acts for one collision step. Once `has_loads` is set, threads may call this for different bodies.
void body_add_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque);

// loads_keep saves the present loads, and is false when memory has run out. loads_put_back restores them, and drops any
// that were added in between.
bool loads_keep(World* world);
void loads_put_back(World* world);

// Clears every load, at the end of a step.
void loads_clear(World* world);
