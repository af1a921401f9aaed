// Grains, by the discrete element method (Cundall and Strack, 1979): spheres that do not turn, with a spring along each
// contact and one across it. That one gives way at Coulomb's limit, and is remembered from step to step, so a heap does
// not creep. Each of two grains keeps its own copy, and both work out the same numbers.
#define CN_OPTIMIZE_FOR_SPEED

#include "base/hash.h"
#include "solver/particles/cloud.h"

// A share of the mean by which sizes differ either way. Grains that were all alike would set into a crystal.
// Test: physics/grains "heaps".
#define SIZE_SPREAD 0.05F

// The stiffness across a contact, over that along it.
// Test: physics/grains "stays still".
#define SHEAR_SHARE 0.4F

// A stored spring is a tag, and three signed numbers that go up to this many spacings.
#define TAG_BITS 16
#define SPRING_BITS 16
#define LONGEST_SPRING 0.25F
#define SPRING_STEPS ((1 << (SPRING_BITS - 1)) - 1)

// Friction between grains, and the angle at which they were measured to heap with it.
// Test: physics/grains "heaps".
static const float REPOSES[][2] = {{0.05F, 0.35F}, {0.115F, 0.46F}, {0.172F, 0.54F}, {0.245F, 0.628F}, {0.32F, 0.7F}};

float grains_friction(float angle_of_repose) {
    size_t k = 1;
    while (k + 1 < sizeof REPOSES / sizeof *REPOSES && REPOSES[k][1] < angle_of_repose) k++;
    float share = (angle_of_repose - REPOSES[k - 1][1]) / (REPOSES[k][1] - REPOSES[k - 1][1]);
    return REPOSES[k - 1][0] + share * (REPOSES[k][0] - REPOSES[k - 1][0]);
}

INLINE StoredGrain* grain_at(const Cloud* cloud, int32_t i) {
    return (StoredGrain*)particle_at(&cloud->own, cloud->order[i].value);
}

// Rounding is the same either side of zero, so the two copies of a spring stay opposite. It goes up from a `dither`
// that varies from step to step, or a slow enough slip would never add to the spring.
INLINE uint64_t pack_spring(F4 spring, float spacing, float dither) {
    F4 scaled =
        f4_clamp(f4_finite(spring * (SPRING_STEPS / (LONGEST_SPRING * spacing))), f4(-SPRING_STEPS), f4(SPRING_STEPS));
    I4 steps = __builtin_convertvector(scaled + f4_flip_sign(f4(dither), scaled), I4) & ((1 << SPRING_BITS) - 1);
    return (uint64_t)steps[0] << TAG_BITS | (uint64_t)steps[1] << (TAG_BITS + SPRING_BITS) |
           (uint64_t)steps[2] << (TAG_BITS + 2 * SPRING_BITS);
}

INLINE F4 unpack_spring(uint64_t bits, float spacing) {
    I4 steps = {(int32_t)(bits >> TAG_BITS), (int32_t)(bits >> (TAG_BITS + SPRING_BITS)),
                (int32_t)(bits >> (TAG_BITS + 2 * SPRING_BITS)), 0};
    steps = ((steps & ((1 << SPRING_BITS) - 1)) ^ (SPRING_STEPS + 1)) - (SPRING_STEPS + 1);
    return __builtin_convertvector(steps, F4) * (LONGEST_SPRING * spacing / SPRING_STEPS);
}

void grains_take(Cloud* cloud, int32_t i) {
    const StoredGrain* grain = grain_at(cloud, i);
    float size = (float)(uint32_t)(hash_word(HASH_SEED, grain->serial) >> 48) / 32767.5F - 1;
    cloud->at[i][3] = 0.5F * GRAIN_DIAMETER * cloud->spacing * (1 + SIZE_SPREAD * size);
    cloud->tags[i] = (grain->serial + cloud->own.part->head.id * 2654435761U) % (1U << TAG_BITS);
    cloud->wall_springs[i] = unpack_spring(grain->wall_spring, cloud->spacing);
}

void grains_take_springs(const Cloud* cloud, int32_t i) {
    const uint64_t* stored = grain_at(cloud, i)->springs;
    I4 tags[2];
    for (int32_t k = 0; k < GRAIN_SPRINGS; k++) tags[k / LANES][k % LANES] = (int32_t)(stored[k] % (1U << TAG_BITS));
    for (const Neighborhood* near = cloud->neighborhoods; near < cloud->neighborhoods + cloud->neighborhood_count;
         near++) {
        size_t first = (size_t)i * (size_t)near->room;
        for (size_t group = first; near->springs != NULL && group < first + near->groups[i]; group++) {
            F4 springs[LANES];
            UNROLLED
            for (int32_t lane = 0; lane < LANES; lane++) {
                I4 tag = i4((int32_t)near->source->tags[((const int32_t*)&near->lists[group])[lane]]);
                uint32_t found = mask_bits(tags[0] == tag) | mask_bits(tags[1] == tag) << LANES;
                springs[lane] = found == 0 ? f4(0) : unpack_spring(stored[__builtin_ctz(found)], near->spacing);
            }
            near->springs[group] = wide3_from(f4_transpose(springs[0], springs[1], springs[2], springs[3]));
        }
    }
}

void grains_store_springs(const Cloud* cloud, int32_t i) {
    StoredGrain* grain = grain_at(cloud, i);
    float dither = (float)((uint32_t)cloud->cluster->world->tick * 157 % 256) / 256;
    grain->wall_spring = pack_spring(cloud->wall_springs[i], cloud->spacing, dither);
    memset(grain->springs, 0, sizeof grain->springs);
    int32_t count = 0;
    for (const Neighborhood* near = cloud->neighborhoods; near < cloud->neighborhoods + cloud->neighborhood_count;
         near++) {
        size_t first = (size_t)i * (size_t)near->room;
        for (size_t group = first; near->springs != NULL && group < first + near->groups[i]; group++) {
            Wide3 springs = near->springs[group];
            F4x4 fields = f4_transpose(springs.x, springs.y, springs.z, f4(0));
            for (uint32_t lanes = mask_bits(wide3_dot(springs, springs) > f4(0)); lanes != 0 && count < GRAIN_SPRINGS;
                 lanes &= lanes - 1) {
                int32_t lane = __builtin_ctz(lanes);
                grain->springs[count++] = pack_spring(fields.row[lane], near->spacing, dither) |
                                          near->source->tags[((const int32_t*)&near->lists[group])[lane]];
            }
        }
    }
}

// k = m c² / s²
INLINE float contact_stiffness(const Cloud* cloud) {
    return cloud->mass * cloud->stiffness / (cloud->spacing * cloud->spacing);
}

// Only the first wall, which is the nearest, has friction. `spring` gets what that leaves of its shear.
WallForce grains_wall_force(const Cloud* cloud, int32_t i, int32_t wall, F4* spring) {
    float radius = cloud->at[i][3];
    float overlap = radius - wall_distance_ahead(cloud, i, wall);
    if (!(overlap > 0 && cloud->walls[wall].least > 0)) return (WallForce){0};
    overlap = min_f(overlap, radius);
    F4 normal = cloud->planes[wall] * XYZ;
    float stiffness = contact_stiffness(cloud) / cloud->mass;
    if (wall != MOST_WALLS * i) return (WallForce){normal * (stiffness * overlap), stiffness, 0};
    F4 slip = wall_slip(cloud, i, wall);
    F4 shear = cloud->wall_springs[i] - normal * row_dot(normal, cloud->wall_springs[i]) + slip;
    F4 pull = shear + slip * (cloud->lead / cloud->interval);
    float kept = min_f(1, cloud->walls[wall].grip * overlap / (SHEAR_SHARE * row_length(pull) + FLT_MIN));
    *spring = shear * kept;
    return (WallForce){(normal * overlap - pull * (SHEAR_SHARE * kept)) * stiffness, stiffness,
                       2 * SHEAR_SHARE * stiffness * kept};
}

static void add_contacts(const Cloud* cloud, const Neighborhood* neighborhood, int32_t begin, int32_t end) {
    const Neighborhood near = *neighborhood;
    const F4* places = near.source->ahead;
    const F4* velocities = near.source->velocity;
    float scale = min_f(contact_stiffness(cloud), contact_stiffness(near.source)) * cloud->interval / cloud->mass;
    F4 limit = f4(min_f(cloud->friction, near.source->friction) / SHEAR_SHARE);
    F4 interval = f4(cloud->interval);
    F4 lead = f4(cloud->lead);
    for (int32_t i = begin; i < end; i++) {
        Wide3 own = wide3_of_row(cloud->ahead[i] + near.offset);
        F4 radius = f4(cloud->ahead[i][3]);
        Wide3 velocity = wide3_of_row(cloud->velocity[i]);
        Wide3 sum = WIDE3_ZERO;
        F4 deepest = f4(0);
        size_t first = (size_t)i * (size_t)near.room;
        for (size_t group = first; group < first + near.groups[i]; group++) {
            F4x4 other = gather_rows(places, &near.lists[group]);
            Wide3 apart = wide3_sub(own, wide3_from(other));
            F4 squared = wide3_dot(apart, apart);
            F4 reach = radius + other.row[3];
            if (mask_bits(squared < reach * reach) == 0) {
                near.springs[group] = WIDE3_ZERO;
                continue;
            }
            F4 distance = f4_sqrt(squared + FLT_MIN);
            F4 overlap = f4_max(reach - distance, f4(0));
            Wide3 normal = wide3_scale(apart, 1 / distance);
            Wide3 slip = wide3_sub(velocity, wide3_from(gather_rows(velocities, &near.lists[group])));
            slip = wide3_add_scaled(slip, normal, -wide3_dot(normal, slip));
            Wide3 shear = near.springs[group];
            shear = wide3_add_scaled(wide3_add_scaled(shear, normal, -wide3_dot(normal, shear)), slip, interval);
            Wide3 pull = wide3_add_scaled(shear, slip, lead);
            F4 kept = f4_min(f4(1), limit * overlap / f4_sqrt(wide3_dot(pull, pull) + FLT_MIN));
            near.springs[group] = wide3_scale(shear, kept);
            sum = wide3_add_scaled(wide3_add_scaled(sum, normal, overlap), pull, -SHEAR_SHARE * kept);
            deepest += overlap;
        }
        cloud->spare[i] += wide3_total(sum) * scale;
        // A grain in a heap has about five contacts.
        cloud->compression[i] += f4_sum(deepest) * (0.2F / near.spacing);
    }
}

void grains_push(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    for (int32_t i = begin; i < end; i++) {
        F4 acceleration = cloud->member->acceleration;
        F4 spring = f4(0);
        for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++)
            acceleration += grains_wall_force(cloud, i, k, &spring).acceleration + wall_rest(cloud, i, k);
        cloud->wall_springs[i] = spring;
        cloud->spare[i] = cloud->velocity[i] + acceleration * cloud->interval;
        cloud->compression[i] = 0;
    }
    for (const Neighborhood* near = cloud->neighborhoods; near < cloud->neighborhoods + cloud->neighborhood_count;
         near++) {
        if (near->springs != NULL) add_contacts(cloud, near, begin, end);
        if (near->springs == NULL) liquid_add_pressures(cloud, near, cloud->spare, begin, end);
    }
}
