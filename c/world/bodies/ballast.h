// Ballast makes a damper implicit on a body that joints or contacts hold, whose change of velocity no load can predict.
// With m the mass and c the damping, an implicit step under any forces F is
//     (m + c dt) Δv = dt (F - c v)
// So the load is the plain -c v, and for that one solve the body is made heavier, though it weighs the same. A steady
// state is then exact whatever the body bears. One that is heavy enough for a plain load to be stable is left as it is.
#pragma once

#include "math/vector_double.h"
#include "world/world.h"

INLINE bool body_is_held(const World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    return body->joint_count > 0 || body->colors != 0;
}

// The least mass for which a damper's plain load is stable.
double ballast_mass_for(const World* world, double damping);

// Notes a damper on an awake body, which resists the speed `linear` · velocity + `angular` · spin. Threads may call
// this for different bodies.
void ballast_add_damper(World* world, int32_t slot, Vec3d linear, Vec3d angular, double damping);

// The same for one that resists motion in every direction at a lever, and one that resists all spin at a rate.
void ballast_add_drag(World* world, int32_t slot, Vec3d lever, double damping);
void ballast_add_spin_rate(World* world, int32_t slot, double rate);

// In the order of their use, around one solve. Dampers are noted between the first two, which are false when memory has
// run out.
bool ballast_begin(World* world);
bool ballast_take_on(World* world);
void ballast_drop(World* world);
