// Impulses and forces on some of the particles of a liquid or of grains. A place is from their body, in the world's
// axes.
#pragma once

#include "math/vector_double.h"
#include "world/particles/particles.h"

// Changes one velocity, within the body's `max_speed`. One that is over that already gains no more speed.
void particle_kick(const World* world, const Particles* particles, int32_t i, Vec3d gain);

// To be called after such changes.
void particles_wake(World* world, const Particles* particles);

// An impulse at a place is shared by the particles near it.
void particles_apply_impulse(World* world, const Particles* particles, Vec3 impulse, Vec3 place);

// So is a force for one collision step, from a hook before the solve, by those within at least `reach`. False when
// memory has run out.
bool particles_add_force(World* world, const Particles* particles, Vec3 force, Vec3 place, float reach);

// The force that they put on a dynamic body in their last sub-step.
Vec3 particles_load_on(const World* world, const Particles* particles, int32_t slot);
