// Liquids and grains: parts of kinds CN_PART_LIQUID and CN_PART_GRAINS, and the emitters and drains that serve them.
// Each makes one dynamic body, which has its mass, material and layer, and which sleeps and wakes for it. Particles are
// kept relative to that body, so moving or pushing the body moves or pushes them all. It stays near them, but is not at
// their centre of mass.
#ifndef CAIRN_PARTICLES_H
#define CAIRN_PARTICLES_H

#include "parts.h"

CN_BEGIN

#define CN_MAX_PARTICLES 1048576 ///< Of one liquid, or one set of grains.
#define CN_PARTICLE_RANGE                                                                                              \
    16384 ///< In spacings, along each axis from the body. A particle that goes further is removed.

/// The def of a liquid, and the arguments of its CN_PARTICLES_COMMAND_SET.
typedef struct cn_LiquidOptions {
    float spacing; ///< A particle stands for a cube with this side. It cannot change.
    float density;
    float viscosity;       ///< Dynamic, in Pa s.
    float surface_tension; ///< In N/m.
    float lifetime;        ///< In seconds. Zero: for ever.
    uint32_t max_count;
} cn_LiquidOptions;

/// The same for grains.
typedef struct cn_GrainsOptions {
    float spacing; ///< A grain in a heap takes up about a cube with this side. It cannot change.
    float density; ///< Of such a heap.
    float angle_of_repose;
    float lifetime;
    uint32_t max_count;
    uint32_t padding;
} cn_GrainsOptions;

/// The data of both kinds. What follows it is private.
typedef struct cn_Particles {
    uint32_t count;
    uint32_t made;           ///< How many it has ever had, which wraps round.
    cn_Vec3 low, high;       ///< A box around them, from its body.
    float speed;             ///< Of the fastest.
    float closing;           ///< The greatest speed between two that are near each other.
    float sound_speed;       ///< It follows the load, and sets the micro-step.
    float compression;       ///< After the last step: a liquid's mean excess of density, or the mean overlap of grains.
    cn_LiquidOptions liquid; ///< Only the options of its own kind mean anything.
    cn_GrainsOptions grains;
} cn_Particles;

/// `count` values of cn_Position follow. Those that are in a solid or too near a particle are left out.
typedef struct cn_NewParticles {
    cn_Vec3 velocity;
    uint32_t count;
} cn_NewParticles;

typedef enum cn_ParticlesCommand {
    CN_PARTICLES_COMMAND_SET = 0,    ///< Takes the options of its kind.
    CN_PARTICLES_COMMAND_ADD = 1,    ///< Takes a cn_NewParticles. It is refused if they could pass `max_count`.
    CN_PARTICLES_COMMAND_REMOVE = 2, ///< Takes the indices of particles, as uint32_t. The rest keep their order.
} cn_ParticlesCommand;

/// A round spout, which is a part of kind CN_PART_EMITTER. It waits while there is no room before it, or while there
/// are `max_count` particles.
typedef struct cn_EmitterDef {
    cn_BodyId particles;  ///< The body that the liquid or the grains made. It cannot change.
    cn_BodyId body;       ///< What it rides on, or zero for the world. It cannot change.
    cn_Position position; ///< In that body's frame, as is the velocity.
    cn_Vec3 velocity;     ///< Of what comes out, relative to the body. It faces this way.
    float radius;         ///< Zero: as wide as one particle.
} cn_EmitterDef;

typedef struct cn_Emitter {
    cn_EmitterDef def;
    double count; ///< Of the particles that it has made.
    float ahead;  ///< How far the last of them have gone.
    uint32_t layers;
} cn_Emitter;

/// A box that removes the particles that enter it, which is a part of kind CN_PART_DRAIN.
typedef struct cn_DrainDef {
    cn_BodyId particles, body; ///< As for an emitter.
    cn_Position position;
    cn_Quat rotation;
    cn_Vec3 half_extents;
    uint32_t padding;
} cn_DrainDef;

typedef struct cn_Drain {
    cn_DrainDef def;
    double count; ///< Of the particles that it has removed.
} cn_Drain;

/// Of emitters and drains.
typedef enum cn_FlowCommand {
    CN_FLOW_COMMAND_SET = 0, ///< Takes the def of its kind.
} cn_FlowCommand;

/// What is in a region. The means are zero if nothing is.
typedef struct cn_ParticleMeasure {
    cn_Position center;
    double volume, mass;
    cn_Vec3 velocity;
    float pressure; ///< Of a liquid.
    uint32_t count;
    uint32_t padding;
} cn_ParticleMeasure;

/// Writes `count` positions, oldest first, blended from before the last step (alpha 0) to after it (alpha 1).
CN_API cn_Result cn_particles_read_positions(const cn_World* world, cn_PartId id, float alpha, cn_Position* positions);

CN_API cn_Result cn_particles_read_velocities(const cn_World* world, cn_PartId id, cn_Vec3* velocities);

/// Adds particles wherever a shape at this pose has room for them. A mesh must be closed. It is refused if the shape
/// could hold more than `max_count` allows.
CN_API cn_Result cn_particles_fill(cn_World* world, cn_PartId id, const cn_Shape* shape, const cn_Position* position,
                                   const cn_Quat* rotation, const cn_Vec3* velocity);

/// Removes the particles whose centres are in a shape at this pose, or all of them if it is null.
CN_API cn_Result cn_particles_remove(cn_World* world, cn_PartId id, const cn_Shape* shape, const cn_Position* position,
                                     const cn_Quat* rotation);

/// Sums up the same particles.
CN_API cn_Result cn_particles_measure(const cn_World* world, cn_PartId id, const cn_Shape* shape,
                                      const cn_Position* position, const cn_Quat* rotation,
                                      cn_ParticleMeasure* measure);

CN_END

#endif
