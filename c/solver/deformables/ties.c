// Pins. A firm tie lends its point a share of the body's mass while the deformable is solved, so the point holds as the
// body would. The shares add up to the body (Tonge and others, "Mass Splitting for Jitter-Free Parallel Rigid Body
// Simulation", 2012). Other ties are solved afterwards, as contacts are.
#define CN_OPTIMIZE_FOR_SPEED

#include "solver/deformables/stages.h"

#include "world/tolerances.h"

// In metres, and metres a second. A point that begins a step further than the first from where its pin
// allows, as after a teleport, is drawn back at the second. At once, it would throw whatever it is tied to.
// Test: physics/ropes "is teleported".
#define PLAIN_GAP 0.05F
#define DRAWING_SPEED 10.0F

// A pin from another deformable is that one's.
static const GamePart* next_own_pin(const World* world, int32_t slot, const GamePart* pin) {
    while ((pin = body_next_pin(world, slot, pin)) != NULL && pin->head.hosts[0] != world->bodies.records.data[slot].id)
        continue;
    return pin;
}

void ties_count(const World* world, const Deformable* own, int32_t* ties, int32_t* clamps, int32_t* pins) {
    for (const GamePart* part = NULL; (part = next_own_pin(world, own->slot, part)) != NULL; ++*pins) {
        const cn_Pin* pin = part_store_data(&world->parts, part);
        *ties += (int32_t)pin->def.count + 2 * pin->def.clamp;
        *clamps += pin->def.clamp;
    }
}

static void allow_for_gap(const Member* member, Tie* tie, F4 gap) {
    float length = row_length(gap);
    float excess = length - tie->distance;
    const World* world = member->cluster->world;
    if (!(excess > PLAIN_GAP * world->settings.length_unit) || tie->most_force < FLT_MAX) return;
    tie->shortfall = gap * (excess / length);
    tie->closing = gap * (min_f(excess / world->dt, DRAWING_SPEED * speed_unit(world)) / length);
}

static Tie* add_tie(Member* member, const cn_PinDef* def, Link* link, int32_t point, const cn_PinnedPoint* pinned) {
    const World* world = member->cluster->world;
    Tie* tie = &member->ties[member->tie_count++];
    *tie = (Tie){.particle = &member->particles[point],
                 .link = link,
                 .distance = def->distance,
                 .most_force = def->max_force > 0 ? def->max_force / (float)def->count : FLT_MAX,
                 .firm = def->distance == 0 && def->max_force == 0 && link->other == NULL};
    if (link->other != NULL) {
        link->tied = true;
        tie->other = &link->other->particles[(int32_t)clamp_d(pinned->target.x, 0, link->other->count - 1)];
        allow_for_gap(member, tie, tie->other->base - tie->particle->base);
        return tie;
    }
    Partner* partner = link->partner;
    Vec3d local = link->slot == NONE
                      ? pinned->target
                      : vec3d_sub(pinned->target, vec3_widen(world->bodies.fits.data[link->slot].local_center));
    Mat3 rotation = mat3_from_quat(partner->rotation);
    Vec3d arm = mat3_mul_wide(&rotation, local);
    if (partner->moves) {
        tie->local = row_from_vec3(vec3d_round(local));
        arm = vec3d(0, 0, 0);
    }
    tie->offset =
        row_from_vec3(vec3d_round(vec3d_sub(vec3d_add(partner->center, arm), row_widen(tie->particle->base))));
    tie->move = row_from_vec3(pinned->move);
    float left = (float)world->collision_steps_left / (float)world->collision_steps;
    allow_for_gap(member, tie,
                  tie->offset +
                      row_from_vec3(quat_rotate(partner->rotation, vec3_from_row(tie->local - left * tie->move))));
    link->arm = max_f(link->arm, max_f(row_length(tie->local), FLT_MIN));
    // No step keeps the pull of each tie. Two ties to one body take the rope's tension between them.
    if (member->own.mesh->kind == DEFORMABLE_ROPE && link->tied)
        link->pull += 2 * max_f(member->own.points[point - (point > 0)].tension, member->own.points[point].tension) *
                      member->cluster->bodies->h * link->arm;
    link->tied = true;
    partner->firm_ties += tie->firm;
    member->cluster->anchored |= !partner->dynamic;
    return tie;
}

// A clamp bends the half segment beside it: k = 2 EI / L³ on the next point, toward where the rope would run straight.
static void add_clamp(Member* member, const GamePart* part, cn_Pin* pin, Link* link) {
    const cn_PinnedPoint* pinned = pin_points(pin);
    int32_t point = (int32_t)pinned->point;
    int32_t place = member->clamp_count++;
    for (; place > 0 && member->clamps[place - 1].point > point; place--)
        member->clamps[place] = member->clamps[place - 1];
    member->clamps[place] = (Clamp){f4(0), pin, link, part->head.id, point};
    float length = member->spacing;
    float stiffness = 2 * member->own.data->rope.bend_stiffness / (length * length * length);
    for (int32_t side = -1; side <= 1 && stiffness > 0; side += 2) {
        if (!in_range(point + side, 0, member->count - 1) ||
            bit_is_set(member->own.broken, side < 0 ? point - 1 : point))
            continue;
        cn_PinnedPoint next = *pinned;
        next.target = vec3d_add_scaled(next.target, vec3_widen(pin->direction), (float)side * length);
        add_tie(member, &pin->def, link, point + side, &next)->compliance = 1 / stiffness;
    }
}

void ties_prepare(Member* member) {
    const World* world = member->cluster->world;
    int32_t slot = member->own.slot;
    member->tie_count = member->clamp_count = 0;
    for (const GamePart* part = NULL; (part = next_own_pin(world, slot, part)) != NULL;) {
        cn_Pin* pin = part_store_data(&world->parts, part);
        Link* link = member_link(member, pin_other_body(world, part, slot));
        if (link == NULL || (link->other != NULL && link->other->cloud != NULL)) continue;
        for (const cn_PinnedPoint* pinned = pin_points(pin); pinned < pin_points(pin) + pin->def.count; pinned++) {
            if (pinned->point >= (uint32_t)member->count) continue;
            const Tie* tie = add_tie(member, &pin->def, link, (int32_t)pinned->point, pinned);
            if (pin->def.clamp && tie->firm && member->own.mesh->kind == DEFORMABLE_ROPE)
                add_clamp(member, part, pin, link);
        }
    }
}

void ties_aim(Member* member) {
    float remaining = member->tie_count > 0 ? cluster_remaining(member->cluster) : 0;
    for (Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        const Partner* partner = tie->link->partner;
        tie->target = tie->closing * member->cluster->elapsed - tie->shortfall;
        if (partner == NULL) continue;
        Vec3 local = vec3_from_row(tie->local - remaining * tie->move);
        tie->target += tie->offset + partner->shift + row_from_vec3(quat_rotate(partner->rotation, local));
        // The force acts where the point was, which keeps the energy of a swing.
        if (partner->dynamic) tie->arm = row_from_vec3(quat_rotate(partner->rotation_before, local));
    }
}

// No direction has a greater inverse mass than the trace.
static float tie_inverse_mass(const Tie* tie) {
    const Partner* partner = tie->link->partner;
    if (!partner->dynamic) return 0;
    float turning = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        F4 lever = row_cross(tie->arm, f4_keep((I4){0, 1, 2, 3} == i4(axis), f4(1)));
        turning += row_dot(lever, pose_rotate(&partner->inverse_inertia, lever));
    }
    return (f4_greatest(partner->inverse_mass) + turning) * partner->reach * (float)partner->firm_ties;
}

void ties_merge(Member* member) {
    for (Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (!tie->firm) continue;
        F4 shift = tie->particle->shift;
        tie->own = shift[3];
        tie->inverse_mass = tie_inverse_mass(tie);
        float share = tie->inverse_mass == 0 ? 1 : tie->own / (tie->own + tie->inverse_mass);
        shift += (tie->target - shift) * share;
        shift[3] = tie->inverse_mass * share;
        tie->particle->shift = shift;
    }
}

void ties_release(Member* member) {
    for (int32_t i = member->tie_count - 1; i >= 0; i--) {
        const Tie* tie = &member->ties[i];
        if (!tie->firm || tie->inverse_mass == 0) continue;
        F4 correction = (tie->particle->shift - tie->target) * (XYZ / tie->inverse_mass);
        tie_push(member->cluster, tie, correction);
        // The point keeps any inertia that it was given meanwhile.
        float merged = tie->particle->shift[3];
        tie->particle->shift[3] =
            merged < 0.5F * tie->inverse_mass ? min_f(tie->own, merged / (1 - merged / tie->inverse_mass)) : tie->own;
    }
}

static void limit(Member* member, const Tie* tie) {
    Cluster* cluster = member->cluster;
    Particle* points[2] = {tie->particle, tie->other};
    int32_t count = tie->other != NULL ? 2 : 1;
    F4 away = points[0]->shift - tie->target;
    if (count == 2) away += points[0]->base - points[1]->base - points[1]->shift;
    away *= XYZ;
    float length = row_length(away);
    float own = points[0]->shift[3] + (count == 2 ? points[1]->shift[3] : 0);
    if (!(length > tie->distance) || own == 0) return;
    F4 direction = away / length;
    bool dynamic = count == 1 && tie->link->partner->dynamic;
    float partner = dynamic ? row_dot(direction, partner_response(tie->link->partner, tie->arm, direction)) : 0;
    float most = tie->most_force * cluster->h * cluster->h;
    F4 correction = direction * min_f((length - tie->distance) / (own + partner), most);
    points[0]->shift -= correction * points[0]->shift[3];
    if (count == 2) points[1]->shift += correction * points[1]->shift[3];
    if (dynamic) tie_push(cluster, tie, correction);
}

void ties_limit(Member* member) {
    for (const Tie* tie = member->ties; tie < member->ties + member->tie_count; tie++) {
        if (!tie->firm) limit(member, tie);
    }
}

void ties_store(const Member* member) {
    const World* world = member->cluster->world;
    for (const GamePart* part = NULL;
         world->collision_steps_left == 1 && (part = next_own_pin(world, member->own.slot, part)) != NULL;) {
        cn_Pin* pin = part_store_data(&world->parts, part);
        for (uint32_t i = 0; i < pin->def.count; i++) pin_points(pin)[i].move = vec3(0, 0, 0);
    }
}
