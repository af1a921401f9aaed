// Puts a state into one thing. Whatever can fail comes before anything changes.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/stepping.h"
#include "state/things/riders.h"
#include "state/things/saved_thing.h"
#include "world/bodies/arguments.h"
#include "world/bodies/bodies.h"
#include "world/graph/pairs.h"
#include "world/islands/islands.h"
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

static void restore_options(World* world, const SavedThing* opened) {
    for (uint32_t i = 0; i < opened->saved.bodies.count; i++) {
        int32_t slot = world->saving.thing.bodies.data[i];
        const cn_BodyOptions* own = &world->bodies.records.data[slot].options;
        cn_BodyOptions options = saved_thing_options(opened, i);
        body_options_check(&options); // Only to normalise them: they have been checked.
        options_keep_local(&options, own);
        if (body_options_differ(own, &options)) body_set_options(world, slot, &options);
    }
}

// What rests on a dynamic body is in its island, and wakes with it. Any other must wake what it carries. Returns
// whether every body has the shape that it was saved with.
static bool move_grounds(World* world, const SavedThing* opened) {
    bool alike = true;
    for (uint32_t i = 0; i < opened->saved.bodies.count; i++) {
        int32_t slot = world->saving.thing.bodies.data[i];
        StoredBody stored;
        READ_RECORD(opened->saved.bodies, i, &stored);
        alike &= stored.shape == world->bodies.shapes.data[slot]->content_hash;
        if (!body_is_dynamic(world, slot)) body_teleport(world, slot, stored.position, stored.rotation);
    }
    return alike;
}

// Gives the joints their histories if there is an `arrival`, and otherwise their settings.
static void restore_joints(World* world, const SavedThing* opened, const Arrival* arrival) {
    for (uint32_t i = 0, first_axis = 0; i < (uint32_t)opened->joint_count; i++) {
        CarriedJoint carried;
        saved_thing_joint(opened, i, &first_axis, &carried);
        int32_t index = world->saving.thing.joints.data[i];
        if (arrival != NULL) {
            joint_unpack_history(arrival, index, &carried);
        } else {
            joint_unpack_settings(world, index, &carried);
        }
    }
}

// New shapes and options wake the bodies around. Those may have been restored already, so they keep their quiet times.
// False, with nothing changed, when memory has run out.
static bool restore_settings(World* world, const SavedThing* opened, const PartTransfer* transfer) {
    world->awake.quietly = true;
    bool shaped = transfer->reshape == NULL || transfer->reshape(world, opened->part, opened->data);
    if (shaped) {
        restore_options(world, opened);
        restore_joints(world, opened, NULL);
    }
    world->awake.quietly = false;
    return shaped;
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
        if (!(carried.stored.flags & STORED_AWAKE)) body_wake_quietly(world, slot);
        body_unpack(arrival, slot, &carried);
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge))
            (arrival->cached && body_is_dynamic(world, slot) ? pair_vacate : pair_refresh)(world, pair_of_edge(edge));
    }
    return asleep;
}

// Which of a thing's contacts did not come just as they were.
enum {
    LACKS_GROUND = 1,
    LACKS_DYNAMIC = 2,
};

static uint32_t restore_pairs(const Arrival* arrival, const SavedThing* opened, bool asleep) {
    World* world = arrival->world;
    const uint8_t* in = opened->contacts.bytes;
    uint32_t lacking = 0;
    for (uint32_t i = 0; i < opened->pairs.count; i++) {
        ThingPair stored;
        READ_CACHE(opened->pairs, i, &stored);
        int32_t a = world->saving.thing.bodies.data[stored.bodies[0]];
        int32_t b = world->saving.thing.bodies.data[stored.bodies[1]];
        PairArrival pair = {.index = NONE};
        if (a != NONE && b != NONE) {
            bool exact = saved_thing_is_in_place(world, opened, stored.bodies[0]) &&
                         saved_thing_is_in_place(world, opened, stored.bodies[1]);
            // A dynamic neighbour that stands elsewhere may be the wrong body, and must not keep either from sleep.
            bool disturbs = body_is_dynamic(world, a) && body_is_dynamic(world, b) &&
                            (asleep || !body_is_awake(world, a) || !body_is_awake(world, b));
            if (exact || !disturbs) pair = pair_unpack_begin(arrival, a, b, exact);
        }
        for (uint32_t k = 0; k < stored.contact_count; k++) {
            CachedContact head;
            memcpy(&head, in, sizeof head);
            // Only forged bytes have a contact that its shapes cannot.
            bool fits = pair.index != NONE && (k == 0 || world->graph.pairs.data[pair.index].kind == PAIR_COMPLEX) &&
                        contact_fits_shapes(&head, in, world->bodies.shapes.data[a], world->bodies.shapes.data[b]);
            Contact contact;
            in = read_contact(in, opened->head.dt, &contact);
            if (!fits || !pair.exact) lacking |= contact_links_islands(&contact) ? LACKS_DYNAMIC : LACKS_GROUND;
            if (fits) pair_unpack_contact(&pair, &contact);
        }
        if (pair.index != NONE) pair_unpack_end(&pair, &stored.carried);
    }
    return lacking;
}

static bool is_own(const void* world, int32_t slot) {
    return thing_owns(world, slot);
}

// Whether all of the body's island is as sleep left it, and has a ground, a joint or a part that may hold it up. The
// pieces of a large island would cost too much to find.
static bool island_lies_still(World* world, int32_t slot) {
    if (!body_is_awake(world, slot) || !body_is_in_prompt_island(world, slot)) return false;
    island_split(world, world->islands.of_body.data[slot]);
    bool held = false;
    for (int32_t i = world->islands.records.data[world->islands.of_body.data[slot]].first_body; i != NONE;
         i = world->bodies.records.data[i].next_in_island) {
        const BodyState* state = &world->bodies.states.data[i];
        float quiet_time = world->bodies.histories.data[i].quiet_time;
        if (quiet_time == 0 || quiet_time < world->settings.sleep_time || !vec3_is_zero(state->velocity) ||
            !vec3_is_zero(state->angular_velocity))
            return false;
        const Body* body = &world->bodies.records.data[i];
        held |= world->graph.ground_counts.data[i] > 0 || body->joint_count > 0 || body->first_hosted != 0;
    }
    return held;
}

// Without its contacts, a sleeping body would not wake when its support was taken away. So a thing that lacks its
// ground is woken outright, and things that lean on each other go back to sleep when the last of them has arrived.
static void restore_sleep(World* world, uint32_t lacking) {
    const ThingList* list = &world->saving.thing;
    bool alone = true;
    for (int32_t i = 0; i < list->own_bodies; i++)
        alone &= !body_leans_outward(world, list->bodies.data[i], is_own, world);
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t slot = list->bodies.data[i];
        if (lacking & LACKS_GROUND) body_wake(world, slot);
        if (lacking == 0 && (alone || island_lies_still(world, slot))) body_unpack_sleep(world, slot);
    }
}

cn_Result thing_restore(World* world, const cn_Thing* thing, const uint8_t* state, uint32_t size) {
    SavedThing opened;
    cn_Result result = saved_thing_open(world, thing, state, size, &opened);
    if (result != CN_OK) return result;
    GamePart* part = opened.part;
    const PartTransfer* transfer = part == NULL ? &(PartTransfer){0} : &part_kind(part->head.kind)->transfer;
    if (!reserve(world, &opened) || !restore_settings(world, &opened, transfer)) return CN_OUT_OF_MEMORY;

    bool alike = move_grounds(world, &opened);
    take_time_step(world, opened.head.dt);
    Arrival arrival = arrival_at(world, opened.head.dt, opened.saved.cached && alike);
    bool asleep = restore_bodies(&arrival, &opened.saved);
    restore_joints(world, &opened, &arrival);
    uint32_t lacking = arrival.cached ? restore_pairs(&arrival, &opened, asleep) : LACKS_GROUND | LACKS_DYNAMIC;
    if (asleep) restore_sleep(world, lacking);
    riders_restore(world, opened.riders);
    if (part == NULL) return CN_OK;
    memcpy(part_data(world, part), opened.data, part->head.size);
    world->part_batches.current &= part->head.enabled == opened.head.enabled;
    part->head.enabled = opened.head.enabled;
    part_note_reach(world, part);
    if (transfer->arrived != NULL) transfer->arrived(world, part);
    return CN_OK;
}
