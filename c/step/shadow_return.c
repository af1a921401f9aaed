// Copies what has moved in a shadow back to its world, and wakes only what a kinematic body or a force has moved to
// or from.
#include "parts/kind.h"
#include "state/things/thing.h"
#include "step/shadow.h"
#include "world/graph/order.h"
#include "world/graph/pairs.h"
#include "world/islands/sleep.h"
#include "world/joints/joints.h"

// Whether the body at a place is awake in either world. If not, the step has left it as it was.
static bool is_astir(const World* world, int32_t place) {
    return body_is_awake(&world->shadow->world, place) || body_is_awake(world, world->saving.thing.bodies.data[place]);
}

// A contact with a dynamic body that stood still has impulses that were found against an immovable one.
static bool pair_returns(const World* world, int32_t slot, int32_t other) {
    return body_is_dynamic(world, slot) && (!body_is_dynamic(world, other) || thing_owns(world, other));
}

static void return_joints(const Arrival* arrival, bool histories) {
    World* world = arrival->world;
    const World* shadow = &world->shadow->world;
    for (int32_t i = 0; i < shadow->joints.slots.used; i++) {
        CarriedJoint carried;
        joint_pack(shadow, i, &carried);
        int32_t index = id_map_find(&world->joints.ids, carried.stored.id);
        const Joint* joint = &shadow->joints.records.data[i];
        // One with no moving dynamic body did nothing in the shadow, whatever it does in the world.
        bool acted = (joint->flags & (JOINT_ACTS | JOINT_BROKEN)) ||
                     carried.options.enabled != world->joints.setups.data[index].options.enabled;
        if (acted && histories) joint_unpack_history(arrival, index, &carried);
        if (acted && !histories) joint_unpack_settings(world, index, &carried);
    }
}

static bool has_fallen_asleep(const void* context, int32_t slot) {
    const World* world = context;
    return thing_owns(world, slot) && !body_is_awake(&world->shadow->world, thing_place_of(world, slot));
}

// A body that rests on a dynamic one which stood still shares its island, and falls asleep with that in a whole step.
static void return_sleep(World* world) {
    const ThingList* list = &world->saving.thing;
    const World* shadow = &world->shadow->world;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        int32_t slot = list->bodies.data[i];
        if (!has_fallen_asleep(world, slot) || !body_is_awake(world, slot)) continue;
        if (body_leans_outward(world, slot, has_fallen_asleep, world)) return;
        for (int32_t edge = shadow->bodies.records.data[i].first_edge; edge != NONE; edge = edge_next(shadow, edge)) {
            if (shadow->graph.pairs.data[pair_of_edge(edge)].contact != NONE &&
                !pair_returns(world, slot, list->bodies.data[edge_other(shadow, edge)]))
                return;
        }
    }
    for (int32_t i = 0; i < list->own_bodies; i++) {
        if (!body_is_awake(shadow, i)) body_unpack_sleep(world, list->bodies.data[i]);
    }
}

// They are sorted, since the order of the shadow's pairs follows slots, and would show in the colours of
// contacts whose own are taken here.
static void return_pairs(const Arrival* arrival) {
    World* world = arrival->world;
    World* shadow = &world->shadow->world;
    const int32_t* slots = world->saving.thing.bodies.data;
    SortArray* keys = &shadow->work.keys;
    for (int32_t i = 0; i < shadow->graph.pair_slots.used; i++) {
        const int32_t* places = shadow->graph.pairs.data[i].bodies;
        if (places[0] == NONE) continue;
        int32_t mover = body_is_dynamic(shadow, places[0]) ? 0 : 1;
        if (places[mover] < world->saving.thing.own_bodies &&
            pair_returns(world, slots[places[mover]], slots[places[1 - mover]]))
            array_push(*keys, pair_order_entry(shadow, i, 0));
    }
    pairs_sort(shadow, keys->data, keys->count);
    for (int32_t i = 0; i < keys->count; i++) {
        const int32_t* places = shadow->graph.pairs.data[keys->data[i].value].bodies;
        pair_carry(arrival, shadow, keys->data[i].value, slots[places[0]], slots[places[1]]);
    }
}

// This may wake the things too, so it comes before they are given their own sleep.
static void return_parts(World* world) {
    const World* shadow = &world->shadow->world;
    const SortArray* parts = &world->shadow->parts;
    for (int32_t i = 0; i < parts->count; i++) {
        GamePart* part = &world->parts.list.data[parts->data[i].value];
        const void* stepped = part_data(shadow, part_store_find(&shadow->parts, part->head.id));
        const PartKind* kind = part_kind(part->head.kind);
        if (parts->data[i].payload) {
            memcpy(part_data(world, part), stepped, part->head.size);
        } else if (kind->catch_up != NULL) {
            kind->catch_up(world, part, stepped);
        }
    }
}

bool shadow_return(World* world) {
    World* shadow = &world->shadow->world;
    const ThingList* list = &world->saving.thing;
    int32_t pairs = slots_live(&shadow->graph.pair_slots);
    if (!array_renew(&shadow->allocator, shadow->work.keys, pairs) ||
        !pairs_reserve_arrivals(world, pairs, slots_live(&shadow->graph.contact_slots)) ||
        !joints_reserve(world, 0, slots_live(&shadow->joints.axis_slots)))
        return false;
    Arrival arrival = arrival_at(world, shadow->dt, true);
    return_parts(world);
    return_joints(&arrival, false);
    for (int32_t i = 0; i < list->own_bodies; i++) {
        if (!is_astir(world, i)) continue;
        int32_t slot = list->bodies.data[i];
        CarriedBody carried;
        body_pack(shadow, i, &carried);
        // What sleeps on a kinematic body is in another island, and would be left in the air.
        bool carries = !body_is_dynamic(world, slot) && shadow->bodies.histories.data[i].moved_tick == shadow->tick;
        if (carries) body_wake_neighbors(world, slot);
        body_unpack(&arrival, slot, &carried);
        if (carries) body_wake_nearby(world, slot);
        for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge))
            (pair_returns(world, slot, edge_other(world, edge)) ? pair_vacate : pair_refresh)(world,
                                                                                              pair_of_edge(edge));
    }
    return_joints(&arrival, true);
    return_pairs(&arrival);
    return_sleep(world);
    return true;
}
