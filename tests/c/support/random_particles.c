#include "random_particles.h"

#include "harness.h"

#define MOST_PARTS 128
#define MOST_COUNT 24

static cn_BodyId newest_particles(const cn_World* world) {
    cn_PartId ids[MOST_PARTS];
    uint32_t count = cn_world_parts(world, ids, MOST_PARTS);
    cn_BodyId found = 0;
    for (uint32_t i = 0; i < count && i < MOST_PARTS; i++) {
        cn_PartInfo info;
        REQUIRE(cn_part_info(world, ids[i], &info) == CN_OK);
        if (info.kind == CN_PART_LIQUID || info.kind == CN_PART_GRAINS) found = info.hosts[0];
    }
    return found;
}

static Vec3 random_velocity(Random* random) {
    return vec3d_round(vec3d_scale(random_direction(random), random_between(random, 4, 12)));
}

// Changes what `set` may.
static uint32_t vary(Random* random, uint32_t kind, cn_Position place, ParticleBytes* bytes) {
    float lifetime = random_chance(random, 0.3) ? (float)random_scale(random, 0.05, 1) : 0;
    if (kind == CN_PART_LIQUID) {
        bytes->liquid.lifetime = lifetime;
        bytes->liquid.viscosity = (float)random_scale(random, 1e-3, 100);
        bytes->liquid.surface_tension = (float)random_scale(random, 0.01, 10);
        return sizeof bytes->liquid;
    }
    if (kind == CN_PART_GRAINS) {
        bytes->grains.lifetime = lifetime;
        bytes->grains.angle_of_repose = (float)random_between(random, 0.36, 0.69);
        return sizeof bytes->grains;
    }
    if (kind == CN_PART_EMITTER) {
        bytes->emitter.position = bytes->emitter.body == 0 ? place : random_direction(random);
        bytes->emitter.velocity = random_velocity(random);
        bytes->emitter.radius = (float)random_between(random, 0, 0.3);
        return sizeof bytes->emitter;
    }
    bytes->drain.position = bytes->drain.body == 0 ? place : random_direction(random);
    bytes->drain.rotation = random_quat(random);
    bytes->drain.half_extents = vec3d_round(vec3d(0.3, random_between(random, 0, 0.3), 0.3));
    return sizeof bytes->drain;
}

uint32_t particles_def(Random* random, const cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other,
                       ParticleBytes* bytes) {
    (cn_part_defaults)(world, kind, bytes);
    if (kind == CN_PART_LIQUID || kind == CN_PART_GRAINS) {
        bytes->liquid.spacing = (float)random_between(random, 0.15, 0.3); // The options of both start alike.
        *(kind == CN_PART_LIQUID ? &bytes->liquid.max_count : &bytes->grains.max_count) = MOST_COUNT;
    } else {
        bytes->emitter.particles = newest_particles(world); // So do these defs.
        bytes->emitter.body = random_chance(random, 0.4) ? other : 0;
    }
    return vary(random, kind, place, bytes);
}

uint32_t particles_arguments(Random* random, const cn_PartInfo* info, uint32_t command, cn_Position place,
                             ParticleBytes* bytes) {
    memset(bytes, 0, sizeof *bytes);
    if (info->kind == CN_PART_EMITTER) bytes->emitter = ((const cn_Emitter*)info->data)->def;
    if (info->kind == CN_PART_DRAIN) bytes->drain = ((const cn_Drain*)info->data)->def;
    if (info->kind >= CN_PART_EMITTER) return vary(random, info->kind, place, bytes);
    const cn_Particles* data = info->data;
    if (command == CN_PARTICLES_COMMAND_REMOVE) {
        for (int32_t i = 0; i < COUNT_OF(bytes->indices); i++)
            bytes->indices[i] = (uint32_t)random_below(random, (int32_t)data->count + 1);
        return sizeof bytes->indices;
    }
    if (command == CN_PARTICLES_COMMAND_ADD) {
        bytes->added.head = (cn_NewParticles){vec3d_round(random_in_cube(random)), MOST_NEW_PARTICLES};
        for (int32_t i = 0; i < MOST_NEW_PARTICLES; i++)
            bytes->added.positions[i] = vec3d_add_scaled(place, random_in_cube(random), 0.4);
        return sizeof bytes->added;
    }
    if (info->kind == CN_PART_LIQUID) bytes->liquid = data->liquid;
    if (info->kind == CN_PART_GRAINS) bytes->grains = data->grains;
    return vary(random, info->kind, place, bytes);
}

cn_Result random_particles(Random* random, cn_World* world, uint32_t kind, cn_Position place, cn_BodyId other) {
    ParticleBytes bytes;
    uint32_t size = particles_def(random, world, kind, place, other, &bytes);
    return cn_part_create(world, kind, &bytes, size, &(cn_PartId){0});
}

cn_Result random_particles_command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info) {
    ParticleBytes bytes;
    uint32_t command = info->kind >= CN_PART_EMITTER ? 0 : (uint32_t)random_below(random, 3);
    uint32_t size = particles_arguments(random, info, command, vec3d(0, 0.5, 0), &bytes);
    return cn_part_command(world, id, command, &bytes, size);
}
