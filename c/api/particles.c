// Reads liquids and grains, and turns shapes into commands for them, so that a recording needs no shape.
#define CN_OPTIMIZE_FOR_SIZE

#include "base/errors.h"
#include "parts/life.h"
#include "parts/particles/particle_kinds.h"
#include "world/status.h"

static cn_Result find(const World* world, cn_PartId id, Particles* particles) {
    const GamePart* part = part_store_find(&world->parts, id);
    if (part == NULL) return CN_UNKNOWN_PART;
    return arg_holds(particles_of_part(world, part, particles), "id", "must name a liquid or grains")
               ? CN_OK
               : CN_INVALID_ARGUMENT;
}

static cn_Result find_region(const World* world, cn_PartId id, const Shape* shape, const Position* position,
                             const Quat* rotation, Particles* particles, Region* region) {
    cn_Result result = find(world, id, particles);
    if (result != CN_OK) return result;
    Quat unit = *rotation;
    if (!arg_position("position", position) || !arg_rotation("rotation", &unit)) return CN_INVALID_ARGUMENT;
    if (shape != NULL && shape->kind == SHAPE_DEFORMABLE) return CN_WRONG_SHAPE;
    *region = region_make(shape, *position, unit);
    return CN_OK;
}

static Position position_of(const World* world, const Particles* particles, int32_t i) {
    return position_add(world->bodies.placements.data[particles->slot].center, particle_at(particles, i)->position);
}

static Vec3 velocity_of(const World* world, const Particles* particles, int32_t i) {
    return vec3_add_scaled(world->bodies.states.data[particles->slot].velocity, particle_at(particles, i)->velocity,
                           body_is_awake(world, particles->slot));
}

cn_Result cn_particles_read_positions(const cn_World* world, cn_PartId id, float alpha, cn_Position* positions) {
    Particles particles;
    cn_Result result = find(world, id, &particles);
    if (result != CN_OK) return result;
    if (!arg_in_range("alpha", alpha, 0, 1)) return CN_INVALID_ARGUMENT;
    bool moved = world->bodies.histories.data[particles.slot].moved_tick == world->tick;
    float back = moved ? (alpha - 1) * world->dt * (float)world->collision_steps : 0;
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++)
        positions[i] =
            position_add(position_of(world, &particles, i), vec3_scale(particle_at(&particles, i)->velocity, back));
    return CN_OK;
}

cn_Result cn_particles_read_velocities(const cn_World* world, cn_PartId id, cn_Vec3* velocities) {
    Particles particles;
    cn_Result result = find(world, id, &particles);
    for (int32_t i = 0; result == CN_OK && i < (int32_t)particles.data->count; i++)
        velocities[i] = velocity_of(world, &particles, i);
    return result;
}

cn_Result cn_particles_fill(cn_World* world, cn_PartId id, const cn_Shape* shape, const cn_Position* position,
                            const cn_Quat* rotation, const cn_Vec3* velocity) {
    Particles particles;
    Region region;
    cn_NewParticles* places;
    cn_Result result = world_status(world);
    if (result != CN_OK || (result = find_region(world, id, shape, position, rotation, &particles, &region)) != CN_OK ||
        (result = region_list_places(world, &particles, &region, &places)) != CN_OK)
        return result;
    places->velocity = *velocity;
    return cn_part_command(world, id, CN_PARTICLES_COMMAND_ADD, places,
                           (uint32_t)(sizeof *places + places->count * sizeof(Position)));
}

cn_Result cn_particles_remove(cn_World* world, cn_PartId id, const cn_Shape* shape, const cn_Position* position,
                              const cn_Quat* rotation) {
    Particles particles;
    Region region;
    cn_Result result = world_status(world);
    if (result != CN_OK || (result = find_region(world, id, shape, position, rotation, &particles, &region)) != CN_OK)
        return result;
    uint32_t* indices = part_input_room(world, particles.data->count * (uint32_t)sizeof *indices);
    if (indices == NULL) return CN_OUT_OF_MEMORY;
    uint32_t count = 0;
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++) {
        if (region_has(&region, position_of(world, &particles, i))) indices[count++] = (uint32_t)i;
    }
    return cn_part_command(world, id, CN_PARTICLES_COMMAND_REMOVE, indices, count * (uint32_t)sizeof *indices);
}

cn_Result cn_particles_measure(const cn_World* world, cn_PartId id, const cn_Shape* shape, const cn_Position* position,
                               const cn_Quat* rotation, cn_ParticleMeasure* measure) {
    Particles particles;
    Region region;
    cn_Result result = find_region(world, id, shape, position, rotation, &particles, &region);
    if (result != CN_OK) return result;
    Vec3d center = {0};
    Vec3d velocity = {0};
    double pressure = 0;
    uint32_t count = 0;
    for (int32_t i = 0; i < (int32_t)particles.data->count; i++) {
        if (!region_has(&region, position_of(world, &particles, i))) continue;
        center = position_add(center, particle_at(&particles, i)->position);
        velocity = position_add(velocity, velocity_of(world, &particles, i));
        pressure += fabsf(particle_at(&particles, i)->pressure);
        count++;
    }
    *measure = (cn_ParticleMeasure){0};
    if (count == 0) return CN_OK;
    double volume = count * (double)particles.spacing * particles.spacing * particles.spacing;
    *measure = (cn_ParticleMeasure){
        vec3d_add_scaled(world->bodies.placements.data[particles.slot].center, center, 1.0 / count),
        volume,
        volume * particles.density,
        vec3d_round(vec3d_scale(velocity, 1.0 / count)),
        (float)(pressure / count),
        count,
        0};
    return CN_OK;
}
