// Puts a state into one thing. Whatever can fail comes before anything changes.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/kind.h"
#include "state/things/saved_thing.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/graph/pairs.h"
#include "world/joints/joints.h"

static bool reserve(World* world, const SavedThing* opened) {
    const ThingList* list = &world->saving.thing;
    int32_t pairs = (int32_t)opened->pairs.count;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        Tree* tree = &world->broad_phase.trees[saved_thing_options(opened, (uint32_t)i).motion];
        if (!tree_reserve_more(&world->allocator, tree, list->own_bodies + 1, world->bodies.slots.used)) return false;
        // A new shape can change the kind of the pairs that a body has already.
        pairs += world->bodies.records.data[list->bodies.data[i]].pair_count;
    }
    return pairs_reserve_arrivals(world, pairs, opened->contact_count) &&
           joints_reserve(world, 0, (int32_t)opened->saved.axes.count);
}

// Returns whether every body has the shape that it was saved with.
static bool restore_options(World* world, const SavedThing* opened) {
    bool alike = true;
    for (uint32_t i = 0; i < opened->saved.bodies.count; i++) {
        int32_t slot = world->saving.thing.bodies.data[i];
        const cn_BodyOptions* own = &world->bodies.records.data[slot].options;
        cn_BodyOptions options = saved_thing_options(opened, i);
        body_options_check(&options); // Only to normalise them: they have been checked.
        options_keep_local(&options, own);
        if (body_options_differ(own, &options)) body_set_options(world, slot, &options);
        StoredBody stored;
        READ_RECORD(opened->saved.bodies, i, &stored);
        alike &= stored.shape == world->bodies.shapes.data[slot]->content_hash;
        // What rests on a dynamic body is in its island, and wakes with it. Any other must wake what it carries.
        if (!body_is_dynamic(world, slot)) body_teleport(world, slot, stored.position, stored.rotation);
    }
    return alike;
}

static void restore_joints(const Arrival* arrival, const SavedThing* opened, bool histories) {
    for (uint32_t i = 0, first_axis = 0; i < (uint32_t)opened->joint_count; i++) {
        CarriedJoint carried;
        saved_thing_joint(opened, i, &first_axis, &carried);
        int32_t index = arrival->world->saving.thing.joints.data[i];
        if (histories) {
            joint_unpack_history(arrival, index, &carried);
        } else {
            joint_unpack_settings(arrival->world, index, &carried);
        }
    }
}

// Returns whether all were asleep. The trends and depenetrations are in the order of their bodies.
static bool restore_bodies(const Arrival* arrival, const SavedWorld* saved) {
    World* world = arrival->world;
    bool asleep = true;
    for (uint32_t i = 0, trends = 0, depenetrations = 0; i < saved->bodies.count; i++) {
        CarriedBody carried = {0};
        CachedTrend trend = {.body = UINT32_MAX};
        CachedDrift drift = {.body = UINT32_MAX};
        READ_RECORD(saved->bodies, i, &carried.stored);
        if (saved->cached) READ_CACHE(saved->body_caches, i, &carried.cached);
        if (trends < saved->trends.count) READ_CACHE(saved->trends, trends, &trend);
        if (depenetrations < saved->depenetrations.count) READ_CACHE(saved->depenetrations, depenetrations, &drift);
        if (trend.body == i) carried.trend = trend.trend;
        if (drift.body == i) carried.depenetration = drift.depenetration;
        trends += trend.body == i;
        depenetrations += drift.body == i;
        asleep &= !(carried.stored.flags & STORED_AWAKE);

        int32_t slot = world->saving.thing.bodies.data[i];
        body_unpack(arrival, slot, &carried);
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge))
            (arrival->cached && body_is_dynamic(world, slot) ? pair_vacate : pair_refresh)(world, pair_of_edge(edge));
    }
    return asleep;
}

// Returns whether every contact came just as it was.
static bool restore_pairs(const Arrival* arrival, const SavedThing* opened) {
    World* world = arrival->world;
    const uint8_t* in = opened->contacts.bytes;
    bool whole = true;
    for (uint32_t i = 0; i < opened->pairs.count; i++) {
        ThingPair stored;
        READ_CACHE(opened->pairs, i, &stored);
        int32_t a = world->saving.thing.bodies.data[stored.bodies[0]];
        int32_t b = world->saving.thing.bodies.data[stored.bodies[1]];
        PairArrival pair = {.index = NONE};
        if (a != NONE && b != NONE) {
            bool exact = saved_thing_is_in_place(world, opened, stored.bodies[0]) &&
                         saved_thing_is_in_place(world, opened, stored.bodies[1]);
            pair = pair_unpack_begin(arrival, a, b, exact);
        }
        whole &= stored.contact_count == 0 || (pair.index != NONE && pair.exact);
        for (uint32_t k = 0; k < stored.contact_count; k++) {
            CachedContact head;
            memcpy(&head, in, sizeof head);
            // Only forged bytes have a contact that its shapes cannot.
            bool fits = pair.index != NONE && (k == 0 || world->graph.pairs.data[pair.index].kind == PAIR_COMPLEX) &&
                        contact_fits_shapes(&head, in, world->bodies.shapes.data[a], world->bodies.shapes.data[b]);
            Contact contact;
            in = read_contact(in, opened->head.dt, &contact);
            if (fits) pair_unpack_contact(&pair, &contact);
        }
        if (pair.index != NONE) pair_unpack_end(&pair, &stored.carried);
    }
    return whole;
}

static bool is_own(const void* world, int32_t slot) {
    return thing_owns(world, slot);
}

// A thing that leans on other dynamic bodies shares their island, which is left to fall asleep by itself.
static void restore_sleep(World* world) {
    const ThingList* list = &world->saving.thing;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        if (body_leans_outward(world, list->bodies.data[i], is_own, world)) return;
    }
    for (int32_t i = 0; i < list->own_bodies; i++) body_unpack_sleep(world, list->bodies.data[i]);
}

cn_Result thing_restore(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size) {
    SavedThing opened;
    cn_Result result = saved_thing_open(world, thing, state, size, &opened);
    if (result != CN_OK) return result;
    GamePart* part = opened.part;
    const PartTransfer* transfer = part == NULL ? &(PartTransfer){0} : &part_kind(part->head.kind)->transfer;
    if (!reserve(world, &opened) || (transfer->reshape != NULL && !transfer->reshape(world, part, opened.data)))
        return CN_OUT_OF_MEMORY;

    bool alike = restore_options(world, &opened);
    take_time_step(world, opened.head.dt);
    Arrival arrival = arrival_at(world, opened.head.dt, opened.saved.cached && alike);
    restore_joints(&arrival, &opened, false);
    bool asleep = restore_bodies(&arrival, &opened.saved);
    restore_joints(&arrival, &opened, true);
    // Without its contacts, a sleeping body would not wake when its support was taken away.
    if (arrival.cached && restore_pairs(&arrival, &opened) && asleep) restore_sleep(world);
    if (part == NULL) return CN_OK;
    memcpy(part_data(world, part), opened.data, part->head.size);
    world->part_batches.current &= part->head.enabled == opened.head.enabled;
    part->head.enabled = opened.head.enabled;
    if (transfer->arrived != NULL) transfer->arrived(world, part);
    return CN_OK;
}
