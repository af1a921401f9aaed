#include "contacts/grips.h"

#include "contacts/sweeps.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/materials.h"
#include "world/tolerances.h"

// A share of the friction limit. A contact whose friction is above it may be sliding, since a solver stops short of
// exact. Taking it as stuck would hold up a body that should slip.
// Test: physics/grip "slides as friction says".
#define STUCK_SHARE 0.95F

// The share of its friction impulse with which a grip starts each step. Fingers on an arc never quite agree on a
// velocity, so their friction would wind up against each other until it gave way.
// Test: physics/grip "a cube stays put between".
#define KEPT_FRICTION 0.9F

// Creep is summed in fixed point, with this many units to its limit, so that the order of pairs cannot change the sum.
#define CREEP_UNITS 0x1p24F

typedef struct Creep {
    int64_t shift[3], turn[3];
    int32_t count;
} Creep;

static bool may_be_gripped(const World* world, int32_t slot) {
    return world->joints.first_edges.data[slot] == NONE && body_is_dynamic(world, slot);
}

static bool may_grip(const World* world, int32_t slot) {
    return body_is_awake(world, slot) && !may_be_gripped(world, slot);
}

// Twist is resisted at the mean distance of the load from its centre.
static bool is_stuck(const Contact* contact) {
    float load = f4_sum(contact->normal_impulse);
    if (!(load > 0)) return false;
    F4 shares = contact->normal_impulse / load;
    F4 along1 = contact->lever1 - f4_sum(shares * contact->lever1);
    F4 along2 = contact->lever2 - f4_sum(shares * contact->lever2);
    float arm = f4_sum(shares * f4_sqrt(along1 * along1 + along2 * along2));
    float twist = arm > 0 ? contact->twist_impulse / load / arm : 0;
    float most = STUCK_SHARE * min_f(contact->friction, contact->static_friction);
    return vec3_length_squared(vec3_scale(contact->friction_impulse, 1 / load)) + twist * twist < most * most;
}

static bool is_sliding(const World* world, const Contact* contact) {
    if (is_stuck(contact)) return false;
    Vec3 slip = vec3_sub(body_velocity_at(world, contact->body_b, contact->anchor_b),
                         body_velocity_at(world, contact->body_a, contact->anchor_a));
    return !(vec3_length(slip) < STICKING_SPEED * speed_unit(world));
}

// The number of contacts that grip a body, which is zero if any other bears on it.
static int32_t count_grips(const World* world, int32_t slot) {
    int32_t count = 0;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            const Contact* contact = &world->graph.contacts.data[i];
            if (!contact_bears(contact)) continue;
            if (!may_grip(world, edge_other(world, edge)) || is_sliding(world, contact) ||
                contact_has_belt(world, contact))
                return 0;
            count++;
        }
    }
    return count;
}

static int32_t first_bearing_edge(const World* world, int32_t slot) {
    int32_t edge = world->bodies.records.data[slot].first_edge;
    while (edge != NONE && !edge_bears(world, edge)) edge = edge_next(world, edge);
    return edge;
}

// The pose of a gripped body in the frame of its holder.
static void pose_in_grip(const World* world, const GripContact* grip, Vec3* offset, Quat* rotation) {
    const Placement* own = &world->bodies.placements.data[grip->slot];
    const Placement* other = &world->bodies.placements.data[grip->holder];
    *offset = quat_unrotate(other->rotation, position_sub(own->center, other->center));
    *rotation = quat_mul(quat_conjugate(other->rotation), own->rotation);
}

// Moves the holder's anchor onto the gripped body's. With an anchor on each surface, bodies that turn as one would seem
// to slip by their spin times their overlap.
static void join_anchors(const World* world, Contact* contact, int32_t slot) {
    const Placement* placements = world->bodies.placements.data;
    Vec3 offset = position_sub(placements[contact->body_b].center, placements[contact->body_a].center);
    if (contact->body_a == slot) {
        contact->anchor_b = vec3_sub(contact->anchor_a, offset);
    } else {
        contact->anchor_a = vec3_add(contact->anchor_b, offset);
    }
}

static bool add_grips(World* world, int32_t slot) {
    // A body at rest is left alone, so that its pose stays the same to the bit.
    const BodyState* state = &world->bodies.states.data[slot];
    int32_t count =
        vec3_is_zero(state->velocity) && vec3_is_zero(state->angular_velocity) ? 0 : count_grips(world, slot);
    if (count == 0) return true;
    if (!array_reserve(&world->allocator, world->work.grips, world->work.grips.count + count)) return false;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            Contact* contact = &world->graph.contacts.data[i];
            if (!contact_bears(contact)) continue;
            GripContact grip = {.contact = i, .slot = slot, .holder = edge_other(world, edge)};
            pose_in_grip(world, &grip, &grip.offset, &grip.rotation);
            array_push(world->work.grips, grip);
            join_anchors(world, contact, slot);
            if (count == 1) continue;
            contact->friction_impulse = vec3_scale(contact->friction_impulse, KEPT_FRICTION);
            contact->twist_impulse *= KEPT_FRICTION;
        }
    }
    return true;
}

// Finds the bodies that `holder` grips. Each is added only from the first of its holders, and so only once.
static bool search_from(World* world, int32_t holder) {
    for (int32_t edge = world->bodies.records.data[holder].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t slot = edge_other(world, edge);
        if (!edge_bears(world, edge) || !body_is_awake(world, slot) || !may_be_gripped(world, slot)) continue;
        if (first_bearing_edge(world, slot) == (edge ^ 1) && !add_grips(world, slot)) return false;
    }
    return true;
}

// The same grips are found from the holders as from the other bodies, so the search starts from whichever are fewer.
bool grips_find(World* world) {
    world->work.grips.count = 0;
    if (world->broad_phase.trees[CN_KINEMATIC].item_count == 0 && world->joints.active.count == 0) return true;
    bool from_holders = 2 * (int64_t)world->joints.active.count < world->awake.bodies.count;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (may_be_gripped(world, slot) == from_holders) continue;
        if (!(from_holders ? search_from(world, slot) : add_grips(world, slot))) return false;
    }
    return true;
}

static void add_units(int64_t sum[3], Vec3 v, float scale) {
    sum[0] += (int64_t)(v.x * scale);
    sum[1] += (int64_t)(v.y * scale);
    sum[2] += (int64_t)(v.z * scale);
}

static Vec3 from_units(const int64_t sum[3], float scale) {
    return vec3_scale(vec3((float)sum[0], (float)sum[1], (float)sum[2]), scale);
}

// Adds the slip at one contact to `creep`, counting only motion that friction resists. False if the body has begun to
// slide, or has moved by more than `limit` and so has rolled or been struck.
static bool add_creep(const World* world, const GripContact* grip, float limit, Creep* creep) {
    const Contact* contact = &world->graph.contacts.data[grip->contact];
    if (!contact_bears(contact)) return true;
    Vec3 offset;
    Quat rotation;
    pose_in_grip(world, grip, &offset, &rotation);
    Quat frame = world->bodies.placements.data[grip->holder].rotation;
    Quat change = quat_mul(rotation, quat_conjugate(grip->rotation));
    Vec3 turn = quat_rotate(frame, vec3_scale(quat_vector(change), change.w < 0 ? -2 : 2));
    Vec3 shift = quat_rotate(frame, vec3_sub(offset, grip->offset));
    float radius = world->bodies.fits.data[grip->slot].outer_radius;
    // Friction can reach its limit just because steps are chords, which stray from an arc by less than radius x angle².
    float chord_error = radius * vec3_length_squared(body_displacement(world, grip->holder).turn);
    float allowed = is_stuck(contact) ? limit : min_f(limit, chord_error);
    if (!(vec3_length(shift) + vec3_length(turn) * radius < allowed)) return false;

    Vec3 normal = contact->normal;
    Vec3 twist = vec3_scale(normal, vec3_dot(turn, normal));
    Vec3 anchor = contact->body_a == grip->slot ? contact->anchor_a : contact->anchor_b;
    Vec3 slip = vec3_add(shift, vec3_cross(contact->point_count > 1 ? vec3_sub(turn, twist) : turn, anchor));
    add_units(creep->shift, vec3_add_scaled(slip, normal, -vec3_dot(slip, normal)), CREEP_UNITS / limit);
    if (contact->point_count > 1) add_units(creep->turn, twist, CREEP_UNITS / limit * radius);
    creep->count++;
    return true;
}

static void put_back(World* world, const GripContact* grips, int32_t count) {
    int32_t slot = grips->slot;
    if (world->bodies.histories.data[slot].moved_tick != world->tick) return;
    float limit = DRIFT_SLOPS * pair_slop(world, world->bodies.shapes.data[slot], world->bodies.shapes.data[slot]);
    Creep creep = {0};
    for (int32_t i = 0; i < count; i++) {
        if (!add_creep(world, &grips[i], limit, &creep)) return;
    }
    if (creep.count == 0) return;
    const Fit* fit = &world->bodies.fits.data[slot];
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    float back = -limit / (CREEP_UNITS * (float)creep.count);
    Vec3 shift = vec3_locked(from_units(creep.shift, back), options->lock_position);
    Vec3 turn = vec3_locked(from_units(creep.turn, back / fit->outer_radius), options->lock_rotation);

    Placement* placement = &world->bodies.placements.data[slot];
    placement->center = position_add(placement->center, shift);
    placement->swung += vec3_length(turn) * fit->swing_radius;
    placement->rotation = quat_mul(quat_from_rotation_vector(turn), placement->rotation);
    quat_normalize(&placement->rotation);
    BodyState* state = &world->bodies.states.data[slot];
    state->rotation = placement->rotation;
    state->position = position_add(placement->center, vec3_neg(quat_rotate(state->rotation, fit->local_center)));
    proxy_update(world, slot);
}

void grips_undo_creep(World* world) {
    const GripContact* grips = world->work.grips.data;
    for (int32_t first = 0, end = 0; first < world->work.grips.count; first = end) {
        while (end < world->work.grips.count && grips[end].slot == grips[first].slot) end++;
        put_back(world, grips + first, end - first);
    }
}
