#include "world/activity.h"

void pair_deactivate(World* world, int32_t index) {
    Pair* pair = &world->pairs.data[index];
    if (pair->watch == NONE) return;
    WatchArray* watches = &world->watches[pair->kind];
    Watch last = watches->data[--watches->count];
    watches->data[pair->watch] = last;
    world->pairs.data[last.pair].watch = pair->watch;
    pair->watch = NONE;
}

void contact_deactivate(World* world, Contact* contact) {
    int32_t place = contact->active_index;
    if (place == NONE) return;
    ActiveContact last = world->active_contacts.data[--world->active_contacts.count];
    world->active_contacts.data[place] = last;
    contact->active_index = NONE;
    if (place < world->active_contacts.count) world->contacts.data[last.contact].active_index = place;
}

void pair_forget_gap(World* world, int32_t index) {
    const Pair* pair = &world->pairs.data[index];
    if (pair->watch == NONE) return;
    world->watches[pair->kind].data[pair->watch] =
        (Watch){pair->bodies[0], pair->bodies[1], {0, 0, 0}, index, -DBL_MAX};
}

void pair_update_activity(World* world, int32_t index) {
    Pair* pair = &world->pairs.data[index];
    uint32_t awake = (body_is_awake(world, pair->bodies[0]) ? CONTACT_A_DYNAMIC : 0) |
                     (body_is_awake(world, pair->bodies[1]) ? CONTACT_B_DYNAMIC : 0);
    bool watched = pair->kind == PAIR_SENSOR || (awake != 0 && (pair->kind == PAIR_COMPLEX || pair->contact == NONE));
    if (!watched) {
        pair_deactivate(world, index);
    } else if (pair->watch == NONE) {
        pair->watch = world->watches[pair->kind].count++;
        pair_forget_gap(world, index);
    }
    for (int32_t i = pair->contact; i != NONE; i = world->contacts.data[i].next) {
        Contact* contact = &world->contacts.data[i];
        if (!(awake & contact->flags)) {
            contact_deactivate(world, contact);
        } else if (contact->active_index == NONE) {
            contact->active_index = world->active_contacts.count++;
            contact_update_active(world, i);
        }
    }
}

void awake_list_add(World* world, int32_t slot) {
    world->awake_indices.data[slot] = world->awake.count;
    world->histories.data[slot].quiet_time = 0;
    world->trends.data[slot] = (Trend){0};
    array_push(world->awake, slot);
}

void awake_list_remove(World* world, int32_t slot) {
    int32_t index = world->awake_indices.data[slot];
    int32_t last = world->awake.data[--world->awake.count];
    world->awake.data[index] = last;
    world->awake_indices.data[last] = index;
    world->awake_indices.data[slot] = NONE;
    world->solver_indices.data[slot] = 0;
    body_clear_load(world, slot);
}

void joint_update_activity(World* world, int32_t index) {
    Joint* joint = &world->joints.data[index];
    bool active = ((joint->flags & JOINT_A_DYNAMIC) && body_is_awake(world, joint->bodies[0])) ||
                  ((joint->flags & JOINT_B_DYNAMIC) && body_is_awake(world, joint->bodies[1]));
    if (active) {
        if (joint->active_index == NONE) joint->active_index = world->active_joints.count++;
        world->active_joints.data[joint->active_index] =
            (ActiveJoint){index,
                          joint->id,
                          joint->bodies[!(joint->flags & JOINT_A_DYNAMIC)],
                          {joint->flags & JOINT_A_DYNAMIC ? joint->bodies[0] : NONE,
                           joint->flags & JOINT_B_DYNAMIC ? joint->bodies[1] : NONE},
                          joint->flags,
                          (uint16_t)world->joint_setups.data[index].row_count,
                          (uint8_t)joint->color,
                          joint->plan};
    } else if (joint->active_index != NONE) {
        ActiveJoint last = world->active_joints.data[--world->active_joints.count];
        world->active_joints.data[joint->active_index] = last;
        world->joints.data[last.joint].active_index = joint->active_index;
        joint->active_index = NONE;
    }
}

void body_update_activity(World* world, int32_t slot) {
    for (int32_t edge = world->joint_edges.data[slot]; edge != NONE; edge = joint_edge_next(world, edge)) {
        joint_update_activity(world, joint_of_edge(edge));
    }
    for (int32_t edge = world->bodies.data[slot].first_edge; edge != NONE; edge = edge_next(world, edge)) {
        pair_update_activity(world, pair_of_edge(edge));
    }
}
