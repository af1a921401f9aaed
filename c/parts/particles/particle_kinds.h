// What the files of this folder share, and what the rest of the engine asks of them.
#pragma once

#include "collide/casts.h"
#include "parts/kind.h"
#include "world/bodies/edits.h"
#include "world/particles/particles.h"

// A shape at a pose, as seen from the body of some particles.
typedef struct Region {
    const Shape* shape; // Null for everywhere.
    Mat3 rotation;
    Position centroid;
} Region;

// regions.c
Region region_make(const Shape* shape, Position position, Quat rotation);
bool region_has(const Region* region, Position point);
Vec3 region_view(const Region* region, Position point); // From the shape's centroid, in its axes.

// For such a point. With `solid`, a mesh has the inside that it has as an obstacle.
bool shape_holds(const Shape* shape, Vec3 point, LeafFilter filter, bool solid);

// Whether a point is in a solid that the body collides with, or within `distance` of one.
bool point_is_blocked(const World* world, int32_t slot, Position point, float distance);

// Writes a cn_NewParticles of all the places that a region has for them, as a command's arguments.
cn_Result region_list_places(World* world, const Particles* particles, const Region* region, cn_NewParticles** places);

// population.c. These leave `particles` valid, and may move the data of all parts.
typedef struct Seed {
    Position position;
    Vec3 velocity;
} Seed;

// Gives the i-th of the particles that are asked for.
typedef Seed SeedMaker(const void* context, int32_t i);

// Adds those that have room, up to the greatest count. False, with nothing changed, when memory has run out.
bool particles_add(World* world, Particles* particles, int32_t count, SeedMaker* make, const void* context);

// Removes those that were marked, and gives how many that was.
uint32_t particles_sweep(World* world, Particles* particles);

INLINE void particle_mark(StoredParticle* particle) {
    particle->age = -1;
}

// Gives the body the mass of the particles, and wakes it.
void particles_weigh(World* world, const Particles* particles);

// Takes the body to where most of the particles are, if that is far.
void particles_recenter(World* world, const Particles* particles);

// unburying.c: for after a body has taken another shape.
void particles_unbury(World* world, int32_t slot, const Shape* before, const EditPlan* plan);

// flows.c: ends a step, by ageing, draining and emitting. False when memory has run out.
bool particles_turn_over(World* world);
