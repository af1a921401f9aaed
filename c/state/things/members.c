// Finds the bodies and joints of a thing.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/kind.h"
#include "state/things/thing.h"
#include "world/particles/particles.h"

cn_Result thing_check(const World* world, const cn_Thing* thing) {
    if (!arg_holds(thing->body == 0 || thing->part == 0, "thing", "must have a body or a part, and not both"))
        return CN_INVALID_ARGUMENT;
    if (thing->part == 0) {
        int32_t slot = id_map_find(&world->bodies.ids, thing->body);
        if (slot == NONE) return CN_UNKNOWN_BODY;
        return arg_holds(!particles_of_body(world, slot, &(Particles){0}), "thing",
                         "must not be the body of a liquid or grains, which only a whole world saves and steps")
                   ? CN_OK
                   : CN_INVALID_ARGUMENT;
    }
    const GamePart* part = part_store_find(&world->parts, thing->part);
    if (part == NULL) return CN_UNKNOWN_PART;
    bool is_thing = part_kind(part->head.kind)->transfer.named_body != NULL;
    return arg_holds(is_thing, "thing", "must be a body, a character, a vehicle or a ragdoll") ? CN_OK
                                                                                               : CN_INVALID_ARGUMENT;
}

bool thing_visit_bodies(const World* world, const cn_Thing* thing, BodyVisit* visit, void* context) {
    const GamePart* part = part_store_find(&world->parts, thing->part);
    if (part == NULL) return visit(context, id_map_find(&world->bodies.ids, thing->body));
    if (part->head.bodies.count == 0) return visit(context, part_host(world, part, 0));
    for (uint32_t i = 0; i < part->head.bodies.count; i++) {
        int32_t slot = part_body(world, part, i);
        if (slot != NONE && !visit(context, slot)) return false;
    }
    return true;
}

// `body_places` is never cleared, which would cost as much as the world is large. An entry counts only if the list
// agrees with it.
int32_t thing_place_of(const World* world, int32_t slot) {
    const IndexArray* bodies = &world->saving.thing.bodies;
    int32_t place = world->saving.body_places.data[slot];
    return place >= 0 && place < bodies->count && bodies->data[place] == slot ? place : NONE;
}

void thing_list_set(World* world, int32_t place, int32_t slot) {
    if (slot != NONE) world->saving.body_places.data[slot] = place;
    world->saving.thing.bodies.data[place] = slot;
}

bool thing_list_body(World* world, int32_t slot) {
    IndexArray* bodies = &world->saving.thing.bodies;
    if (!array_reserve(&world->allocator, *bodies, bodies->count + 1)) return false;
    thing_list_set(world, array_append(*bodies), slot);
    return true;
}

uint32_t thing_place_for(World* world, Writer* writer, int32_t slot) {
    if (thing_place_of(world, slot) == NONE) writer->failed |= !thing_list_body(world, slot);
    return (uint32_t)thing_place_of(world, slot);
}

static bool list_body(void* world, int32_t slot) {
    return thing_list_body(world, slot);
}

static bool list_joint(World* world, int32_t index) {
    IndexArray* joints = &world->saving.thing.joints;
    if (!array_reserve(&world->allocator, *joints, joints->count + 1)) return false;
    array_push(*joints, index);
    return true;
}

bool thing_list_begin(World* world) {
    world->saving.thing.bodies.count = world->saving.thing.joints.count = 0;
    return array_renew(&world->allocator, world->saving.body_places, world->bodies.slots.used);
}

bool thing_list(World* world, const cn_Thing* thing) {
    ThingList* list = &world->saving.thing;
    if (!thing_list_begin(world) || !thing_visit_bodies(world, thing, list_body, world)) return false;
    list->own_bodies = list->bodies.count;
    const GamePart* part = part_store_find(&world->parts, thing->part);
    IdRange made = part == NULL ? (IdRange){0} : part->head.joints;
    for (uint32_t i = 0; i < made.count; i++) {
        int32_t index = part_joint(world, part, i);
        if (index != NONE && !list_joint(world, index)) return false;
    }
    list->own_joints = list->joints.count;
    for (int32_t i = 0; i < list->own_bodies; i++) {
        for (int32_t edge = world->joints.first_edges.data[list->bodies.data[i]]; edge != NONE;
             edge = joint_edge_next(world, edge)) {
            const Joint* joint = &world->joints.records.data[joint_of_edge(edge)];
            bool listed = id_range_has(made, joint->id) ||
                          (side_of_edge(edge) == 1 && thing_place_of(world, joint->bodies[0]) != NONE);
            if (!listed && !list_joint(world, joint_of_edge(edge))) return false;
        }
    }
    return true;
}
