// Standing forces and explosions on liquids and grains, a particle at a time.
#pragma once

#include "parts/forces/sea.h"
#include "world/particles/particles.h"

// Adds a force that acts by point to the media of particles that are awake. False when memory has run out.
bool field_load_particles(World* world, const ForceField* field, const Sea* sea, const Particles* particles,
                          ActiveDeformable* active);

void explosion_push_particles(World* world, const cn_ExplosionDef* def, const Particles* particles);
