#include "random_parts.h"

static Vec3 random_vector(Random* random, double size) {
    return vec3d_round(vec3d_scale(random_in_cube(random), size));
}

static Position place_near(Random* random, const cn_World* world, cn_BodyId body) {
    const cn_BodyState* state = cn_body_state(world, body);
    return vec3d_add(state != NULL ? state->position : vec3d(0, 1, 0), random_in_cube(random));
}

static void vary_force(Random* random, cn_ForceDef* def) {
    def->position = random_in_cube(random);
    def->rotation = random_quat(random);
    def->half_extents = vec3_abs(random_vector(random, 3 * random_below(random, 2)));
    def->region_radius = (float)random_below(random, 3);
    def->velocity = random_vector(random, 5);
    def->direction = vec3d_round(random_direction(random));
    def->point = random_vector(random, 0.2);
    def->length = (float)random_below(random, 2);
    def->pull = def->damping = def->linear = (float)random_between(random, 0, 3);
    def->falloff = (uint32_t)random_below(random, CN_FALLOFF_INVERSE_SQUARE + 1);
    def->per = (uint32_t)random_below(random, CN_PER_AREA + 1);
}

static cn_Result add_force(Random* random, cn_World* world, cn_BodyId body, cn_BodyId other, cn_PartId* id) {
    struct {
        cn_ForceDef def;
        cn_BodyId body;
    } force = {.body = body};
    // Water has the most code.
    int32_t type = random_chance(random, 0.3) ? CN_FORCE_TYPE_WATER : random_below(random, CN_FORCE_TYPE_WATER);
    cn_force_defaults(world, (uint32_t)type, &force.def);
    vary_force(random, &force.def);
    force.def.anchor = random_chance(random, 0.4) ? other : 0;
    force.def.listed = type == CN_FORCE_TYPE_SPRING || random_chance(random, 0.2);
    return cn_part_create(world, CN_PART_FORCE, &force, sizeof force.def + force.def.listed * sizeof body, id);
}

static cn_Result add_grab(Random* random, cn_World* world, cn_BodyId body, cn_PartId* id) {
    cn_GrabDef def;
    cn_grab_defaults(&def);
    def.body = body;
    def.point = place_near(random, world, body);
    def.max_speed = (float)random_below(random, 3);
    def.hold_rotation = random_chance(random, 0.5);
    return cn_part_create(world, CN_PART_GRAB, &def, sizeof def, id);
}

cn_Result random_part(Random* random, cn_World* world, uint32_t kind, cn_BodyId body, cn_BodyId other) {
    cn_PartId id;
    if (kind == CN_PART_GRAB) return add_grab(random, world, body, &id);
    return add_force(random, world, body, other, &id);
}

static cn_Result command(Random* random, cn_World* world, cn_PartId id, const cn_PartInfo* info) {
    Position place = place_near(random, world, info->hosts[0]);
    Quat rotation = random_quat(random);
    if (info->kind == CN_PART_GRAB) {
        return random_chance(random, 0.7)
                   ? cn_part_command(world, id, CN_GRAB_COMMAND_MOVE_TO, &place, sizeof place)
                   : cn_part_command(world, id, CN_GRAB_COMMAND_TURN_TO, &rotation, sizeof rotation);
    }
    cn_ForceDef def = ((const cn_Force*)info->data)->def;
    vary_force(random, &def);
    return cn_part_command(world, id, CN_FORCE_COMMAND_SET, &def, sizeof def);
}

cn_Result random_part_change(Random* random, cn_World* world, cn_PartId id) {
    cn_PartInfo info;
    switch (cn_part_info(world, id, &info) == CN_OK ? random_below(random, 10) : 0) {
    case 0: {
        cn_ExplosionDef def = {random_in_cube(random), 3, 2, CN_FALLOFF_LINEAR, CN_PER_MASS, UINT32_MAX, 0};
        return cn_world_explode(world, &def);
    }
    case 1:
        return cn_part_destroy(world, id);
    case 2:
        return cn_part_set_enabled(world, id, !info.enabled);
    case 3:
        return cn_part_set_tag(world, id, info.tag + 1);
    default:
        return command(random, world, id, &info);
    }
}
