#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/inertia.h"

#include "world/tolerances.h"

// Shares of a member's mass, and of that whose weight it bears. The micro-steps shorten until the added inertia is
// within their sum. More would slow a cloth that swings, or a load that falls over a pulley. Test: physics/ropes
// "Atwood". Benchmark: cloth.
#define ADDED_TO_OWN 0.1F
#define ADDED_TO_BORNE 0.03F

// In multiples of its own. A point that is crushed between two walls would otherwise gain inertia without end.
#define MOST_INERTIA 1e5F

float creep_share(const Member* member, float most) {
    float borne = 0;
    for (int32_t i = 0; i < carried_load_count(member->own.data); i++) borne += vec3_length(member->own.loads[i].force);
    float weight = member->mass * USUAL_GRAVITY * speed_unit(member->cluster->world);
    return min_f(CREEP_TIME / (CREEP_TIME + 0.5F * member->cluster->world->dt), most) * (borne / (borne + weight));
}

float inertia_adapt(Member* member) {
    const Cluster* cluster = member->cluster;
    float decay = 1 + INERTIA_DECAY * cluster->bodies->h;
    float added = 0;
    for (Particle* particle = member->particles; particle < member->particles + member->count; particle++) {
        float need = particle->previous[3];
        float own = particle->velocity[3];
        float inverse = particle->shift[3];
        if ((need <= 1 && inverse == own) || inverse == 0) continue;
        if (need < SPARE_NEED) {
            inverse = min_f(own, inverse * decay);
        } else if (inverse * MOST_INERTIA > own) {
            inverse /= inertia_growth(f4(need))[0];
        }
        particle->shift[3] = inverse;
        added += 1 / inverse - 1 / own;
    }
    if (added == 0) return 0;
    float borne = 0;
    for (const Link* link = member->links; link < member->links + member->link_count; link++)
        borne += row_length(link->impulse);
    return added / (ADDED_TO_OWN * member->mass +
                    ADDED_TO_BORNE * borne / (cluster->bodies->h * USUAL_GRAVITY * speed_unit(cluster->world)));
}

void inertia_rescale(Member* member, float squared_ratio, bool first) {
    for (Particle* particle = member->particles; particle < member->particles + member->count; particle++) {
        if (first || particle->shift[3] < particle->velocity[3])
            particle->shift[3] = min_f(particle->velocity[3], particle->shift[3] * squared_ratio);
    }
}
