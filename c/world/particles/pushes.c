#define CN_OPTIMIZE_FOR_SIZE

#include "world/particles/pushes.h"

#include "world/broad_phase/proxies.h"
#include "world/deformables/point_loads.h"
#include "world/islands/islands.h"

// In spacings beyond the nearest particle: the least reach of a push. With less, that one would take it all.
// Test: physics/particle-forces "an impulse at a place".
#define LEAST_REACH 2.0F

// In metres a second. A push reaches further until it gives no particle more than this, or twice what it would give
// them all. Otherwise a bullet would send one drop off at hundreds of metres a second.
// Test: physics/particle-forces "an impulse at a place".
#define MOST_KICK 10.0

void particle_kick(const World* world, const Particles* particles, int32_t i, Vec3d gain) {
    Vec3* velocity = &particle_at(particles, i)->velocity;
    double most = max_d(world->bodies.records.data[particles->slot].options.max_speed, vec3_length(*velocity));
    // Adding zero turns -0 into 0.
    *velocity = vec3_add(vec3d_round_within(position_add(gain, *velocity), min_d(most, CN_MAX_RATE)), vec3(0, 0, 0));
}

void particles_wake(World* world, const Particles* particles) {
    particles_fit_box(particles);
    body_wake(world, particles->slot);
    proxy_update(world, particles->slot);
}

// A particle takes its weight over `sum` of a push.
typedef struct Spread {
    Vec3d place;
    double inner, width; // In squared distances: the nearest particle's, and how much further the weight lasts.
    double sum;
} Spread;

static double squared_distance(const Particles* particles, int32_t i, Vec3d place) {
    return vec3d_length_squared(vec3d_sub(vec3_widen(particle_at(particles, i)->position), place));
}

static double weight_at(const Particles* particles, const Spread* spread, int32_t i) {
    double left = max_d(1 - (squared_distance(particles, i, spread->place) - spread->inner) / spread->width, 0);
    return left * left;
}

static Spread spread_of(const World* world, const Particles* particles, double impulse, Vec3 place, double reach) {
    int32_t count = (int32_t)particles->data->count;
    reach = max_d(reach, LEAST_REACH * particles->spacing);
    Spread spread = {.place = vec3_widen(place), .inner = DBL_MAX, .width = reach * reach};
    for (int32_t i = 0; i < count; i++)
        spread.inner = min_d(spread.inner, squared_distance(particles, i, spread.place));
    double least = min_d(impulse / (particle_mass(particles) * MOST_KICK * world->settings.length_unit), 0.5 * count);
    for (;; spread.width *= 2) {
        spread.sum = 0;
        for (int32_t i = 0; i < count; i++) spread.sum += weight_at(particles, &spread, i);
        if (!(spread.sum < least)) return spread;
    }
}

void particles_apply_impulse(World* world, const Particles* particles, Vec3 impulse, Vec3 place) {
    if (vec3_is_zero(impulse) || particles->data->count == 0) return;
    Spread spread = spread_of(world, particles, vec3d_length(vec3_widen(impulse)), place, 0);
    Vec3d gain = vec3d_scale(vec3_widen(impulse), 1 / (spread.sum * particle_mass(particles)));
    for (int32_t i = 0; i < (int32_t)particles->data->count; i++)
        particle_kick(world, particles, i, vec3d_scale(gain, weight_at(particles, &spread, i)));
    particles_wake(world, particles);
}

bool particles_add_force(World* world, const Particles* particles, Vec3 force, Vec3 place, float reach) {
    ActiveDeformable* active = deformable_find_active(world, particles->slot);
    int32_t count = (int32_t)particles->data->count;
    if (active == NULL || count == 0) return true;
    Medium* media = active_media(world, active, count);
    if (media == NULL) return false;
    Spread spread = spread_of(world, particles, vec3d_length(vec3_widen(force)) * world->dt, place, reach);
    for (int32_t i = 0; i < count; i++) {
        double weight = weight_at(particles, &spread, i);
        if (weight > 0) medium_add_force(&media[i], vec3d_scale(vec3_widen(force), weight / spread.sum));
    }
    return true;
}

Vec3 particles_load_on(const World* world, const Particles* particles, int32_t slot) {
    for (int32_t i = 0; i < PARTICLE_LOAD_COUNT && particles->loads[i].body != 0; i++) {
        if (particles->loads[i].body == world->bodies.records.data[slot].id) return particles->loads[i].force;
    }
    return vec3(0, 0, 0);
}
