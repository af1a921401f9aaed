// A liquid or a set of grains is a part that holds its particles, and a body. That body is a deformable's with no
// points, so it joins the broad phase, an island and sleep as one does.
#pragma once

#include "include/cairn/particles.h"
#include "world/deformables/deformable.h"

// The bodies whose loads are carried from one step to the next.
#define PARTICLE_LOAD_COUNT 64

// The contacts whose friction a grain remembers. Few grains touch more.
#define GRAIN_SPRINGS 8

// In the world's axes, and from the body.
typedef struct StoredParticle {
    Vec3 position;
    float age;
    Vec3 velocity;
    float pressure; // Its sign bit is set if the particle is beside a body.
} StoredParticle;

// solver/particles/grains.c packs the springs. Any bits are valid.
typedef struct StoredGrain {
    StoredParticle particle;
    uint32_t serial, padding;
    uint64_t wall_spring;
    uint64_t springs[GRAIN_SPRINGS];
} StoredGrain;

// A part's data, cut up. It lasts until a part is made, destroyed or resized.
typedef struct Particles {
    GamePart* part;
    cn_Particles* data;
    CarriedLoad* loads;
    char* records;
    size_t stride;
    float spacing, density, lifetime;
    uint32_t max_count;
    int32_t slot;
    bool grains;
} Particles;

INLINE bool part_is_particles(const GamePart* part) {
    return part->head.kind == CN_PART_LIQUID || part->head.kind == CN_PART_GRAINS;
}

INLINE StoredParticle* particle_at(const Particles* particles, int32_t i) {
    return (StoredParticle*)(particles->records + (size_t)i * particles->stride);
}

INLINE float particle_mass(const Particles* particles) {
    double spacing = particles->spacing;
    return (float)clamp_d(particles->density * spacing * spacing * spacing, CN_MIN_MASS, CN_MAX_MASS);
}

INLINE uint32_t particles_size(bool grains, uint32_t count) {
    return (uint32_t)(sizeof(cn_Particles) + PARTICLE_LOAD_COUNT * sizeof(CarriedLoad) +
                      count * (grains ? sizeof(StoredGrain) : sizeof(StoredParticle)));
}

// Leaves `part` and `slot` alone.
void particles_cut(Particles* particles, cn_Particles* data, bool grains);

// These are false unless the part and a dynamic body go together. A forged file may hold either without the other.
bool particles_of_part(const World* world, const GamePart* part, Particles* particles);
bool particles_of_body(const World* world, int32_t slot, Particles* particles);

// Renews the box and the greatest speed.
void particles_fit_box(const Particles* particles);

// How far from its path a particle feels for bodies in a step.
float particles_lookout(const World* world, const Particles* particles);

// Marks the pairs with dynamic bodies that are in its box, but near no particle.
void particles_find_apart(World* world, const Particles* particles);
