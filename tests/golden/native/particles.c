// Liquids and grains. Measures and positions go into the digest.
#include "replay.h"

static cn_Result add_particles(cn_World* world, uint32_t kind, const float* f) {
    cn_LiquidOptions liquid;
    cn_GrainsOptions grains;
    cn_part_defaults(world, CN_PART_LIQUID, &liquid);
    cn_part_defaults(world, CN_PART_GRAINS, &grains);
    liquid.spacing = grains.spacing = f[0];
    liquid.viscosity = grains.lifetime = f[1];
    return kind == CN_PART_LIQUID ? cn_part_create(world, kind, &liquid, sizeof liquid, &(cn_PartId){0})
                                  : cn_part_create(world, kind, &grains, sizeof grains, &(cn_PartId){0});
}

static cn_Result measure(Replay* replay, cn_PartId id, uint32_t count, const cn_Shape* shape, const cn_Position* at) {
    cn_ParticleMeasure found;
    double positions[MAX_NUMBERS];
    require(3 * count <= MAX_NUMBERS, "too many particles");
    require(cn_particles_measure(replay->world, id, shape, at, &(cn_Quat){0, 0, 0, 1}, &found) == CN_OK &&
                cn_particles_read_positions(replay->world, id, 0.5F, (cn_Position*)positions) == CN_OK,
            "measuring particles");
    const double sums[] = {found.count,      found.mass,       found.center.x,   found.center.y, found.center.z,
                           found.velocity.x, found.velocity.y, found.velocity.z, found.pressure};
    digest_all(replay, sums, sizeof sums);
    digest_all(replay, positions, count * sizeof(cn_Position));
    return CN_OK;
}

cn_Result follow_particles(Replay* replay, const Command* command) {
    cn_World* world = replay->world;
    const double* d = command->exact;
    const float* f = command->rounded;
    if (is(command, "liquid")) return add_particles(world, CN_PART_LIQUID, f);
    if (is(command, "grains")) return add_particles(world, CN_PART_GRAINS, f);
    if (!is(command, "emitter") && !is(command, "drain") && !is(command, "fill") && !is(command, "scoop") &&
        !is(command, "measure"))
        return follow_fracture(replay, command);
    cn_PartId id = (cn_PartId)d[0];
    cn_PartInfo info;
    require(cn_part_info(world, id, &info) == CN_OK, "finding particles");
    const cn_Position at = {d[2], d[3], d[4]};
    const cn_Quat unturned = {0, 0, 0, 1};
    if (is(command, "emitter")) {
        cn_EmitterDef def = {info.first_body, (cn_BodyId)d[1], at, {f[6], f[7], f[8]}, f[5]};
        return cn_part_create(world, CN_PART_EMITTER, &def, sizeof def, &(cn_PartId){0});
    }
    if (is(command, "drain")) {
        cn_DrainDef def = {info.first_body, (cn_BodyId)d[1], at, unturned, {f[5], f[6], f[7]}, 0};
        return cn_part_create(world, CN_PART_DRAIN, &def, sizeof def, &(cn_PartId){0});
    }
    const cn_Shape* shape = replay->shapes[(uint32_t)d[1]];
    if (is(command, "fill")) return cn_particles_fill(world, id, shape, &at, &unturned, &(cn_Vec3){0, 0, 0});
    if (is(command, "scoop")) return cn_particles_remove(world, id, shape, &at, &unturned);
    return measure(replay, id, ((const cn_Particles*)info.data)->count, shape, &at);
}
