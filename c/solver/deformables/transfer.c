// Copies deformables into a cluster, and back.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"
#include "solver/particles/cloud.h"

// For each point. Past this, further contacts between deformables are left out: a cap on memory.
#define MUTUAL_PER_POINT 8

static const Behavior* const BEHAVIORS[DEFORMABLE_KIND_COUNT] = {&ROPE_BEHAVIOR, &CLOTH_BEHAVIOR, &SOLID_BEHAVIOR};

// Gives the most links that it can have.
static int32_t member_lay_out(Cluster* cluster, Member* member, const ActiveDeformable* active, Arena* arena) {
    const World* world = cluster->world;
    *member =
        (Member){.cluster = cluster, .shared = cluster->shared && cluster->member_count == 1, .stride = INT32_MAX};
    deformable_of_part(world, &world->parts.list.data[active->part], &member->own);
    const Deformable* own = &member->own;
    member->behavior = BEHAVIORS[own->mesh->kind];
    member->count = own->mesh->points.count;
    member->particles = arena_take(arena, member->count + 1, sizeof(Particle));
    member->forces = arena_take(arena, member->count, sizeof(F4));
    if (active->first_medium != NONE) {
        member->medium = &world->work.deformables.media.data[active->first_medium];
        member->air = arena_take(arena, member->count, sizeof(F4));
    }
    member->normals = arena_take(arena, own->mesh->kind == DEFORMABLE_ROPE ? 0 : member->count, sizeof(F4));

    int32_t links = 0;
    ties_count(world, own, &member->tie_count, &member->clamp_count, &links);
    bool meets_body = false;
    for (int32_t edge = world->bodies.records.data[own->slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (!pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)])) continue;
        links++;
        meets_body |= !body_is_deformable(world, edge_other(world, edge));
    }
    member->links = arena_take(arena, links, sizeof(Link));
    member->ties = arena_take(arena, member->tie_count, sizeof(Tie));
    member->clamps = arena_take(arena, member->clamp_count, sizeof(Clamp));
    if (meets_body) obstacles_lay_out(member, arena);
    if (cluster->member_count > 1 || collides_with_itself(own)) {
        mutual_lay_out(member, arena);
        cluster->mutual_capacity += MUTUAL_PER_POINT * (member->count + PATCH_FACES);
    }
    if (cluster->cloud_count > 0) member->patch_boxes = arena_take(arena, own->mesh->patches.count + 1, sizeof(Box));
    member->load_count = carried_load_count(own->data);
    member->behavior->lay_out(member, arena);
    return links;
}

static int32_t cloud_member_lay_out(Cluster* cluster, Member* member, Cloud* cloud, const ActiveDeformable* active,
                                    Arena* arena) {
    const World* world = cluster->world;
    int32_t links = cloud_lay_out(cluster, cloud, &world->parts.list.data[active->part], arena);
    cloud->member = member;
    *member = (Member){.own = {.loads = cloud->own.loads, .slot = cloud->own.slot},
                       .cluster = cluster,
                       .cloud = cloud,
                       .links = arena_take(arena, links, sizeof(Link)),
                       .load_count = PARTICLE_LOAD_COUNT,
                       .shared = cluster->shared};
    if (active->first_medium != NONE) member->medium = &world->work.deformables.media.data[active->first_medium];
    return links;
}

void cluster_lay_out(Cluster* cluster, const SortEntry* members, Arena* arena) {
    const World* world = cluster->world;
    const ActiveDeformable* active = world->work.deformables.active.data;
    int32_t count = cluster->member_count;
    for (int32_t i = 0; i < count; i++)
        cluster->cloud_count += part_is_particles(&world->parts.list.data[active[members[i].value].part]);
    cluster->member_count -= cluster->cloud_count;
    cluster->members = arena_take(arena, count, sizeof(Member));
    cluster->clouds = arena_take(arena, cluster->cloud_count, sizeof(Cloud));
    if (cluster->members == NULL || cluster->clouds == NULL) return;
    int32_t links = 0;
    for (int32_t i = 0, clouds = 0; i < count; i++) {
        const ActiveDeformable* own = &active[members[i].value];
        if (part_is_particles(&world->parts.list.data[own->part])) {
            links += cloud_member_lay_out(cluster, &cluster->members[cluster->member_count + clouds],
                                          &cluster->clouds[clouds], own, arena);
            clouds++;
        } else {
            links += member_lay_out(cluster, &cluster->members[i - clouds], own, arena);
        }
    }
    clouds_lay_out_neighborhoods(cluster, arena);
    cluster->partners = arena_take(arena, links, sizeof(Partner));
    cluster->order = arena_take(arena, links, sizeof(SortEntry));
    cluster->mutual = arena_take(arena, cluster->mutual_capacity, sizeof(PointContact));
}

static void member_prepare(Cluster* cluster, Member* member) {
    const World* world = cluster->world;
    const Deformable* own = &member->own;
    member->mass = (float)world->bodies.records.data[own->slot].mass;
    member->spacing = deformable_spacing(own);
    member->radius = deformable_radius(own);
    member->margin = deformable_margin(own);
    F4 offset = row_from_vec3(position_sub(world->bodies.placements.data[own->slot].center, cluster->origin));
    for (int32_t i = 0; i < member->count; i++) {
        Particle* particle = &member->particles[i];
        F4 position = f4_load(&own->points[i].position);
        F4 velocity = f4_load(&own->points[i].velocity) + member->body_velocity;
        velocity[3] = 1 / (member->mass * own->mesh->shares.data[i]);
        // m = h² × load, and the first sub-step scales this from h = 1 to its own micro-step.
        F4 shift = {0, 0, 0, position[3] > 0 ? 1 / position[3] : FLT_MAX};
        *particle = (Particle){position * XYZ + offset, shift, f4(0), velocity};
    }
    member->particles[member->count] = (Particle){0};
    cluster->momentum = vec3d_add_scaled(cluster->momentum, row_widen(member->body_velocity), member->mass);
    cluster->sinking = min_f(cluster->sinking, SINKING_SHARE * member->spacing);
    if (own->mesh->kind != DEFORMABLE_SOLID) cluster->sinking = min_f(cluster->sinking, SINKING_RADII * member->radius);
    cluster->mutual_margin = min_f(cluster->mutual_margin, member->margin);
}

void cluster_prepare(Cluster* cluster) {
    cluster->origin = cluster->world->bodies.placements.data[cluster->members->own.slot].center;
    cluster->sinking = cluster->mutual_margin = FLT_MAX;
    cluster->h = 1;
    cluster->horizon = -1;
    for (Member* member = cluster->members; member < cluster_end(cluster); member++) {
        member->index = cluster->world->work.solver_indices.data[member->own.slot];
        member->body_velocity = cluster->bodies->states[member->index].velocity * XYZ;
        if (member->cloud == NULL) member_prepare(cluster, member);
    }
    partners_prepare(cluster);
    clouds_prepare(cluster);
    for (Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        ties_prepare(member);
        if (member->patches != NULL) obstacles_prepare(member);
        if (member->behavior->prepare != NULL) member->behavior->prepare(member);
    }
}

// The velocity that gives a free cluster, and the bodies that it pushed, the momentum that added inertia took. They all
// gain it alike, so it sets nothing swinging.
static F4 restore_momentum(Cluster* cluster) {
    Vec3d missing = cluster->momentum;
    double mass = 0;
    for (const Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        missing = vec3d_add_scaled(missing, member_mean_velocity(member), -member->mass);
        mass += member->mass;
    }
    for (const Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++)
        mass += partner->pushed ? cluster->world->bodies.records.data[partner->slot].mass : 0;
    F4 gain = f4_finite(row_from_vec3(vec3d_round(vec3d_scale(missing, 1 / mass))));
    for (const Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (partner->pushed)
            cluster->bodies->states[partner->index].velocity += f4_keep(partner->inverse_mass > f4(0), gain);
    }
    return gain;
}

// A step that has left any number out of range is dropped, and the deformable stays where it was.
static void halt_if_wild(Member* member) {
    Mask tame = i4(-1);
    for (const Particle* particle = member->particles; particle < member->particles + member->count; particle++)
        tame &= (f4_abs(particle_position(particle)) <= f4(CN_MAX_SIZE)) &
                (f4_abs(particle->velocity * XYZ) <= f4(CN_MAX_RATE));
    if (mask_bits(tame) == ALL_LANES) return;
    for (Particle* particle = member->particles; particle < member->particles + member->count; particle++)
        particle->shift = particle->velocity =
            (F4){0, 0, 0, 1 / (member->mass * member->own.mesh->shares.data[particle - member->particles])};
}

static void member_store(Member* member) {
    const Cluster* cluster = member->cluster;
    const Deformable* own = &member->own;
    halt_if_wild(member);
    Vec3d center = {0};
    for (int32_t i = 0; i < member->count; i++) {
        center = vec3d_add_scaled(center,
                                  vec3d_add(vec3_widen(own->points[i].position), row_widen(member->particles[i].shift)),
                                  own->mesh->shares.data[i]);
    }
    F4 shift = row_from_vec3(vec3d_round(center));
    F4 velocity = row_from_vec3(vec3d_round(member_mean_velocity(member)));
    Box box = EMPTY_BOX;
    F4 squares = f4(0);
    for (int32_t i = 0; i < member->count; i++) {
        const Particle* particle = &member->particles[i];
        cn_DeformablePoint* point = &own->points[i];
        F4 moved = particle->shift * XYZ;
        // Adding zero turns -0 into 0.
        F4 position = f4_load(&point->position) * XYZ + (moved - shift) + 0;
        F4 relative = particle->velocity * XYZ - velocity + 0;
        box = box_union(box, (Box){position, position});
        squares = f4_max(squares, (F4){row_dot(relative, relative), row_dot(moved, moved), 0, 0});
        float inverse_mass = particle->shift[3];
        bool raised = inverse_mass > 0 && inverse_mass < particle->velocity[3];
        position[3] = raised ? min_f(1 / (inverse_mass * cluster->h * cluster->h), CN_MAX_LOAD) : 0;
        f4_store(&point->position, position);
        point->velocity = vec3_from_row(relative);
    }
    own->data->low = vec3_from_row(box.low);
    own->data->high = vec3_from_row(box.high);
    own->data->speed = sqrtf(squares[0]);

    // What acted on the body after the last micro-step stays with it, and so with all of its points.
    SolverBody* body = &cluster->bodies->states[member->index];
    body->velocity += velocity - member->body_velocity;
    body->shift = shift;
    body->turn = body->spin = f4(0);
    if (sqrtf(squares[1]) > body_sleep_speed(cluster->world, own->slot) * cluster->world->dt)
        cluster->bodies->solve_flags[member->index - 1] |= SOLVE_DRIVEN;
}

void cluster_store(Cluster* cluster) {
    clouds_store(cluster);
    F4 gain = cluster->anchored ? f4(0) : restore_momentum(cluster);
    for (Member* member = cluster->members; member < cluster->members + cluster->member_count; member++) {
        if (member->own.mesh->kind != DEFORMABLE_SOLID) member_damp(member, cluster->world->dt);
        for (int32_t i = 0; i < member->count; i++) member->particles[i].velocity += gain;
        if (member->behavior->store != NULL) member->behavior->store(member);
        links_store(member);
        ties_store(member);
        member_store(member);
    }
}
