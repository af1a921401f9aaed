// Rigid bodies as a cluster sees them, and the links to them.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"

// A partner gives in full once other constraints do this many times less to its body than the cluster does. A free body
// does not give at all.
// Test: physics/ropes "a bridge of planks".
#define SHARED_HOLD 8.0F

static Member* member_of(const Cluster* cluster, int32_t slot) {
    const Body* bodies = cluster->world->bodies.records.data;
    for (Member* cloud = cluster->members + cluster->member_count; cloud < cluster_end(cluster); cloud++) {
        if (cloud->own.slot == slot) return cloud;
    }
    for (int32_t low = 0, high = cluster->member_count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        Member* member = &cluster->members[middle];
        if (member->own.slot == slot) return member;
        if (bodies[member->own.slot].id < bodies[slot].id) low = middle + 1;
        if (bodies[member->own.slot].id >= bodies[slot].id) high = middle;
    }
    return NULL;
}

// Dynamic bodies come first, so that those which do not give way have the last word.
static uint64_t link_key(const World* world, int32_t slot) {
    return slot == NONE ? UINT64_MAX : sort_key(!body_is_dynamic(world, slot), world->bodies.records.data[slot].id);
}

// The entry of a pair comes before any of pins to the same body.
static void make_links(Cluster* cluster, Member* member) {
    const World* world = cluster->world;
    int32_t slot = member->own.slot;
    SortEntry* order = cluster->order;
    int32_t count = 0;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        if (pair_is_near_deformable(&world->graph.pairs.data[pair_of_edge(edge)]))
            order[count++] = (SortEntry){link_key(world, edge_other(world, edge)), -2 - edge, edge_other(world, edge)};
    }
    for (const GamePart* pin = NULL; member->cloud == NULL && (pin = body_next_pin(world, slot, pin)) != NULL;) {
        int32_t other = pin_other_body(world, pin, slot);
        if (pin->head.hosts[0] == world->bodies.records.data[slot].id)
            order[count++] = (SortEntry){link_key(world, other), -2 - NONE, other};
    }
    sort_entries(order, count);
    for (int32_t i = 0; i < count; i++) {
        int32_t other = order[i].payload;
        bool deformable = other != NONE && body_is_deformable(world, other);
        Link link = {
            .other = deformable ? member_of(cluster, other) : NULL, .slot = other, .edge = -2 - order[i].value};
        if ((i == 0 || order[i].key != order[i - 1].key) && (!deformable || link.other != NULL) &&
            (other == NONE || world->bodies.records.data[other].options.enabled))
            member->links[member->link_count++] = link;
    }
}

Link* member_link(const Member* member, int32_t slot) {
    for (Link* link = member->links; link < member->links + member->link_count; link++) {
        if (link->slot == slot) return link;
    }
    return NULL;
}

static Partner partner_of(const Cluster* cluster, int32_t slot) {
    const World* world = cluster->world;
    Partner partner = {.slot = slot, .rotation = QUAT_IDENTITY, .center = vec3d_scale(cluster->origin, -1)};
    if (slot != NONE) {
        const Placement* placement = &world->bodies.placements.data[slot];
        partner.dynamic = world->islands.of_body.data[slot] == cluster->island;
        partner.moves = partner.dynamic || (body_is_awake(world, slot) && !body_is_dynamic(world, slot));
        partner.index = partner.moves ? world->work.solver_indices.data[slot] : 0;
        partner.rotation = placement->rotation;
        partner.center = vec3d_sub(placement->center, cluster->origin);
        Mat3 rotation = mat3_from_quat(placement->rotation);
        partner.box =
            box_placed(shape_turned_box(world->bodies.shapes.data[slot], &rotation),
                       position_add(partner.center, mat3_mul(&rotation, world->bodies.fits.data[slot].offset)));
    }
    partner.rotation_before = partner.rotation;
    if (partner.dynamic) partner.inverse_mass = cluster->bodies->responses[partner.index].inverse_mass * XYZ;
    return partner;
}

void partners_prepare(Cluster* cluster) {
    int32_t count = 0;
    for (int32_t i = 0; i < cluster->member_count + cluster->cloud_count; i++)
        make_links(cluster, &cluster->members[i]);
    for (int32_t i = 0; i < cluster->member_count + cluster->cloud_count; i++) {
        const Member* member = &cluster->members[i];
        for (int32_t k = 0; k < member->link_count; k++) {
            if (member->links[k].other == NULL)
                cluster->order[count++] = (SortEntry){link_key(cluster->world, member->links[k].slot), i, k};
        }
    }
    sort_entries(cluster->order, count);
    for (const SortEntry* entry = cluster->order; entry < cluster->order + count; entry++) {
        Link* link = &cluster->members[entry->value].links[entry->payload];
        if (entry == cluster->order || entry[-1].key != entry->key)
            cluster->partners[cluster->partner_count++] = partner_of(cluster, link->slot);
        link->partner = &cluster->partners[cluster->partner_count - 1];
    }
}

// A light body between taut ropes would swing faster than a sub-step can follow. As for a loaded link, its inertia has
// a floor of 2 h² × force × arm.
static void steady_partners(Cluster* cluster) {
    for (int32_t i = 0; i < cluster->partner_count; i++) cluster->partners[i].pull = 0;
    for (const Member* member = cluster->members; member < cluster_end(cluster); member++) {
        for (Link* link = member->links; link < member->links + member->link_count; link++) {
            float impulse = row_length(link->impulse);
            link->bore = impulse > 0;
            if (link->partner != NULL) link->partner->pull += max_f(impulse * link->arm, link->pull);
        }
    }
    for (Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (!partner->dynamic) continue;
        const Response* response = &cluster->bodies->responses[partner->index];
        float scale = 1 / max_f(1, 2 * cluster->bodies->h * partner->pull * f4_sum(response->inertia_diagonal * XYZ));
        F4 d = response->inertia_diagonal * scale;
        F4 p = response->inertia_products * scale;
        partner->inverse_inertia = (Pose){{d[0], p[0], p[1], 0}, {p[0], d[1], p[2], 0}, {p[1], p[2], d[2], 0}, f4(0)};
    }
}

void partners_warm_start(Cluster* cluster) {
    float h = cluster->bodies->h;
    Member* const end = cluster_end(cluster);
    for (const Member* member = cluster->members; member < end; member++) {
        // Both lists are in the order of ids.
        const CarriedLoad* load = member->own.loads;
        const CarriedLoad* const last = load + member->load_count - 1;
        for (Link* link = member->links; link < member->links + member->link_count; link++) {
            if (link->partner != NULL && !link->partner->dynamic) continue;
            cn_BodyId id = cluster->world->bodies.records.data[link->slot].id;
            while (load < last && load->body != 0 && load->body < id) load++;
            if (load->body != id) continue;
            link->impulse = row_from_vec3(load->force) * h;
            link->moment = row_from_vec3(load->torque) * h;
        }
    }
    steady_partners(cluster);
    for (const Member* member = cluster->members; member < end; member++) {
        for (const Link* link = member->links; link < member->links + member->link_count; link++) {
            if (!link->bore || link->partner == NULL) continue;
            link->partner->last_velocity += link->partner->inverse_mass * link->impulse;
            link->partner->last_spin += pose_rotate(&link->partner->inverse_inertia, link->moment);
        }
    }
    for (const Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (!partner->dynamic) continue;
        cluster->bodies->states[partner->index].velocity += partner->last_velocity;
        cluster->bodies->states[partner->index].spin += partner->last_spin;
    }
}

// The part of what the cluster added to a velocity that others take away again. `all` is what they and it add together.
static F4 opposed(F4 own, F4 all) {
    float squared = row_dot(own, own);
    return squared > 0 ? own * clamp_f(row_dot(own, own - all) / squared, 0, 1) : own;
}

// A jointed body's rotation is followed exactly, and any other's is that of its whole turn.
static Quat rotation_at(const Cluster* cluster, const Partner* partner, F4 turn) {
    const SolverBodies* bodies = cluster->bodies;
    Quat rotation = cluster->world->bodies.placements.data[partner->slot].rotation;
    if (bodies->solve_flags[partner->index - 1] & SOLVE_JOINTED) {
        f4_store(&rotation, bodies->rotations[partner->index]);
        turn -= bodies->states[partner->index].turn * XYZ;
    }
    return mask_bits(turn != f4(0)) == 0 ? rotation
                                         : quat_mul(quat_from_rotation_vector(vec3_from_row(turn)), rotation);
}

static void move_to(const Cluster* cluster, Partner* partner, F4 shift, F4 turn) {
    partner->travel += row_length(shift - partner->shift) +
                       row_length(turn - partner->turn) * cluster->world->bodies.fits.data[partner->slot].swing_radius;
    partner->shift = shift;
    partner->turn = turn;
}

// A cluster sees none of the mass behind a body's other constraints, and holding such a body rigidly would feed a swing
// that grows. So its partner gives as a spring of m / h² would: half by the last sub-step's impulse, which cancels the
// lag of the warm start, and half by this one's, which keeps that stable where the body is free to move.
void partners_begin(Cluster* cluster) {
    float h = cluster->bodies->h;
    steady_partners(cluster);
    for (const Member* member = cluster->members; member < cluster_end(cluster); member++) {
        for (Link* link = member->links; link < member->links + member->link_count; link++) {
            link->impulse = link->moment = f4(0);
            link->pull = 0;
        }
    }
    for (Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (!partner->moves) continue;
        const SolverBody* body = &cluster->bodies->states[partner->index];
        const Forcing* forcing = &cluster->bodies->forcings[partner->index];
        F4 constrained = (body->velocity - forcing->free_velocity) * XYZ;
        F4 constrained_spin = (body->spin - forcing->free_spin) * XYZ;
        partner->velocity = body->velocity * XYZ - partner->last_velocity;
        partner->spin = body->spin * XYZ - partner->last_spin;
        partner->steady_velocity = opposed(partner->last_velocity, constrained + forcing->velocity_gain * XYZ);
        partner->steady_spin = opposed(partner->last_spin, constrained_spin + forcing->spin_gain * XYZ);
        partner->added_velocity = partner->added_spin = f4(0);
        float radius = cluster->world->bodies.fits.data[partner->slot].outer_radius;
        float own = row_length(partner->last_velocity) + radius * row_length(partner->last_spin);
        float others = row_length(constrained - partner->last_velocity) +
                       radius * row_length(constrained_spin - partner->last_spin);
        partner->give = partner->dynamic ? 0.5F * h * min_f(1, SHARED_HOLD * others / (own + FLT_MIN)) : 0;
        partner->start_shift = body->shift * XYZ + partner->give * partner->last_velocity;
        partner->start_turn = body->turn * XYZ + partner->give * partner->last_spin;
        move_to(cluster, partner, partner->start_shift + partner->give * partner->last_velocity,
                partner->start_turn + partner->give * partner->last_spin);
    }
}

// A steady load comes on a share at a time, as the cluster's answer to it does, so that it moves nothing.
void partners_advance(Cluster* cluster) {
    float time = cluster->h * (float)cluster->step;
    float to_come = 1 - (float)cluster->step / (float)cluster->steps;
    for (Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (!partner->moves) continue;
        partner->shift_before = partner->shift;
        partner->turn_before = partner->turn;
        partner->reach = (time + partner->give) / cluster->h;
        F4 shift = time * (partner->velocity + partner->added_velocity + to_come * partner->steady_velocity) +
                   partner->give * (partner->added_velocity + to_come * partner->last_velocity);
        F4 turn = time * (partner->spin + partner->added_spin + to_come * partner->steady_spin) +
                  partner->give * (partner->added_spin + to_come * partner->last_spin);
        move_to(cluster, partner, partner->start_shift + shift, partner->start_turn + turn);
        partner->rotation_before = rotation_at(cluster, partner, partner->turn_before);
        partner->rotation = rotation_at(cluster, partner, partner->turn);
    }
}

INLINE F4 tamed(F4 row, float limit) {
    return f4_clamp(f4_finite(row), f4(-limit), f4(limit));
}

void partners_end(Cluster* cluster) {
    for (Partner* partner = cluster->partners; partner < cluster->partners + cluster->partner_count; partner++) {
        if (!partner->dynamic) continue;
        SolverBody* body = &cluster->bodies->states[partner->index];
        F4 velocity = tamed(partner->added_velocity, CN_MAX_RATE);
        F4 spin = tamed(partner->added_spin, CN_MAX_RATE);
        body->velocity += velocity - partner->last_velocity;
        body->spin += spin - partner->last_spin;
        partner->last_velocity = velocity;
        partner->last_spin = spin;
        partner->pushed |= mask_bits(velocity != f4(0)) != 0;
    }
    for (const Member* member = cluster->members; member < cluster_end(cluster); member++) {
        for (const Link* link = member->links; link < member->links + member->link_count; link++) {
            cluster->momentum = vec3d_sub(cluster->momentum, row_widen(link->impulse));
            cluster->anchored |= link->pressed > 0 && link->partner != NULL && !link->partner->dynamic;
        }
    }
}

// Both deformables of a pair have a link, and each has some of the contacts.
static void store_touch(const Member* member, const Link* link) {
    const World* world = member->cluster->world;
    DeformableTouch* touch =
        &world->work.deformables.touches.data[world->graph.pairs.data[pair_of_edge(link->edge)].active_index];
    float impulse = touch->impulse + min_f(link->pressed, CN_MAX_LOAD);
    if (link->pressed > touch->impulse) {
        *touch =
            (DeformableTouch){position_add(member->cluster->origin, vec3_from_row(tamed(link->point, CN_MAX_SIZE))),
                              vec3_from_row(side_of_edge(link->edge) == 1 ? link->normal : -link->normal),
                              0,
                              min_f(link->speed, CN_MAX_RATE),
                              link->leaf,
                              link->material};
    }
    touch->impulse = impulse;
}

void links_store(const Member* member) {
    const Cluster* cluster = member->cluster;
    int32_t room = member->load_count;
    CarriedLoad* load = memset(member->own.loads, 0, (size_t)room * sizeof *load);
    float rate = 1 / cluster->bodies->h;
    for (const Link* link = member->links; link < member->links + member->link_count; link++) {
        if (link->pressed > 0) store_touch(member, link);
        if (load == member->own.loads + room || (mask_bits(link->impulse != f4(0)) == 0 && link->touching == 0))
            continue;
        // Adding zero turns -0 into 0.
        *load++ = (CarriedLoad){cluster->world->bodies.records.data[link->slot].id,
                                vec3_from_row(tamed(link->impulse * rate, CN_MAX_LOAD) + 0),
                                vec3_from_row(tamed(link->moment * rate, CN_MAX_LOAD) + 0),
                                min_f(link->touching, CN_MAX_LOAD)};
    }
}
