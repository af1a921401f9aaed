#define CN_OPTIMIZE_FOR_SIZE

#include "contacts/clumps.h"

#include "base/hash.h"
#include "collide/casts.h"
#include "math/vector_double.h"
#include "shapes/sdf/sdf.h"
#include "world/bodies/bodies.h"
#include "world/bodies/mass.h"
#include "world/broad_phase/filters.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/colliders.h"
#include "world/islands/islands.h"
#include "world/tolerances.h"

// In metres a second. The velocities of depenetration are spread evenly up to this speed, so that a clump swells at an
// even density and does not linger.
// Test: physics/overlap "10,000 bodies at one point".
#define DEPENETRATION_SPEED 6.0F

// A share of a body's inner radius: the most that it depenetrates in one step. A body that goes no farther into an
// obstacle is pushed back out on the same side.
// Test: physics/overlap "fill a bin with thin walls".
#define LONGEST_SHIFT 0.5F

// An obstacle does not block a body if no more than this share of the body's shift leads into it. Otherwise ground that
// slopes a little would block one that moves along it, and a clump would rise in a heap.
// Test: physics/clumps "spread along it".
#define GRAZING_SHARE 0.1F

// A body is not clumped by those with less than this share of its mass, whose contacts hardly move it. Otherwise a few
// pellets would displace the heavy box that they are in.
// Test: physics/overlap "do not kick a heavy box".
#define LEAST_MASS_SHARE 0.5

// In bodies. Depenetration goes on while a body is in the boxes of this many other clumped ones. A single contact parts
// two bodies without leaving them any speed, whereas two with nearly the same heading would go a long way together.
// With many more, contacts would take over too soon, and throw bodies apart.
// Test: physics/overlap "part slowly with their momentum kept".
#define CROWD 2

// The most leaves of a compound whose centres are tested. With fewer, hollow compounds would be left in too dense a
// clump.
// Test: physics/overlap "concave bodies that are caught in each other".
#define MAX_PROBES 8

// Points inside a body.
typedef struct Probes {
    Position points[MAX_PROBES];
    int32_t count;
    Box box;
} Probes;

// Sensors, one-way bodies and those with a pre-solve function may be meant to be inside others.
static bool is_always_solid(const World* world, int32_t slot) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    return !options->sensor && !options->pre_solve && vec3_is_zero(options->one_way) &&
           world->bodies.shapes.data[slot]->kind != SHAPE_DEFORMABLE;
}

// Whether the body is locked in place, or jointed to something that is not dynamic. Depenetration could never move it,
// so it gets its pairs as usual.
static bool is_pinned(const World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        int32_t joint = joint_of_edge(edge);
        bool acts = world->joints.records.data[joint].flags & (JOINT_A_DYNAMIC | JOINT_B_DYNAMIC);
        if (acts && !joint_edge_moves_other(world, edge) && world->joints.setups.data[joint].kind != CN_JOINT_DRIVE)
            return true;
    }
    return vec3_is_zero(world->bodies.dynamics.data[slot].inverse_mass);
}

static bool share_a_hub(const World* world, int32_t slot, int32_t other) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        int32_t hub = joint_edge_other(world, edge);
        if (hub == other) return true;
        for (int32_t own = world->joints.first_edges.data[other]; own != NONE; own = joint_edge_next(world, own)) {
            if (joint_edge_other(world, own) == hub) return true;
        }
    }
    return false;
}

static void place_probes(const World* world, int32_t slot, Probes* probes) {
    Collider whole = body_collider(world, slot);
    int32_t leaves = collider_count(&whole);
    probes->count = leaves < MAX_PROBES ? leaves : MAX_PROBES;
    probes->box = EMPTY_BOX;
    for (int32_t i = 0; i < probes->count; i++) {
        Collider collider = collider_at(&whole, i * leaves / probes->count);
        F4 offset = collider.pose.origin;
        if (collider.shape->sdf != NULL)
            offset = pose_point(&collider.pose, row_from_vec3(shape_inner_point(collider.shape)));
        probes->points[i] = position_add(world->bodies.placements.data[slot].center, vec3_from_row(offset));
        probes->box = box_union(probes->box, box_at(probes->points[i]));
    }
}

static bool contains_any(const World* world, int32_t slot, const Probes* probes) {
    Collider whole = body_collider(world, slot);
    Pose back = pose_turned_back(&whole.pose);
    Transform pose = TRANSFORM_IDENTITY;
    for (int32_t i = 0; i < probes->count; i++) {
        F4 offset = row_from_vec3(position_sub(probes->points[i], world->bodies.placements.data[slot].center));
        pose.origin = vec3_from_row(pose_rotate(&back, offset - whole.pose.origin));
        if (shapes_overlap(whole.shape, EVERY_LEAF, &(Shape){.kind = SHAPE_SPHERE}, &pose, NULL)) return true;
    }
    return false;
}

// The direction against gravity, or zero if there is none.
static Vec3 upward(const World* world) {
    return vec3_normalize_or(vec3_neg(world->settings.gravity), vec3(0, 0, 0));
}

bool body_is_in_clump(const World* world, int32_t slot) {
    if (!is_always_solid(world, slot) || is_pinned(world, slot)) return false;
    Probes probes;
    place_probes(world, slot, &probes);
    double least_mass = LEAST_MASS_SHARE * world->bodies.records.data[slot].mass;
    int32_t around = 0;
    TreeWalk walk;
    tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &probes.box);
    for (int32_t other; around < CLUMP && (other = tree_walk_next(&walk)) != NONE;) {
        around += other != slot &&
                  !boxes_overlap(&world->broad_phase.proxies.data[slot].paired,
                                 &world->broad_phase.proxies.data[other].paired) &&
                  world->bodies.records.data[other].mass >= least_mass && is_always_solid(world, other) &&
                  bodies_may_collide(world, slot, other) && !share_a_hub(world, slot, other) &&
                  contains_any(world, other, &probes);
    }
    return around == CLUMP;
}

// Gives a seed to a body and to all that joints connect it with, and lists those that had another in `body_stack`.
static void seed_assembly(World* world, int32_t slot, uint64_t seed) {
    IndexArray* members = &world->work.body_stack;
    members->count = 0;
    world->bodies.depenetrations.data[slot] = (Depenetration){.seed = seed};
    array_push(*members, slot);
    for (int32_t i = 0; i < members->count; i++) {
        for (int32_t edge = world->joints.first_edges.data[members->data[i]]; edge != NONE;
             edge = joint_edge_next(world, edge)) {
            int32_t other = joint_edge_other(world, edge);
            if (!joint_edge_moves_other(world, edge) || world->bodies.depenetrations.data[other].seed == seed) continue;
            world->bodies.depenetrations.data[other] = (Depenetration){.seed = seed};
            array_push(*members, other);
        }
    }
}

// Maps the low 16 bits to the range from -1 to 1.
static float share_from(uint64_t bits) {
    return (float)(int16_t)bits * 0x1p-15F;
}

// The next point of one half of the unit ball, with no component along the locked axes or along `barred`, a unit vector
// or zero. The points follow Roberts' R3 sequence, which keeps them apart. Random ones would now and then nearly
// coincide, and two bodies would go a long way together.
static Vec3 next_heading(uint64_t* bits, uint32_t locks, Vec3 barred) {
    for (;;) {
        *bits += 0x8CB9ABCAD1B5;
        Vec3 heading = {0.5F + 0.5F * share_from(*bits >> 32), share_from(*bits), share_from(*bits >> 16)};
        heading = vec3_locked(vec3_add_scaled(heading, barred, -vec3_dot(heading, barred)), locks);
        if (vec3_length_squared(heading) <= 1) return heading;
    }
}

// Gives one velocity to all the bodies in `body_stack`, since joined bodies must move as one. To lift them would give
// them energy, so they keep level unless they are hemmed in.
static void aim_assembly(World* world, uint64_t* bits, bool reversed, bool hemmed) {
    const IndexArray* members = &world->work.body_stack;
    Vec3 up = upward(world);
    float speed = min_f(DEPENETRATION_SPEED * speed_unit(world), CN_MAX_RATE);
    uint32_t locks = 0;
    for (int32_t i = 0; i < members->count; i++) {
        int32_t slot = members->data[i];
        if (is_pinned(world, slot)) speed = 0;
        speed = min_f(speed, LONGEST_SHIFT * world->bodies.shapes.data[slot]->inner_radius / world->dt);
        locks |= world->bodies.records.data[slot].options.lock_position;
    }
    Vec3 heading = next_heading(bits, locks, hemmed ? vec3(0, 0, 0) : up);
    if (vec3_is_zero(heading)) {
        hemmed = true;
        heading = next_heading(bits, locks, vec3(0, 0, 0));
    }
    bool rising = hemmed && vec3_dot(heading, up) != 0;
    if (rising) {
        // A body rises at full speed, or what lies on it would press it back as fast as it rose.
        heading = vec3_normalize_or(heading, up);
        reversed = vec3_dot(heading, up) < 0;
    }
    for (int32_t i = 0; i < members->count; i++) {
        world->bodies.depenetrations.data[members->data[i]].velocity = vec3_scale(heading, reversed ? -speed : speed);
        world->bodies.depenetrations.data[members->data[i]].rising = rising;
    }
}

static uint64_t place_hash(const World* world, int32_t slot) {
    Position at = world->bodies.placements.data[slot].center;
    return hash_number(hash_number(hash_number(hash_number(HASH_SEED, world->tick), at.x), at.y), at.z);
}

// Only the order of ids may affect results, so a body's heading follows from its position, and from its rank among the
// bodies at that same position. Those go opposite ways two by two, which keeps their centre where it is.
NOT_INLINED void clumps_begin(World* world) {
    SortArray* order = &world->work.keys;
    order->count = 0;
    for (int32_t i = 0; i < world->broad_phase.move_buffer.count; i++) {
        if (!world->work.clumping.data[i]) continue;
        int32_t slot = world->broad_phase.move_buffer.data[i];
        array_push(*order, (SortEntry){sort_key((uint32_t)place_hash(world, slot), world->bodies.records.data[slot].id),
                                       slot, 0});
    }
    sort_entries(order->data, order->count);
    world->bodies.has_depenetrations = true;
    uint64_t last_place = 0;
    uint64_t rank = 0;
    uint64_t first = 0;
    uint64_t next = 0;
    for (int32_t i = 0; i < order->count; i++) {
        int32_t slot = order->data[i].value;
        if (body_depenetrates(world, slot)) continue;
        uint64_t place = place_hash(world, slot);
        if (place != last_place) {
            rank = 0;
            next = last_place = place;
        }
        if (rank % 2 == 0) first = next;
        next = first;
        seed_assembly(world, slot, hash_word(place, ~rank) | 1);
        aim_assembly(world, &next, (rank ^ place >> 63) & 1, false);
        rank++;
    }
    world->work.body_stack.count = 0;
}

// Only the body's middle counts, or long bodies would go on until they lay a length apart. A rising body needs no
// clearance around its middle, since it will fall back.
NOT_INLINED static bool is_crowded(const World* world, int32_t slot) {
    float padding = world->bodies.depenetrations.data[slot].rising ? 0 : world->bodies.shapes.data[slot]->inner_radius;
    Box middle = box_padded(box_at(world->bodies.placements.data[slot].center), padding);
    int32_t around = 0;
    TreeWalk walk;
    tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &middle);
    // For a jointed body one neighbour is a crowd, or two assemblies would be caught in each other.
    int32_t crowd = world->joints.first_edges.data[slot] != NONE ? 1 : CROWD;
    for (int32_t other; around < crowd && (other = tree_walk_next(&walk)) != NONE;)
        around += body_depenetrates(world, other) &&
                  world->bodies.depenetrations.data[other].seed != world->bodies.depenetrations.data[slot].seed;
    return around == crowd;
}

// How far the body depenetrates in this step. Limits are applied again, since the step may have grown longer or the
// body been locked after its velocity was chosen.
static Vec3 depenetration_shift(const World* world, int32_t slot) {
    Vec3 velocity = vec3_locked(world->bodies.depenetrations.data[slot].velocity,
                                world->bodies.records.data[slot].options.lock_position);
    return vec3d_round_within(vec3d_scale(vec3_widen(velocity), world->dt),
                              LONGEST_SHIFT * world->bodies.shapes.data[slot]->inner_radius);
}

static bool is_blocked(const World* world, int32_t slot) {
    Vec3 shift = depenetration_shift(world, slot);
    const Depenetration* depenetration = &world->bodies.depenetrations.data[slot];
    float deepest = LONGEST_SHIFT * world->bodies.shapes.data[slot]->inner_radius;
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        // A rising body pushes aside those that are not much heavier, or the first to stop would be a lid on the rest.
        bool yields =
            depenetration->rising && body_is_dynamic(world, other) && !is_pinned(world, other) &&
            LEAST_MASS_SHARE * world->bodies.records.data[other].mass <= world->bodies.records.data[slot].mass;
        if (yields || world->bodies.depenetrations.data[other].seed == depenetration->seed) continue;
        for (int32_t i = world->graph.pairs.data[pair_of_edge(edge)].contact; i != NONE;
             i = world->graph.contacts.data[i].next) {
            const Contact* contact = &world->graph.contacts.data[i];
            float closing = vec3_dot(shift, contact->normal) * (side_of_edge(edge) == 0 ? 1.0F : -1.0F);
            float gap = f4_least(contact->separation);
            // Depenetration cannot have taken the body this deep, so it was made inside the other.
            bool inside = contact_links_islands(contact) && gap < -deepest - contact->slop;
            float grazing = min_f(contact->slop, GRAZING_SHARE * vec3_length(shift));
            if (!contact->muted && !inside && closing > max_f(0, gap) + grazing) return true;
        }
    }
    return false;
}

static void depenetrate_body(World* world, int32_t slot) {
    Vec3 shift = depenetration_shift(world, slot);
    body_wake(world, slot);
    body_record_move(world, slot);
    world->bodies.placements.data[slot].center = position_add(world->bodies.placements.data[slot].center, shift);
    world->bodies.states.data[slot].position = position_add(world->bodies.states.data[slot].position, shift);
    // Gravity is cancelled for a rising body, or it would soon fall as fast as it rises.
    const BodyState* state = &world->bodies.states.data[slot];
    float borne = world->bodies.depenetrations.data[slot].rising
                      ? world->bodies.dynamics.data[slot].gravity_factor * world->dt
                      : 0;
    body_set_velocities(world, slot, vec3_add_scaled(state->velocity, world->settings.gravity, -borne),
                        state->angular_velocity);
}

enum {
    CROWDED = 1,
    BLOCKED = 2
};

// A crowded assembly moves on, or takes a new heading if it is blocked. One that is no longer crowded has left its
// clump, and looks for its pairs anew.
NOT_INLINED static void depenetrate_assembly(World* world, const SortEntry* members, int32_t count) {
    int32_t found = 0;
    for (int32_t i = 0; i < count; i++) found |= members[i].payload;
    world->work.body_stack.count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t slot = members[i].value;
        if (found == CROWDED) {
            depenetrate_body(world, slot);
        } else if (found & CROWDED) {
            body_wake(world, slot);
            array_push(world->work.body_stack, slot);
        } else {
            world->bodies.depenetrations.data[slot] = (Depenetration){0};
            proxy_forget_pairs(world, slot);
        }
    }
    uint64_t bits = hash_number(members->key, world->tick);
    if (world->work.body_stack.count > 0) aim_assembly(world, &bits, bits >> 63, true);
    world->work.body_stack.count = 0;
}

void clumps_depenetrate(World* world) {
    if (!world->bodies.has_depenetrations) return;
    tree_refit(&world->broad_phase.trees[CN_DYNAMIC]);
    SortArray* order = &world->work.keys;
    order->count = 0;
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (!body_depenetrates(world, slot)) continue;
        bool crowded = !vec3_is_zero(depenetration_shift(world, slot)) && is_crowded(world, slot);
        array_push(*order, (SortEntry){world->bodies.depenetrations.data[slot].seed, slot,
                                       (crowded ? CROWDED : 0) | (is_blocked(world, slot) ? BLOCKED : 0)});
    }
    sort_entries(order->data, order->count);
    world->bodies.has_depenetrations = order->count > 0;
    for (int32_t first = 0, end = 0; first < order->count; first = end) {
        while (end < order->count && order->data[end].key == order->data[first].key) end++;
        depenetrate_assembly(world, order->data + first, end - first);
    }
}

void clumps_list_neighbors(World* world) {
    Box all = EMPTY_BOX;
    for (int32_t slot = 0; slot < world->bodies.slots.used; slot++) {
        if (body_depenetrates(world, slot)) all = box_union(all, world->broad_phase.proxies.data[slot].box);
    }
    TreeWalk walk;
    tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &all);
    for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
        if (!body_depenetrates(world, slot)) array_push(world->work.body_stack, slot);
    }
}
