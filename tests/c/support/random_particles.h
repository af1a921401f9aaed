// Small liquids and heaps, their emitters and drains, and their commands.
#pragma once

#include "include/cairn.h"
#include "random.h"

#define MOST_NEW_PARTICLES 8

// A def, or the arguments of a command.
typedef union ParticleBytes {
    cn_LiquidOptions liquid;
    cn_GrainsOptions grains;
    cn_EmitterDef emitter;
    cn_DrainDef drain;
    uint32_t indices[2];
    struct {
        cn_NewParticles head;
        cn_Position positions[MOST_NEW_PARTICLES];
    } added;
} ParticleBytes;

// These fill in `bytes`, and give their size. An emitter or a drain serves the newest liquid or grains, and may ride on
// `other`.
uint32_t particles_def(Random* random, const cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other,
                       ParticleBytes* bytes);
uint32_t particles_arguments(Random* random, const cn_PartInfo* info, uint32_t command, cn_Position place,
                             ParticleBytes* bytes);

cn_Result random_particles(Random* random, cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other);
cn_Result random_particles_command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info);
