#define CN_OPTIMIZE_FOR_SIZE

#include "parts/fracture/blast.h"

#include "parts/forces/explosion.h"
#include "world/bodies/bodies.h"

// A bound on the coordinates of an explosion from a body that it reaches, whose size and radius are each in the limit.
#define MAX_OFFSET (16 * CN_MAX_SIZE)

static Vec3 to_local(const BodyState* state, Position point) {
    return quat_unrotate(state->rotation, vec3d_round_within(vec3d_sub(point, state->position), MAX_OFFSET / 2));
}

cn_Blast blast_on(const World* world, int32_t slot, const cn_ExplosionDef* def) {
    const BodyState* state = &world->bodies.states.data[slot];
    double reach = (double)def->radius + world->bodies.fits.data[slot].outer_radius;
    ExplosionPush push;
    if (vec3d_length_squared(vec3d_sub(world->bodies.placements.data[slot].center, def->position)) > reach * reach ||
        !explosion_push(world, slot, def, &push))
        return (cn_Blast){0};
    return (cn_Blast){to_local(state, def->position),
                      to_local(state, push.point),
                      (float)clamp_d(push.impulse, -CN_MAX_LOAD, CN_MAX_LOAD),
                      def->radius,
                      def->falloff,
                      0};
}

bool blast_is_valid(const cn_Blast* blast) {
    return vec3_within(blast->center, MAX_OFFSET) && vec3_within(blast->nearest, MAX_OFFSET) &&
           fabsf(blast->impulse) <= CN_MAX_LOAD && in_range(blast->radius, 0, FLT_MAX);
}

float blast_reach(const cn_Blast* blast) {
    double gap_squared = vec3d_length_squared(vec3_widen(vec3_sub(blast->nearest, blast->center)));
    return (float)clamp_d(sqrt(max_d((double)blast->radius * blast->radius - gap_squared, 0)), CN_MIN_SIZE, FLT_MAX);
}

// The velocity that the explosion gives a piece, for each unit that it gives the nearest.
static Vec3d share_of(const World* world, int32_t slot, const cn_Blast* blast, Position from, Position nearest) {
    Position center = world->bodies.placements.data[slot].center;
    double least = vec3d_length(vec3d_sub(nearest, from));
    double gap = vec3d_length(vec3d_sub(center, from)) - world->bodies.fits.data[slot].outer_radius;
    double share = gap <= least                          ? 1
                   : gap >= blast->radius                ? 0
                   : blast->falloff == CN_FALLOFF_LINEAR ? (blast->radius - gap) / (blast->radius - least)
                                                         : 1;
    return vec3d_scale(explosion_direction(world, from, nearest, center), share);
}

// The body itself comes after its new pieces. NONE if it stands fast.
static int32_t piece_slot(const World* world, const cn_Fracture* fracture, uint32_t i) {
    int32_t slot =
        id_map_find(&world->bodies.ids, i < fracture->piece_count ? fracture->first_piece + i : fracture->body);
    return body_is_dynamic(world, slot) ? slot : NONE;
}

void blast_scatter(World* world, const cn_Blast* blast, const cn_Fracture* fracture, double mass, bool was_dynamic) {
    const BodyState* whole = &world->bodies.states.data[id_map_find(&world->bodies.ids, fracture->body)];
    Position from = position_add(whole->position, quat_rotate(whole->rotation, blast->center));
    Vec3d mean = vec3d(0, 0, 0);
    for (uint32_t i = 0; was_dynamic && i <= fracture->piece_count; i++) {
        int32_t slot = piece_slot(world, fracture, i);
        mean = vec3d_add_scaled(mean, share_of(world, slot, blast, from, fracture->point),
                                world->bodies.records.data[slot].mass / mass);
    }
    for (uint32_t i = 0; i <= fracture->piece_count; i++) {
        int32_t slot = piece_slot(world, fracture, i);
        if (slot == NONE) continue;
        const BodyState* state = &world->bodies.states.data[slot];
        Vec3d share = vec3d_sub(share_of(world, slot, blast, from, fracture->point), mean);
        Vec3d velocity = vec3d_add_scaled(vec3_widen(state->velocity), share, blast->impulse / mass);
        body_set_velocities(world, slot, vec3d_round_within(velocity, CN_MAX_RATE), state->angular_velocity);
    }
}
