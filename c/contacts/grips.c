#include "contacts/grips.h"

#include "contacts/riders.h"
#include "contacts/sweeps.h"
#include "math/vector_double.h"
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

// The bodies that have been looked at are in the world's `keys`, set after set. An entry's value is its slot, and its
// key is its rank: the least number of contacts between it and a kinematic or jointed body, or zero while unknown.
static int32_t place_of(const World* world, int32_t slot) {
    int32_t place = world->work.solver_indices.data[slot];
    return (uint32_t)place < (uint32_t)world->work.keys.count && world->work.keys.data[place].value == slot ? place
                                                                                                            : NONE;
}

static void put_at(World* world, int32_t place, SortEntry entry) {
    world->work.keys.data[place] = entry;
    world->work.solver_indices.data[entry.value] = place;
}

static void enlist(World* world, int32_t slot) {
    put_at(world, world->work.keys.count++, (SortEntry){0, slot, 0});
}

// Lists `root` and the free bodies that bear on it, directly or not. Returns how many contacts bear on them, or zero as
// soon as they prove not to be gripped.
static int32_t gather_set(World* world, int32_t root) {
    int32_t first = world->work.keys.count;
    int32_t count = 0;
    enlist(world, root);
    for (int32_t place = first; place < world->work.keys.count; place++) {
        int32_t slot = world->work.keys.data[place].value;
        // A body at rest is left alone, so that its pose stays the same to the bit.
        const BodyState* state = &world->bodies.states.data[slot];
        if (vec3_is_zero(state->velocity) && vec3_is_zero(state->angular_velocity)) return 0;
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
            for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
                 i = world->graph.contacts.data[i].next) {
                const Contact* contact = &world->graph.contacts.data[i];
                if (!contact_bears(contact)) continue;
                int32_t other = edge_other(world, edge);
                if (!body_is_awake(world, other) || is_sliding(world, contact) || contact_has_belt(world, contact))
                    return 0;
                if (!may_be_gripped(world, other)) {
                    world->work.keys.data[place].key = 1;
                } else if (place_of(world, other) == NONE) {
                    enlist(world, other);
                }
                // An earlier set that reaches this one was given up.
                int32_t other_place = place_of(world, other);
                if (other_place != NONE && other_place < first) return 0;
                count += other_place == NONE || other_place > place;
            }
        }
    }
    return count;
}

// The pose of a gripped body in the frame of its holder.
static void pose_in_grip(const World* world, const GripContact* grip, Vec3* offset, Quat* rotation) {
    const Placement* own = &world->bodies.placements.data[grip->slot];
    const Placement* other = &world->bodies.placements.data[grip->holder];
    *offset = quat_unrotate(other->rotation, position_sub(own->center, other->center));
    *rotation = quat_mul(quat_conjugate(other->rotation), own->rotation);
}

// Moves the anchors onto one point, this share of the way from A's to B's. With an anchor on each surface, bodies that
// turn as one would seem to slip by their spin times their overlap.
static void join_anchors(const World* world, Contact* contact, float share) {
    const Placement* placements = world->bodies.placements.data;
    Vec3 offset = position_sub(placements[contact->body_b].center, placements[contact->body_a].center);
    Vec3 between = vec3_sub(vec3_add(contact->anchor_b, offset), contact->anchor_a);
    contact->anchor_a = vec3_add_scaled(contact->anchor_a, between, share);
    contact->anchor_b = vec3_add_scaled(contact->anchor_b, between, share - 1);
}

// A set whose bodies are being put in the order of their ranks.
typedef struct Ranking {
    World* world;
    int32_t end;    // Of those that are in order.
    bool has_loops; // Its contacts can bear against each other.
} Ranking;

static void give_rank(Ranking* ranking, int32_t place, uint64_t rank) {
    World* world = ranking->world;
    SortEntry entry = {rank, world->work.keys.data[place].value, 0};
    put_at(world, place, world->work.keys.data[ranking->end]);
    put_at(world, ranking->end++, entry);
}

// A body's holders are those of a lower rank. It is not put back against its equals, so their order does not matter.
static void add_grips(Ranking* ranking, SortEntry own) {
    World* world = ranking->world;
    int32_t slot = own.value;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            Contact* contact = &world->graph.contacts.data[i];
            if (!contact_bears(contact)) continue;
            GripContact grip = {.contact = i, .slot = slot, .holder = edge_other(world, edge)};
            int32_t place = place_of(world, grip.holder);
            if (place >= ranking->end) {
                give_rank(ranking, place, own.key + 1);
                continue;
            }
            uint64_t rank = place == NONE ? 0 : world->work.keys.data[place].key;
            if (rank > own.key || (rank == own.key && contact->body_b == slot)) continue;
            join_anchors(world, contact, rank == own.key ? 0.5F : (float)(contact->body_b == slot));
            if (ranking->has_loops) {
                contact->friction_impulse = vec3_scale(contact->friction_impulse, KEPT_FRICTION);
                contact->twist_impulse *= KEPT_FRICTION;
            }
            if (rank == own.key) continue;
            pose_in_grip(world, &grip, &grip.offset, &grip.rotation);
            array_push(world->work.grips, grip);
        }
    }
}

static bool add_set(World* world, int32_t root) {
    if (place_of(world, root) != NONE) return true;
    const SortArray* bodies = &world->work.keys;
    int32_t first = bodies->count;
    int32_t count = gather_set(world, root);
    if (count == 0) return true;
    if (!array_reserve(&world->allocator, world->work.grips, world->work.grips.count + count)) return false;
    Ranking ranking = {world, first, count > bodies->count - first};
    for (int32_t place = first; place < bodies->count; place++) {
        if (bodies->data[place].key == 1) give_rank(&ranking, place, 1);
    }
    for (int32_t place = first; place < ranking.end; place++) add_grips(&ranking, bodies->data[place]);
    return true;
}

static bool search_from(World* world, int32_t holder) {
    for (int32_t edge = world->bodies.records.data[holder].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t slot = edge_other(world, edge);
        if (may_be_gripped(world, slot) && body_is_awake(world, slot) && edge_bears(world, edge) &&
            !add_set(world, slot))
            return false;
    }
    return true;
}

// The same grips are found from the holders as from the other bodies, so the search starts from whichever are fewer.
bool grips_find(World* world) {
    world->work.grips.count = world->work.keys.count = 0;
    if (world->broad_phase.trees[CN_KINEMATIC].item_count == 0 && world->joints.active.count == 0) return true;
    bool from_holders = 2 * (int64_t)world->joints.active.count < world->awake.bodies.count;
    for (int32_t i = 0; i < world->awake.bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[i];
        if (may_be_gripped(world, slot) == from_holders) continue;
        if (!(from_holders ? search_from(world, slot) : add_set(world, slot))) return false;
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
    float shear = vec3_length_squared(body_displacement(world, grip->holder).turn);
    float allowed = is_stuck(contact) ? limit : min_f(limit, radius * shear);
    if (!(vec3_length(shift) + vec3_length(turn) * radius < allowed)) return false;

    Vec3 normal = contact->normal;
    Vec3 undone = {0, 0, 0};
    if (contact->point_count > 1) {
        // Chords also shear a grip, by less than angle². A row would lean by that in each step, and friction keep it
        // so.
        Vec3 twist = vec3_scale(normal, vec3_dot(turn, normal));
        undone = vec3_add(twist, vec3d_round_within(vec3_widen(vec3_sub(turn, twist)), shear));
    }
    Vec3 anchor = contact->body_a == grip->slot ? contact->anchor_a : contact->anchor_b;
    Vec3 slip = vec3_add(shift, vec3_cross(vec3_sub(turn, undone), anchor));
    add_units(creep->shift, vec3_add_scaled(slip, normal, -vec3_dot(slip, normal)), CREEP_UNITS / limit);
    add_units(creep->turn, undone, CREEP_UNITS / limit * radius);
    creep->count++;
    return true;
}

// A gripped body rides on the oldest dynamic body that holds it, directly or not.
static void mount(World* world, const GripContact* grips, int32_t count) {
    const Body* bodies = world->bodies.records.data;
    int32_t oldest = NONE;
    for (int32_t i = 0; i < count; i++) {
        int32_t carrier = grips[i].holder;
        if (may_be_gripped(world, carrier)) carrier = rider_carrier(world, carrier);
        if (carrier == NONE || !body_is_dynamic(world, carrier)) continue;
        if (oldest == NONE || bodies[carrier].id < bodies[oldest].id) oldest = carrier;
    }
    rider_mount(world, grips->slot, oldest);
}

NOT_INLINED static void put_back(World* world, const GripContact* grips, int32_t count) {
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
    Displacement* displacement = &world->work.displacements.data[world->awake.indices.data[slot]];
    displacement->shift = vec3_add(displacement->shift, shift);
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
        mount(world, grips + first, end - first);
        put_back(world, grips + first, end - first);
    }
}
