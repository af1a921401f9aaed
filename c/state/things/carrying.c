#include "state/things/carrying.h"

#include "state/stored_bodies.h"
#include "state/stored_joints.h"
#include "world/broad_phase/proxies.h"
#include "world/graph/materials.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"
#include "world/graph/warm_starts.h"
#include "world/islands/activity.h"
#include "world/islands/islands.h"
#include "world/islands/links.h"
#include "world/joints/arguments.h"
#include "world/joints/joints.h"
#include "world/joints/plans.h"
#include "world/scenery/scenery.h"

void take_time_step(World* world, float dt) {
    if (dt == world->dt) return;
    warm_starts_follow_time_step(world, dt);
    proxies_set_time_step(world, dt);
}

Arrival arrival_at(World* world, float dt, bool cached) {
    if (world->tick == 0) take_time_step(world, dt);
    return (Arrival){world, warm_start_ratio(dt, world->dt), cached};
}

void body_pack(const World* world, int32_t slot, CarriedBody* carried) {
    carried->stored = stored_body(world, slot, 0);
    carried->cached = cached_body(world, slot, 0);
    carried->trend = body_has_trend(world, slot) ? world->bodies.trends.data[slot] : (Trend){0};
    carried->depenetration = world->bodies.depenetrations.data[slot];
}

void joint_pack(const World* world, int32_t index, CarriedJoint* carried) {
    const JointSetup* setup = &world->joints.setups.data[index];
    carried->stored = stored_joint(world, index);
    carried->options = setup->options;
    carried->cached = cached_joint(world, index);
    for (int32_t axis = setup->first_axis, i = 0; axis != NONE; axis = world->joints.axes.data[axis].next, i++) {
        carried->axes[i] = world->joints.axes.data[axis].def;
        memcpy(&carried->axis_caches[i], world->joints.axes.data[axis].impulses, sizeof(CachedAxis));
    }
}

static double swung_of(const World* world, const Pair* pair) {
    return world->bodies.placements.data[pair->bodies[0]].swung + world->bodies.placements.data[pair->bodies[1]].swung;
}

CarriedPair pair_pack(const World* world, int32_t index) {
    const Pair* pair = &world->graph.pairs.data[index];
    CarriedPair carried = {.clearance = -DBL_MAX, .features = features_of(&pair->cache)};
    if (pair->active_index == NONE) return carried;
    const ActivePair* active = &world->graph.active_pairs[pair->kind].data[pair->active_index];
    carried.clearance = active->clearance - swung_of(world, pair);
    carried.axis = active->axis;
    return carried;
}

void body_unpack(const Arrival* arrival, int32_t slot, const CarriedBody* carried) {
    World* world = arrival->world;
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    const CachedBody* cached = &carried->cached;
    const StoredBody* stored = &carried->stored;
    body_loosen(world, slot);
    body_wake(world, slot);
    body_take_motion(world, slot, stored);
    world->bodies.histories.data[slot].id = world->bodies.records.data[slot].id;
    world->bodies.trends.data[slot] = carried->trend;
    bool clumps = options->enabled && options->motion == CN_DYNAMIC && carried->depenetration.seed != 0;
    // Bodies in clumps have no pairs with each other, so one that is in none any more must look for them.
    if (body_depenetrates(world, slot) && !clumps) proxy_forget_pairs(world, slot);
    world->bodies.depenetrations.data[slot] = clumps ? carried->depenetration : (Depenetration){0};
    world->bodies.has_depenetrations |= clumps;

    Placement* placement = &world->bodies.placements.data[slot];
    if (arrival->cached) {
        *placement = (Placement){cached->center, cached->swung, stored->rotation, cached->travel, cached->swing};
        Proxy proxy = {box_from(cached->corners), world->broad_phase.proxies.data[slot].paired};
        if (options->enabled) proxy_restore(world, slot, &proxy, true, true);
    } else {
        placement->center =
            position_add(stored->position, quat_rotate(stored->rotation, world->bodies.fits.data[slot].local_center));
    }
    if (!arrival->cached || arrival->ratio != 1) proxy_update(world, slot);
    body_refit_joints(world, slot, true);
}

static bool has_axis(const CarriedJoint* carried, uint32_t axis) {
    for (uint32_t i = 0; i < carried->stored.axis_count; i++) {
        if (carried->axes[i].axis == axis) return true;
    }
    return false;
}

void joint_unpack_settings(World* world, int32_t index, const CarriedJoint* carried) {
    const JointSetup* setup = &world->joints.setups.data[index];
    bool differs = joint_options_differ(&setup->options, &carried->options);
    for (int32_t i = setup->first_axis; i != NONE; i = world->joints.axes.data[i].next) {
        JointAxis* axis = &world->joints.axes.data[i];
        if (has_axis(carried, axis->def.axis)) continue;
        *axis = (JointAxis){{.axis = axis->def.axis, .min = -INFINITY, .max = INFINITY}, .next = axis->next};
        differs = true;
    }
    // Each new one goes to the front of the joint's list.
    for (uint32_t i = carried->stored.axis_count; i-- > 0;) {
        cn_AxisDef present = joint_axis_def(world, index, (int32_t)carried->axes[i].axis);
        differs |= axis_defs_differ(&present, &carried->axes[i]);
        joint_store_axis(world, index, &carried->axes[i]);
    }
    if (differs) joint_set_options(world, index, &carried->options);
}

void joint_unpack_history(const Arrival* arrival, int32_t index, const CarriedJoint* carried) {
    World* world = arrival->world;
    Joint* joint = &world->joints.records.data[index];
    world->joints.setups.data[index].angle = carried->stored.angle;
    joint->force = carried->stored.force;
    joint->torque = carried->stored.torque;
    uint32_t taken = JOINT_JUMPED | JOINT_BROKEN | (arrival->cached ? JOINT_HISTORY : 0);
    uint32_t flags = stored_joint_flags(&carried->stored, &carried->cached, carried->options.enabled);
    joint->flags = (uint16_t)((joint->flags & ~taken) | (flags & taken));
    joint_update_activity(world, index);
    if (!arrival->cached) return;
    joint_take_cache(world, index, &carried->cached);
    // Colours set the order of solving, and depend on the order in which joints last began to act.
    if (carried->cached.flags & JOINT_ACTS) joint_claim_color(world, index, carried->cached.color);
    for (uint32_t i = 0; i < carried->stored.axis_count; i++) {
        int32_t axis = joint_find_axis(world, index, (int32_t)carried->axes[i].axis);
        axis_take_cache(&world->joints.axes.data[axis], &carried->axis_caches[i]);
    }
    if (arrival->ratio != 1) joint_scale_impulses(world, index, arrival->ratio);
}

PairArrival pair_unpack_begin(const Arrival* arrival, int32_t first, int32_t second, bool exact) {
    World* world = arrival->world;
    PairArrival pair = {arrival, NONE, !body_is_side_a(world, first, second), exact};
    if (first == second || !bodies_may_collide(world, first, second) ||
        pair_kind_for(world, first, second) == PAIR_SENSOR)
        return pair;
    int32_t index = pair_find(world, first, second);
    if (index == NONE) index = pair_create(world, first, second);
    if (world->graph.pairs.data[index].contact == NONE) pair.index = index;
    return pair;
}

#define SWAP(a, b)                                                                                                     \
    do {                                                                                                               \
        __typeof__(a) held = (a);                                                                                      \
        (a) = (b);                                                                                                     \
        (b) = held;                                                                                                    \
    } while (false)

// With the normal reversed and the first tangent kept, the second tangent is reversed too, as is all relative motion.
static void contact_flip(Contact* contact) {
    contact->normal = vec3_neg(contact->normal);
    contact->lever1 = -contact->lever1;
    contact->friction_impulse = vec3_neg(contact->friction_impulse);
    contact->rolling_impulse = vec3_neg(contact->rolling_impulse);
    contact->recorded_offset = vec3_neg(contact->recorded_offset);
    SWAP(contact->anchor_a, contact->anchor_b);
    SWAP(contact->recorded_rotation_a, contact->recorded_rotation_b);
    SWAP(contact->footprints[0], contact->footprints[1]);
    SWAP(contact->leaf_a, contact->leaf_b);
}

void pair_unpack_contact(const PairArrival* pair, Contact* contact) {
    World* world = pair->arrival->world;
    const int32_t* bodies = world->graph.pairs.data[pair->index].bodies;
    if (pair->flipped) contact_flip(contact);
    contact->body_a = bodies[0];
    contact->body_b = bodies[1];
    contact->pair = pair->index;
    contact->active_index = NONE;
    // The radius includes a drag that was found with the points, and lasts as long as they do.
    float rolling_radius = contact->rolling_radius;
    Vec3 rolling_impulse = contact->rolling_impulse;
    contact_mix_materials(world, contact);
    if (!pair->exact) {
        contact->drift_limit = 0;
    } else if (rolling_radius > 0) {
        contact->rolling_radius = rolling_radius;
        contact->rolling_impulse = rolling_impulse;
        contact->flags |= CONTACT_ROLLS;
    }
    contact_scale_impulses(contact, pair->arrival->ratio);
    if (contact_links_islands(contact)) {
        // A neighbour that arrived earlier and went back to sleep keeps the quiet time that it came with.
        for (int32_t side = 0; side < 2; side++) body_wake_quietly(world, bodies[side]);
        islands_merge(world, bodies[0], bodies[1]);
    }
    // Colours set the order of solving. One may be held by a contact with a body that is still to be restored.
    for (int32_t side = 0; side < 2 && pair->exact; side++) body_vacate_color(world, bodies[side], contact->color);
    contact_begin(world, contact, contact->color);
}

void pair_unpack_end(const PairArrival* arrived, const CarriedPair* carried) {
    World* world = arrived->arrival->world;
    Pair* pair = &world->graph.pairs.data[arrived->index];
    // Each contact went to the front of the list.
    int32_t reversed = NONE;
    while (pair->contact != NONE) {
        int32_t index = pair->contact;
        pair->contact = world->graph.contacts.data[index].next;
        world->graph.contacts.data[index].next = reversed;
        reversed = index;
    }
    pair->contact = reversed;
    pair->cache = cache_of(&carried->features);
    // A pair that was reported and has no contact must be looked at, since it owes an event.
    if (pair->active_index == NONE || !arrived->exact || (pair->reported && pair->contact == NONE)) return;
    ActivePair* active = &world->graph.active_pairs[pair->kind].data[pair->active_index];
    active->axis = arrived->flipped ? vec3_neg(carried->axis) : carried->axis;
    active->clearance = carried->clearance + swung_of(world, pair);
}

bool pairs_reserve_arrivals(World* world, int32_t pairs, int32_t contacts) {
    return pair_slots_reserve(world, pairs) && pairs_reserve_solid(world, pairs) && contacts_reserve(world, contacts);
}

void pair_carry(const Arrival* arrival, const World* from, int32_t index, int32_t first, int32_t second) {
    PairArrival pair = pair_unpack_begin(arrival, first, second, true);
    if (pair.index == NONE) return;
    for (int32_t i = from->graph.pairs.data[index].contact; i != NONE; i = from->graph.contacts.data[i].next) {
        Contact contact;
        COPY_STRUCT(&contact, &from->graph.contacts.data[i]);
        pair_unpack_contact(&pair, &contact);
    }
    CarriedPair carried = pair_pack(from, index);
    pair_unpack_end(&pair, &carried);
}

void pair_vacate(World* world, int32_t index) {
    pair_end_contacts(world, index, true);
    world->graph.pairs.data[index].cache = (CollideCache){0};
    pair_refresh(world, index);
}

typedef struct Leaning {
    const World* world;
    Membership* is_member;
    const void* context;
    bool outward;
} Leaning;

static void note_link(void* context, int32_t slot) {
    Leaning* leaning = context;
    leaning->outward |= body_is_dynamic(leaning->world, slot) && !leaning->is_member(leaning->context, slot);
}

bool body_leans_outward(const World* world, int32_t slot, Membership* is_member, const void* context) {
    Leaning leaning = {world, is_member, context, false};
    if (body_is_dynamic(world, slot)) body_visit_links(world, slot, note_link, &leaning);
    return leaning.outward;
}

void body_unpack_sleep(World* world, int32_t slot) {
    if (!body_is_awake(world, slot)) return;
    island_split(world, world->islands.of_body.data[slot]);
    island_sleep(world, world->islands.of_body.data[slot]);
}
