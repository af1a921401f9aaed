#include "wild_arguments.h"

#include "awkward.h"

uint32_t wild_id(Random* random, const cn_World* world, IdLister* list) {
    uint32_t id = busy_pick(random, world, list);
    return random_chance(random, 0.1) ? awkward_word(random, id) : id;
}

float wild_float(Random* random, float usual) {
    return random_chance(random, 0.3) ? awkward_float(random, usual) : usual;
}

Vec3 wild_vector(Random* random, double size) {
    if (random_chance(random, 0.15)) size *= random_scale(random, 1e-12, 1e12);
    Vec3 v = vec3d_round(vec3d_scale(random_in_cube(random), size));
    if (random_chance(random, 0.3)) spoil(random, &v, sizeof v);
    return v;
}

Quat wild_rotation(Random* random) {
    Quat q = random_chance(random, 0.5) ? QUAT_IDENTITY : random_quat(random);
    if (random_chance(random, 0.2)) spoil(random, &q, sizeof q);
    return q;
}

Position wild_position(Random* random, const cn_World* world) {
    const cn_BodyState* state = cn_body_state(world, busy_pick(random, world, cn_world_bodies));
    Position near = state != NULL ? state->position : vec3d(0, 0, 0);
    return random_chance(random, 0.15) ? near : position_add(near, wild_vector(random, 1.5));
}
