// Adds particles where there is room for them, and removes them.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/particles/particle_kinds.h"
#include "query/search.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/broad_phase/filters.h"
#include "world/broad_phase/proxies.h"
#include "world/islands/islands.h"

// In spacings: the least that a new particle may be from a solid, and from another particle. Any nearer, and the two
// would be thrown apart. The holes in a settled liquid are smaller than that, but an emitter lays its own a little
// closer. Test: physics/particle-flows "never explodes".
#define SOLID_ROOM 0.4F
#define GRAIN_SOLID_ROOM 0.47F
#define OLD_ROOM 0.9F
#define NEW_ROOM 0.8F

// In spacings. The body follows its particles once most of them are this far, so that floats stay precise.
// Test: physics/liquids "far from the origin".
#define STRAYING 512.0F

// A place that is taken, from the first seed, and the next in its bucket.
typedef struct Taken {
    Vec3 position;
    float room;
    int32_t next;
} Taken;

typedef struct Crowd {
    Taken* taken;
    int32_t* buckets;
    int32_t count;
    uint32_t mask;
    float cell; // No room is greater.
} Crowd;

static int32_t* bucket_near(const Crowd* crowd, Vec3 position, int32_t neighbor) {
    F4 scaled = f4_clamp(row_from_vec3(position) / crowd->cell, f4(-1e9F), f4(1e9F));
    I4 cell = __builtin_convertvector(scaled, I4) + (scaled < f4(0));
    cell += (I4){neighbor % 3 - 1, neighbor / 3 % 3 - 1, neighbor / 9 - 1, 0};
    uint32_t hash = (uint32_t)cell[0] * 73856093U ^ (uint32_t)cell[1] * 19349663U ^ (uint32_t)cell[2] * 83492791U;
    return &crowd->buckets[hash & crowd->mask];
}

static void take_place(Crowd* crowd, Vec3 position, float room) {
    int32_t* bucket = bucket_near(crowd, position, 13);
    crowd->taken[crowd->count] = (Taken){position, room, *bucket};
    *bucket = crowd->count++;
}

static bool is_taken(const Crowd* crowd, Vec3 position) {
    for (int32_t neighbor = 0; neighbor < 27; neighbor++) {
        for (int32_t i = *bucket_near(crowd, position, neighbor); i != NONE; i = crowd->taken[i].next) {
            const Taken* taken = &crowd->taken[i];
            if (vec3_length_squared(vec3_sub(taken->position, position)) < taken->room * taken->room) return true;
        }
    }
    return false;
}

// Goes through the particles of all sets that are near a box about `origin`. It only counts them while the crowd has no
// arrays.
static void gather_crowd(const World* world, const Particles* own, Position origin, Box box, Crowd* crowd) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        Particles other;
        if (!particles_of_part(world, part, &other) ||
            (other.slot != own->slot && (!part->head.enabled || !bodies_may_collide(world, own->slot, other.slot))))
            continue;
        float room = 0.5F * (own->spacing + other.spacing) * (own->grains || other.grains ? 1 : OLD_ROOM);
        Vec3d offset = vec3d_sub(world->bodies.placements.data[other.slot].center, origin);
        Box near = box_placed(box_padded(box, room), vec3d_scale(offset, -1));
        if (!boxes_overlap(&near, &(Box){row_from_vec3(other.data->low), row_from_vec3(other.data->high)})) continue;
        crowd->cell = max_f(crowd->cell, room);
        for (int32_t i = 0; i < (int32_t)other.data->count; i++) {
            Vec3 position = particle_at(&other, i)->position;
            if (!boxes_overlap(&near, &(Box){row_from_vec3(position), row_from_vec3(position)})) continue;
            if (crowd->taken == NULL) crowd->count++;
            if (crowd->taken != NULL) take_place(crowd, vec3d_round(position_add(offset, position)), room);
        }
    }
}

// Writes the indices of the seeds that have room into the scratch, and gives how many they are, or NONE.
static int32_t choose_seeds(World* world, const Particles* particles, Position center, int32_t count, SeedMaker* make,
                            const void* context, int32_t** chosen) {
    Box box = EMPTY_BOX;
    for (int32_t i = 0; i < count; i++) {
        F4 place = row_from_vec3(position_sub(make(context, i).position, center));
        box = box_union(box, (Box){place, place});
    }
    float spacing = particles->spacing;
    Crowd crowd = {.cell = spacing, .mask = 15};
    gather_crowd(world, particles, center, box, &crowd);
    int64_t most = (int64_t)crowd.count + count;
    while (crowd.mask < most) crowd.mask = 2 * crowd.mask + 1;
    crowd.taken = part_scratch(world, (uint64_t)most * sizeof(Taken) + (crowd.mask + 1ULL + (uint64_t)count) * 4);
    if (crowd.taken == NULL) return NONE;
    crowd.buckets = memset(crowd.taken + most, NONE, (crowd.mask + (size_t)1) * 4);
    *chosen = crowd.buckets + crowd.mask + 1;
    crowd.count = 0;
    gather_crowd(world, particles, center, box, &crowd);
    int32_t found = 0;
    for (int32_t i = 0; i < count && particles->data->count + (uint32_t)found < particles->max_count; i++) {
        Position position = make(context, i).position;
        Vec3 place = position_sub(position, center);
        if (!vec3_within(place, CN_PARTICLE_RANGE * spacing) || is_taken(&crowd, place) ||
            point_is_blocked(world, particles->slot, position,
                             (particles->grains ? GRAIN_SOLID_ROOM : SOLID_ROOM) * spacing))
            continue;
        take_place(&crowd, place, NEW_ROOM * spacing);
        (*chosen)[found++] = i;
    }
    return found;
}

void particles_weigh(World* world, const Particles* particles) {
    cn_BodyOptions options = world->bodies.records.data[particles->slot].options;
    options.mass = (float)min_d((double)particle_mass(particles) * max_d(particles->data->count, 1), CN_MAX_MASS);
    // Only a change of motion or layer could allocate.
    (void)body_set_options(world, particles->slot, &options);
    body_wake(world, particles->slot);
    proxy_update(world, particles->slot);
}

bool particles_add(World* world, Particles* particles, int32_t count, SeedMaker* make, const void* context) {
    if (count == 0) return true;
    uint32_t before = particles->data->count;
    Position center = before == 0 ? position_limited(make(context, count / 2).position)
                                  : world->bodies.placements.data[particles->slot].center;
    query_prepare(world, count);
    int32_t* chosen;
    int32_t found = choose_seeds(world, particles, center, count, make, context, &chosen);
    if (found <= 0) return found == 0;
    if (!part_store_resize(world, particles->part, particles_size(particles->grains, before + (uint32_t)found)))
        return false;
    particles_cut(particles, part_data(world, particles->part), particles->grains);
    cn_Particles* data = particles->data;
    // A push that the body has not yet handed on is not for these.
    Vec3 pending = world->bodies.states.data[particles->slot].velocity;
    for (int32_t i = 0; i < found; i++, data->made++) {
        Seed seed = make(context, chosen[i]);
        StoredParticle* particle = particle_at(particles, (int32_t)data->count++);
        particle->position = position_sub(seed.position, center);
        particle->velocity = vec3d_round_within(vec3_widen(vec3_sub(seed.velocity, pending)), CN_MAX_RATE);
        if (particles->grains) ((StoredGrain*)particle)->serial = data->made;
    }
    particles_fit_box(particles);
    if (before == 0) body_teleport(world, particles->slot, center, QUAT_IDENTITY);
    particles_weigh(world, particles);
    return true;
}

uint32_t particles_sweep(World* world, Particles* particles) {
    int32_t kept = 0;
    int32_t count = (int32_t)particles->data->count;
    for (int32_t i = 0; i < count; i++) {
        if (particle_at(particles, i)->age < 0) continue;
        if (kept < i) memcpy(particle_at(particles, kept), particle_at(particles, i), particles->stride);
        kept++;
    }
    if (kept == count) return 0;
    particles->data->count = (uint32_t)kept;
    // Shrinking allocates nothing, and leaves this part's data where it is.
    (void)part_store_resize(world, particles->part, particles_size(particles->grains, (uint32_t)kept));
    particles_fit_box(particles);
    particles_weigh(world, particles);
    return (uint32_t)(count - kept);
}

// Each particle that is beside a body has one vote, so what falls for ever cannot drag the body away from a pond. If
// none is, all have.
void particles_recenter(World* world, const Particles* particles) {
    const cn_Particles* data = particles->data;
    float far = STRAYING * particles->spacing;
    if (vec3_within(data->low, far) && vec3_within(data->high, far)) return;
    I4 tallies[2] = {0};
    int32_t voters[2] = {0};
    for (int32_t i = 0; i < (int32_t)data->count; i++) {
        F4 position = row_from_vec3(particle_at(particles, i)->position);
        bool beside = signbit(particle_at(particles, i)->pressure);
        tallies[beside] += (position < f4(-far)) - (position > f4(far));
        voters[beside]++;
    }
    I4 votes = tallies[voters[1] > 0];
    I4 count = i4(voters[voters[1] > 0]);
    Vec3 shift = vec3_from_row(f4_keep(2 * votes > count, f4(far)) - f4_keep(2 * votes < -count, f4(far)));
    if (vec3_is_zero(shift)) return;
    for (int32_t i = 0; i < (int32_t)data->count; i++)
        particle_at(particles, i)->position = vec3_sub(particle_at(particles, i)->position, shift);
    particles_fit_box(particles);
    History history = world->bodies.histories.data[particles->slot];
    history.position = position_limited(position_add(history.position, shift));
    body_teleport(world, particles->slot,
                  position_limited(position_add(world->bodies.states.data[particles->slot].position, shift)),
                  QUAT_IDENTITY);
    world->bodies.histories.data[particles->slot] = history;
}
