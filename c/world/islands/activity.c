#include "world/islands/activity.h"

void pair_deactivate(World* world, int32_t index) {
    Pair* pair = &world->graph.pairs.data[index];
    if (pair->active_index == NONE) return;
    ActivePairArray* active_pairs = &world->graph.active_pairs[pair->kind];
    ActivePair last = active_pairs->data[--active_pairs->count];
    active_pairs->data[pair->active_index] = last;
    world->graph.pairs.data[last.pair].active_index = pair->active_index;
    pair->active_index = NONE;
    pair->apart = false;
}

void contact_deactivate(World* world, Contact* contact) {
    int32_t place = contact->active_index;
    if (place == NONE) return;
    ActiveContact last = world->graph.active_contacts.data[--world->graph.active_contacts.count];
    world->graph.active_contacts.data[place] = last;
    contact->active_index = NONE;
    if (place < world->graph.active_contacts.count) world->graph.contacts.data[last.contact].active_index = place;
}

void pair_forget_gap(World* world, int32_t index) {
    const Pair* pair = &world->graph.pairs.data[index];
    if (pair->active_index == NONE) return;
    world->graph.active_pairs[pair->kind].data[pair->active_index] =
        (ActivePair){pair->bodies[0], pair->bodies[1], {0, 0, 0}, index, -DBL_MAX};
}

void pair_update_activity(World* world, int32_t index) {
    Pair* pair = &world->graph.pairs.data[index];
    uint32_t awake = (body_is_awake(world, pair->bodies[0]) ? CONTACT_A_DYNAMIC : 0) |
                     (body_is_awake(world, pair->bodies[1]) ? CONTACT_B_DYNAMIC : 0);
    bool active = pair->kind == PAIR_SENSOR || (awake != 0 && (pair->kind == PAIR_COMPLEX || pair->contact == NONE));
    if (!active) {
        pair_deactivate(world, index);
    } else if (pair->active_index == NONE) {
        pair->active_index = array_append(world->graph.active_pairs[pair->kind]);
        pair_forget_gap(world, index);
    }
    for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next) {
        Contact* contact = &world->graph.contacts.data[i];
        if (!(awake & contact->flags)) {
            contact_deactivate(world, contact);
        } else if (contact->active_index == NONE) {
            contact->active_index = array_append(world->graph.active_contacts);
            contact_update_active(world, i);
        }
    }
}

void awake_list_add(World* world, int32_t slot) {
    CN_ASSERT(!body_is_awake(world, slot));
    world->awake.indices.data[slot] = world->awake.bodies.count;
    world->bodies.histories.data[slot].quiet_time = 0;
    world->bodies.trends.data[slot] = (Trend){0};
    array_push(world->awake.bodies, slot);
}

void awake_list_remove(World* world, int32_t slot) {
    CN_ASSERT(body_is_awake(world, slot));
    int32_t index = world->awake.indices.data[slot];
    int32_t last = world->awake.bodies.data[--world->awake.bodies.count];
    world->awake.bodies.data[index] = last;
    world->awake.indices.data[last] = index;
    world->awake.indices.data[slot] = NONE;
    world->work.solver_indices.data[slot] = 0;
    body_clear_load(world, slot);
}

void joint_update_activity(World* world, int32_t index) {
    Joint* joint = &world->joints.records.data[index];
    bool active = ((joint->flags & JOINT_A_DYNAMIC) && body_is_awake(world, joint->bodies[0])) ||
                  ((joint->flags & JOINT_B_DYNAMIC) && body_is_awake(world, joint->bodies[1]));
    if (active) {
        if (joint->active_index == NONE) joint->active_index = array_append(world->joints.active);
        world->joints.active.data[joint->active_index] =
            (ActiveJoint){index,
                          joint->id,
                          joint->bodies[!(joint->flags & JOINT_A_DYNAMIC)],
                          {joint->flags & JOINT_A_DYNAMIC ? joint->bodies[0] : NONE,
                           joint->flags & JOINT_B_DYNAMIC ? joint->bodies[1] : NONE},
                          joint->flags,
                          (uint16_t)world->joints.setups.data[index].row_count,
                          (uint8_t)joint->color,
                          joint->plan};
    } else if (joint->active_index != NONE) {
        ActiveJoint last = world->joints.active.data[--world->joints.active.count];
        world->joints.active.data[joint->active_index] = last;
        world->joints.records.data[last.joint].active_index = joint->active_index;
        joint->active_index = NONE;
    }
}

void body_update_activity(World* world, int32_t slot) {
    for (int32_t edge = world->joints.first_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        joint_update_activity(world, joint_of_edge(edge));
    }
    for (int32_t edge = world->bodies.records.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        pair_update_activity(world, pair_of_edge(edge));
    }
}
