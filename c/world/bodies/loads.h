// Impulses, which act at once, and forces, which act for the next step. Only dynamic bodies take either.
#pragma once

#include "math/vector_double.h"
#include "world/world.h"

// What an angular impulse adds to the spin of a dynamic body.
Vec3d body_spin_from(const World* world, int32_t slot, Vec3d moment);

// `lever` runs from the centre of mass to where the impulse acts; `angular` is applied besides its moment.
void body_apply_impulse(World* world, int32_t slot, Vec3 linear, Vec3 lever, Vec3 angular);

// The same for a force and a torque. A disabled body ignores them.
void body_apply_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque);

// The same without waking the body or starting its quiet time anew, so a sleeping one ignores it. From a part, it acts
// for one collision step. Once `has_loads` is set, threads may call it for different bodies.
void body_add_load(World* world, int32_t slot, Vec3 force, Vec3 lever, Vec3 torque);

// Notes the loads that there are, and later makes them the only ones again. False when memory has run out.
bool loads_keep(World* world);
void loads_put_back(World* world);

// At the end of a step.
void loads_clear(World* world);
