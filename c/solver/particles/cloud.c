// Copies particles into clouds and back, and orders what a micro-step does to them.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/particles/cloud.h"

#include "world/tolerances.h"

// In spacings: how far sound goes from one kick to the next. Much further is unstable.
// Test: physics/liquids "a level", physics/grains "stays still".
#define LIQUID_COURANT 1.1F
#define GRAINS_COURANT 0.42F

// Shares of the time between kicks, by which forces look ahead. That damps a liquid's sound, and grains' bouncing.
// Test: physics/liquids "sleeps", physics/grains "stays still".
#define LIQUID_LEAD 0.25F
#define GRAINS_LEAD 1.0F

// The mean compression that the speed of sound is set for: of a liquid, of grains, and of grains under a body.
// Benchmark: dam-break, grains.
#define LIQUID_COMPRESSION 0.0075F
#define GRAINS_COMPRESSION 0.035F
#define BEARING_COMPRESSION 0.1F

// In spacings of its own weight: the least load that it is set for. Softer particles would pass each other in a splash.
// Test: physics/particle-contacts "does not leak".
#define LEAST_LOAD 2.0F

// In seconds, and as a share. The speed of sound rises over the first. It falls over the second, but only to save a
// kick, and if it is then needed by less than the share. Any quicker, and its changes would shake what is at rest.
// Test: physics/liquids "sleeps".
#define STIFFENING_TIME 0.1F
#define SOFTENING_TIME 2.0F
#define SPARE_STIFFNESS 0.9F

// The most that it heads for, as a share of what it is. Stiffening what is squeezed adds energy, so a blow must be over
// before much of that is done. Test: physics/particle-contacts "gains no energy".
#define MOST_STIFFENING 0.25F

// In multiples of the compression that is allowed: that at which it stiffens for a heavy body, and that which the
// body's weight then makes. Test: physics/particle-contacts "a piston".
#define SQUEEZED_SHARE 1.2F
#define BURDENED_SHARE 1.5F

// In spacings. It also falls as neighbours move this far against each other, since a flow is not shaken by that.
// Benchmark: dam-break.
#define SOFTENING_TRAVEL 10.0F

// In spacings: how far neighbours may move against each other before their lists are made anew.
// Benchmark: dam-break.
#define LISTED_TRAVEL 2.0F

// In metres a second: how fast a particle leaves a body that it was found in.
// Test: physics/particle-contacts "made in".
#define LEAVING_SPEED 1.0F

// Times the factor of cohesion: the pressure that only balances that, and is left out of readings.
// Test: physics/liquids "still water".
#define COHESIVE_PRESSURE 0.0537F

// In metres a second: a cap that keeps every number finite.
#define MOST_SPEED 1000.0F

// In groups of four. A liquid's particle has about 32 neighbours, and a grain about 10.
#define LIQUID_ROOM 10
#define GRAINS_ROOM 4
#define MOST_ROOM 60

// It names each one `cloud`.
#define EACH_CLOUD(cluster)                                                                                            \
    for (Cloud* cloud = (cluster)->clouds; cloud < (cluster)->clouds + (cluster)->cloud_count; cloud++)

static bool has_triangles(const World* world, int32_t slot) {
    return shape_has_surface(world->bodies.shapes.data[slot]) && !body_is_deformable(world, slot);
}

static int32_t dynamic_neighbors(const World* world, int32_t slot, int32_t* all, int32_t* surfaces) {
    int32_t count = 0;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (!pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)])) continue;
        ++*all;
        *surfaces += has_triangles(world, edge_other(world, edge));
        count += body_is_dynamic(world, edge_other(world, edge));
    }
    return count;
}

int32_t cloud_lay_out(Cluster* cluster, Cloud* cloud, const GamePart* part, Arena* arena) {
    *cloud = (Cloud){.cluster = cluster};
    particles_of_part(cluster->world, part, &cloud->own);
    int32_t count = cloud->count = (int32_t)cloud->own.data->count;
    cloud->grains = cloud->own.grains;
    cloud->spacing = cloud->own.spacing;
    cloud->mass = particle_mass(&cloud->own);
    cloud->at = arena_take(arena, count + 1, sizeof(F4));
    cloud->velocity = arena_take(arena, count + 1, sizeof(F4));
    cloud->ahead = arena_take(arena, count + LANES, sizeof(F4));
    cloud->spare = arena_take(arena, count + 1, sizeof(F4));
    cloud->compression = arena_take(arena, count, sizeof(float));
    if (cloud->grains) {
        cloud->tags = arena_take(arena, count + 1, sizeof(uint32_t));
        cloud->wall_springs = arena_take(arena, count, sizeof(F4));
    } else {
        cloud->fullness = arena_take(arena, count, sizeof(float));
        cloud->firmnesses = arena_take(arena, count, 1);
    }
    cloud->order = arena_take(arena, count, sizeof(SortEntry));
    cloud->block_starts = arena_take(arena, count + 1, sizeof(int32_t));
    cloud->allowances = arena_take(arena, count, sizeof(float));
    cloud->neighborhoods = arena_take(arena, cluster->cloud_count, sizeof(Neighborhood));
    cloud->planes = arena_take(arena, (int64_t)MOST_WALLS * count, sizeof(F4));
    cloud->walls = arena_take(arena, (int64_t)MOST_WALLS * count, sizeof(Wall));
    cloud->wall_counts = arena_take(arena, count, 1);
    int32_t links = 0;
    int32_t surfaces = 0;
    int32_t dynamic = dynamic_neighbors(cluster->world, cloud->own.slot, &links, &surfaces);
    cloud->surfaces = arena_take(arena, surfaces, sizeof(int32_t));
    cloud->starts = arena_take(arena, surfaces > 0 ? count : 0, sizeof(F4));
    cloud->pressing = arena_take(arena, dynamic > 0 ? count : 0, sizeof(int32_t));
    cloud->motions = arena_take(arena, links, sizeof(WallMotion));
    cloud->loads = arena_take(arena, dynamic, sizeof(WallLoad));
    if (cluster->member_count > 0) cloud->touches = arena_take(arena, (int64_t)MOST_TOUCHES * count, sizeof(Touch));
    return links;
}

static bool clouds_are_near(const Cloud* cloud, const Cloud* other) {
    const World* world = cloud->cluster->world;
    for (int32_t edge = world->bodies.records.data[cloud->own.slot].first_edge; edge != NONE;
         edge = edge_next(world, edge)) {
        if (edge_other(world, edge) == other->own.slot)
            return pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)]);
    }
    return false;
}

// A particle has more neighbours among smaller ones: by the cube of the ratio in a liquid, and the square on a grain.
void clouds_lay_out_neighborhoods(Cluster* cluster, Arena* arena) {
    EACH_CLOUD(cluster) {
        for (int32_t k = 0; k < cluster->cloud_count; k++) {
            const Cloud* source = &cluster->clouds[(cloud - cluster->clouds + k) % cluster->cloud_count];
            if (k > 0 && !clouds_are_near(cloud, source)) continue;
            bool rub = cloud->grains && source->grains;
            float spacing = 0.5F * (cloud->spacing + source->spacing);
            float ratio = max_f(spacing / source->spacing, 1);
            int32_t room = (int32_t)min_f(ratio * ratio * (rub ? GRAINS_ROOM : ratio * LIQUID_ROOM), MOST_ROOM);
            Neighborhood near = {.source = source, .spacing = spacing, .room = room};
            near.lists = arena_take(arena, (int64_t)room * cloud->count, sizeof(I4));
            near.groups = arena_take(arena, cloud->count, 1);
            if (rub) near.springs = arena_take(arena, (int64_t)room * cloud->count, sizeof(Wide3));
            if (cloud->neighborhoods != NULL) cloud->neighborhoods[cloud->neighborhood_count++] = near;
        }
    }
}

static float allowed_compression(const Cloud* cloud) {
    return cloud->grains ? GRAINS_COMPRESSION : LIQUID_COMPRESSION;
}

// c² = g × depth / compression. A set that has no speed yet takes half its height for the mean depth, or less
// where friction bears some of the weight.
static float least_sound_speed(const Cloud* cloud) {
    const World* world = cloud->cluster->world;
    const cn_Particles* data = cloud->own.data;
    float load = USUAL_GRAVITY * speed_unit(world) * LEAST_LOAD * cloud->spacing;
    if (data->sound_speed == 0)
        load = max_f(load, (cloud->grains ? 0.3F : 0.5F) *
                               vec3_dot(vec3_abs(world->settings.gravity), vec3_sub(data->high, data->low)));
    return sqrtf(
        max_f(load / allowed_compression(cloud), cloud->grains ? 0 : liquid_cohesion(cloud) / cloud->own.density));
}

void clouds_prepare(Cluster* cluster) {
    const World* world = cluster->world;
    EACH_CLOUD(cluster) {
        cn_Particles* data = cloud->own.data;
        Position center = world->bodies.placements.data[cloud->own.slot].center;
        cloud->offset = row_from_vec3(position_sub(center, cluster->origin));
        cloud->friction = cloud->grains ? grains_friction(data->grains.angle_of_repose) : 0;
        cloud->wall_viscosity = cloud->grains ? 0 : liquid_wall_viscosity(cloud);
        data->sound_speed = min_f(max_f(data->sound_speed, least_sound_speed(cloud)), CN_MAX_RATE);
        for (Neighborhood* near = cloud->neighborhoods; near < cloud->neighborhoods + cloud->neighborhood_count; near++)
            near->offset =
                row_from_vec3(position_sub(center, world->bodies.placements.data[near->source->own.slot].center));
        // What pushed the body since the last step is handed on to the particles.
        Vec3 pushed = vec3_from_row(cloud->member->body_velocity);
        for (int32_t i = 0; i < cloud->count && !vec3_is_zero(pushed); i++)
            particle_at(&cloud->own, i)->velocity = vec3_add(particle_at(&cloud->own, i)->velocity, pushed);
        const Member* member = cloud->member;
        while (cloud->dynamic_count < member->link_count &&
               body_is_dynamic(world, member->links[cloud->dynamic_count].slot))
            cloud->dynamic_count++;
        for (int32_t i = 0; i < member->link_count; i++) {
            if (has_triangles(world, member->links[i].slot)) cloud->surfaces[cloud->surface_count++] = i;
        }
        cluster->anchored = true;
    }
}

// In seconds for each metre a second of sound. A liquid presses as hard on lighter and smaller neighbours as on its
// own.
static float crossing_time(const Cloud* cloud) {
    float time = cloud->spacing * (cloud->grains ? GRAINS_COURANT : LIQUID_COURANT);
    for (int32_t k = 1; k < cloud->neighborhood_count && !cloud->grains; k++) {
        const Neighborhood* near = &cloud->neighborhoods[k];
        time = min_f(time, LIQUID_COURANT * near->spacing * sqrtf(near->source->own.density / cloud->own.density));
    }
    return time;
}

float clouds_rate(const Cluster* cluster) {
    float rate = 0;
    EACH_CLOUD(cluster) {
        if (cloud->count == 0) continue;
        rate = max_f(rate, cloud->own.data->sound_speed / crossing_time(cloud));
        if (!cloud->grains) rate = max_f(rate, liquid_smoothing_rate(cloud));
    }
    return rate;
}

static void take_particles(void* context, int32_t begin, int32_t end) {
    Cloud* cloud = context;
    for (int32_t i = begin; i < end; i++) {
        const StoredParticle* particle = particle_at(&cloud->own, cloud->order[i].value);
        cloud->at[i] = f4_load(&particle->position) * XYZ;
        cloud->velocity[i] = f4_load(&particle->velocity) * XYZ;
        cloud->compression[i] = 0;
        if (cloud->grains) grains_take(cloud, i);
        cloud->ahead[i] = cloud->at[i] + cloud->velocity[i] * cloud->lead;
    }
}

static void look_ahead(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    for (int32_t i = begin; i < end; i++) cloud->ahead[i] = cloud->at[i] + cloud->velocity[i] * cloud->lead;
}

static void store_particles(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    F4 fastest = f4(min_f(MOST_SPEED * speed_unit(cloud->cluster->world), CN_MAX_RATE));
    F4 farthest = f4(2 * CN_PARTICLE_RANGE * cloud->spacing);
    float modulus = cloud->own.density * cloud->stiffness;
    float cohesion = cloud->grains ? 0 : COHESIVE_PRESSURE * liquid_cohesion(cloud);
    for (int32_t i = begin; i < end; i++) {
        StoredParticle* particle = particle_at(&cloud->own, cloud->order[i].value);
        // A wall takes no part in the push along it, so a particle beside one needs more pressure than the liquid has.
        float pressure = cloud->grains ? 0 : modulus * cloud->compression[i] * cloud->fullness[i] - cohesion;
        // Adding zero turns -0 into 0.
        particle->position = vec3_from_row(f4_clamp(f4_finite(cloud->at[i]), -farthest, farthest) + 0);
        particle->velocity = vec3_from_row(f4_clamp(f4_finite(cloud->velocity[i]), -fastest, fastest) + 0);
        particle->pressure = f4_clamp(f4_finite(f4(pressure)), f4(0), f4(CN_MAX_LOAD))[0] + 0;
        if (cloud->wall_counts[i] > 0) particle->pressure = -particle->pressure;
        if (cloud->grains) grains_store_springs(cloud, i);
    }
}

// Sorts and lists for the middle of the time that the lists are to last, which is a whole share of the step.
static void renew_lists(Cluster* cluster) {
    const World* world = cluster->world;
    float rate = 0;
    EACH_CLOUD(cluster) {
        if (cluster->listed_until > 0) cloud_run(cloud, store_particles, cloud->count, PARTICLE_GRAIN);
        rate = max_f(rate, cloud->own.data->closing / (LISTED_TRAVEL * cloud->spacing));
    }
    float h = cluster->bodies->h;
    float start = cluster->elapsed - cluster->h;
    float left = max_f(world->dt - start, h);
    float span = h * ceilf(0.999F * left / (h * ceilf(clamp_f(rate * left, 1, 1e6F))));
    cluster->listed_until = start + span - 0.5F * h;
    EACH_CLOUD(cluster) {
        cloud->lead = 0.5F * span;
        cloud->fresh = true;
        cloud_sort(cloud, cloud->lead);
        cloud_run(cloud, take_particles, cloud->count, PARTICLE_GRAIN);
        F4 far = f4(-8 * CN_PARTICLE_RANGE * cloud->spacing) * XYZ;
        for (int32_t k = 0; k < LANES; k++) cloud->ahead[cloud->count + k] = far;
        cloud->velocity[cloud->count] = f4(0);
        if (cloud->grains) cloud->tags[cloud->count] = UINT32_MAX;
    }
    EACH_CLOUD(cluster) cloud_list_neighbors(cloud);
}

static void begin_sub_step(Cluster* cluster) {
    bool renews = cluster->elapsed - cluster->h >= cluster->listed_until;
    EACH_CLOUD(cluster) {
        if (cluster->listed_until == 0) walls_note_poses(cloud, true);
    }
    if (renews) renew_lists(cluster);
    for (int32_t i = 0; i < cluster->member_count; i++) sheets_box_patches(&cluster->members[i]);
    EACH_CLOUD(cluster) {
        Member* member = cloud->member;
        F4 velocity = cluster->bodies->states[member->index].velocity * XYZ;
        member->acceleration = (velocity - member->body_velocity) / cluster->bodies->h;
        member->body_velocity = velocity;
        cloud->interval = cluster->h * (float)cluster->kick_stride;
        // At the cap on micro-steps, it is softer than it should be.
        float sound_speed = min_f(cloud->own.data->sound_speed, 1.001F * crossing_time(cloud) / cloud->interval);
        cloud->stiffness = sound_speed * sound_speed;
        float lead = cloud->interval * (cloud->grains ? GRAINS_LEAD : LIQUID_LEAD);
        if (lead != cloud->lead || renews) {
            cloud->lead = lead;
            cloud_run(cloud, look_ahead, cloud->count, 4 * PARTICLE_GRAIN);
        }
        cloud->since = 0;
        walls_find(cloud);
        if (cloud->touches != NULL) sheets_find(cloud);
    }
}

static void take_spare_as_velocity(Cloud* cloud) {
    F4* old = cloud->velocity;
    cloud->velocity = cloud->spare;
    cloud->spare = old;
    cloud->velocity[cloud->count] = f4(0);
}

// Viscosity acts once in a step if that is stable, and otherwise as often as it must.
static void smooth(Cluster* cluster) {
    bool due = cluster->elapsed + cluster->h * ((float)cluster->kick_stride - 0.5F) > cluster->world->dt;
    EACH_CLOUD(cluster) {
        cloud->owed += cloud->interval;
        due |= !cloud->grains && (cloud->owed + cloud->interval) * liquid_smoothing_rate(cloud) > 1;
    }
    if (!due) return;
    EACH_CLOUD(cluster) cloud_run(cloud, liquid_smooth, cloud->count, PARTICLE_GRAIN);
    EACH_CLOUD(cluster) {
        take_spare_as_velocity(cloud);
        cloud->owed = 0;
    }
}

// F = force - damping v - (linear + quadratic |u|) A u, where u is the velocity against the flow. The area is as much
// of a particle's as its neighbours leave bare.
static void feel_medium(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    const Neighborhood* own = cloud->neighborhoods;
    float rate = cloud->interval / cloud->mass;
    for (int32_t i = begin; i < end; i++) {
        const Medium* medium = &cloud->member->medium[cloud->order[i].value];
        F4 flow = f4_load(&medium->flow) * XYZ;
        float bare = max_f(0, 1 - (float)(own->groups[i] - !cloud->grains) / (cloud->grains ? 3 : 7));
        float drag = (medium->linear + medium->quadratic * row_length(cloud->velocity[i] - flow)) * bare *
                     cloud->spacing * cloud->spacing;
        cloud->velocity[i] = f4_finite((cloud->velocity[i] + (f4_load(&medium->force) * XYZ + flow * drag) * rate) /
                                       (1 + (medium->damping + drag) * rate));
    }
}

void clouds_kick(Cluster* cluster) {
    if (cluster->step == 1) begin_sub_step(cluster);
    if ((cluster->step - 1) % cluster->kick_stride != 0) return;
    EACH_CLOUD(cluster) {
        loads_aim(cloud);
        cloud->spare[cloud->count] = cloud->ahead[cloud->count];
        if (!cloud->grains) cloud_run(cloud, liquid_press, cloud->count, PARTICLE_GRAIN);
        loads_exchange(cloud);
    }
    // Grains read each other's velocities, so they write their new ones apart.
    EACH_CLOUD(cluster)
    cloud_run(cloud, cloud->grains ? grains_push : liquid_push, cloud->count, PARTICLE_GRAIN);
    bool wet = false;
    EACH_CLOUD(cluster) {
        if (cloud->grains) take_spare_as_velocity(cloud);
        if (cloud->member->medium != NULL) cloud_run(cloud, feel_medium, cloud->count, PARTICLE_GRAIN);
        cloud->fresh = false;
        wet |= !cloud->grains;
    }
    if (wet) smooth(cluster);
}

// A particle that one wall turns toward another is tried again. Static walls that it is outside have the last two
// rounds to themselves.
static void drift(void* context, int32_t begin, int32_t end) {
    const Cloud* cloud = context;
    float h = cloud->cluster->h;
    for (int32_t i = begin; i < end; i++) {
        F4 velocity = cloud->velocity[i];
        for (int32_t rounds = cloud->wall_counts[i] == 0 ? 0 : MOST_WALLS + 2; rounds > 0; rounds--) {
            bool held = false;
            for (int32_t k = MOST_WALLS * i; k < MOST_WALLS * i + cloud->wall_counts[i]; k++) {
                const Partner* partner = cloud->member->links[cloud->walls[k].link].partner;
                if (partner->dynamic || ((partner->moves || cloud->walls[k].least < 0) && rounds <= 2)) continue;
                float depth = wall_depth(cloud, k, partner, cloud->at[i] + velocity * h);
                if (!(depth > 0)) continue;
                velocity += cloud->planes[k] * (XYZ * (depth / h));
                held = true;
            }
            if (!held) break;
        }
        cloud->velocity[i] = velocity;
        cloud->at[i] += velocity * h;
        cloud->ahead[i] = cloud->at[i] + velocity * cloud->lead;
    }
}

void clouds_move(Cluster* cluster) {
    EACH_CLOUD(cluster) {
        cloud->since += cluster->h;
        cloud->leaving = LEAVING_SPEED * speed_unit(cluster->world) * cloud->since;
        if (cloud->touches != NULL) sheets_solve(cloud);
        loads_hold_off(cloud);
        cloud_run(cloud, drift, cloud->count, 2 * PARTICLE_GRAIN);
        if (cluster->step < cluster->steps) continue;
        walls_note_poses(cloud, false);
        crossings_undo(cloud);
    }
}

// Compression goes with 1 / c².
static void follow_load(const Cloud* cloud) {
    cn_Particles* data = cloud->own.data;
    float dt = cloud->cluster->world->dt;
    float share = max_f(data->compression / allowed_compression(cloud), cloud->bearing / BEARING_COMPRESSION);
    float wanted = sqrtf(cloud->stiffness * share);
    float speed = data->sound_speed;
    if (wanted > speed) speed += min_f(wanted - speed, MOST_STIFFENING * speed) * (dt / (dt + STIFFENING_TIME));
    // A heavy body would crush its way through meanwhile. So once they are squeezed, what its weight needs comes at
    // once, and goes slowly.
    float borne = sqrtf(cloud->burden / cloud->own.density * USUAL_GRAVITY * speed_unit(cloud->cluster->world) /
                        (BURDENED_SHARE * allowed_compression(cloud)));
    if (share > SQUEEZED_SHARE) speed = max_f(speed, borne);
    float softening =
        dt * (1 / SOFTENING_TIME + (speed > 2 * borne ? data->closing / (SOFTENING_TRAVEL * cloud->spacing) : 0));
    float per_kick = 0.999F * crossing_time(cloud) / cloud->cluster->bodies->h;
    float enough = per_kick * ceilf(wanted / (SPARE_STIFFNESS * per_kick) + 1e-6F);
    if (speed > enough) speed = max_f(enough, speed / (1 + softening));
    data->sound_speed =
        clamp_f(max_f(speed, min_f(data->closing, (1 + MOST_STIFFENING) * data->sound_speed)), 0, CN_MAX_RATE);
}

void clouds_store(Cluster* cluster) {
    EACH_CLOUD(cluster) {
        cloud_run(cloud, store_particles, cloud->count, PARTICLE_GRAIN);
        particles_fit_box(&cloud->own);
        float sum = 0;
        for (int32_t i = 0; i < cloud->count; i++) sum += max_f(cloud->compression[i], 0);
        cn_Particles* data = cloud->own.data;
        data->compression = f4_finite(f4(sum / (float)(cloud->count + (cloud->count == 0))))[0];
        follow_load(cloud);
        if (cloud->count == 0) data->sound_speed = 0;
        links_store(cloud->member);
        // What acted on the body after the last micro-step stays with it, for the next step to hand on.
        SolverBody* body = &cluster->bodies->states[cloud->member->index];
        body->velocity -= cloud->member->body_velocity;
        body->shift = body->turn = body->spin = f4(0);
        if (data->speed > body_sleep_speed(cluster->world, cloud->own.slot))
            cluster->bodies->solve_flags[cloud->member->index - 1] |= SOLVE_DRIVEN;
    }
}
