// All the state of one world, in a store for each folder beside this file. Records refer to each other by index, never
// by pointer, so arrays may move when they grow. A body has an *id*, which is its creation serial, and a *slot*, which
// indexes its records and is reused.
//
//   bodies/       poses, velocities, mass and loads
//   broad_phase/  each body's box (its AABB) in a tree, and the filters on pairs
//   graph/        pairs, contacts and their colours
//   joints/       joints, and what each asks of the solver
//   islands/      islands, sleep and the lists of what is awake
//   scenery/      which static bodies are unchanged since the last hash or save
//   events/ and parts/ hold what the caller is told, and the data of game parts.
#pragma once

#include "base/arena.h"
#include "include/cairn/host.h"
#include "include/cairn/recordings.h"
#include "world/bodies/records.h"
#include "world/broad_phase/records.h"
#include "world/events/records.h"
#include "world/graph/records.h"
#include "world/islands/records.h"
#include "world/joints/records.h"
#include "world/parts/records.h"
#include "world/saving.h"
#include "world/scenery/records.h"
#include "world/workspace.h"

// What a step that has returned to its caller is waiting for.
typedef enum Pause {
    PAUSE_NONE,
    PAUSE_PARTICIPANTS,
    PAUSE_PRE_SOLVE,
    PAUSE_SHADOW, // A step of only some things has paused for its pre-solve contacts.
} Pause;

struct cn_World {
    cn_WorldDef settings;
    uint32_t layer_masks[CN_LAYER_COUNT];
    double tick;
    float dt; // The length of the collision step that travel and boxes were worked out for.
    uint32_t collision_steps, collision_steps_left;
    Pause pause;
    bool step_shrank; // This collision step is far shorter than the last.
    bool failed;      // A step ran out of memory.

    BodyStore bodies;
    BroadPhase broad_phase;
    ExclusionTable exclusions;
    ContactGraph graph;
    JointStore joints;
    IslandStore islands;
    AwakeSet awake;
    PartStore parts;
    PartBatches part_batches;
    cn_PartId last_part_id;

    Events events;
    QueryResults found;
    cn_Stats stats;

    Workspace work;
    Scratch scratch;
    struct Shadow* shadow; // See step/shadow.h. Null until it is needed.

    Scenery scenery;
    SaveContext saving;
    cn_Recording* recordings; // The head of the list of recordings in progress.
    uint32_t changes;         // Counts the calls that have changed the world.

    cn_JobSystem jobs; // The application's job system, or all zeros.
    Allocator allocator;
};

typedef struct cn_World World;

INLINE bool body_is_awake(const World* world, int32_t slot) {
    return world->awake.indices.data[slot] != NONE;
}

INLINE bool body_has_trend(const World* world, int32_t slot) {
    return body_is_awake(world, slot) && world->bodies.trends.data[slot].samples > 0;
}

INLINE bool body_depenetrates(const World* world, int32_t slot) {
    return world->bodies.depenetrations.data[slot].seed != 0;
}

INLINE bool body_is_dynamic(const World* world, int32_t slot) {
    return world->bodies.records.data[slot].options.motion == CN_DYNAMIC;
}

// The flag spares a step from reading the options of bodies that have no sleep speed of their own.
INLINE float body_sleep_speed(const World* world, int32_t slot) {
    return world->bodies.dynamics.data[slot].flags & DYNAMICS_OWN_SLEEP_SPEED
               ? world->bodies.records.data[slot].options.sleep_speed
               : world->settings.sleep_speed;
}

// `arm` is from the centre of mass.
INLINE Vec3 body_velocity_at(const World* world, int32_t slot, Vec3 arm) {
    const BodyState* state = &world->bodies.states.data[slot];
    return vec3_add(state->velocity, vec3_cross(state->angular_velocity, arm));
}

INLINE void body_clear_load(World* world, int32_t slot) {
    world->bodies.loads.data[slot] = (Load){0};
    world->bodies.dynamics.data[slot].flags &= ~DYNAMICS_LOADED;
}

INLINE int32_t edge_next(const World* world, int32_t edge) {
    return world->graph.pairs.data[pair_of_edge(edge)].next_edge[side_of_edge(edge)];
}

// The body at the far side of an edge.
INLINE int32_t edge_other(const World* world, int32_t edge) {
    return world->graph.pairs.data[pair_of_edge(edge)].bodies[1 - side_of_edge(edge)];
}

INLINE int32_t joint_of_edge(int32_t edge) {
    return edge >> 1;
}

INLINE int32_t joint_edge_next(const World* world, int32_t edge) {
    return world->joints.records.data[joint_of_edge(edge)].next_edge[side_of_edge(edge)];
}

// The body at the far side of a joint's edge, or NONE for the world.
INLINE int32_t joint_edge_other(const World* world, int32_t edge) {
    return world->joints.records.data[joint_of_edge(edge)].bodies[1 - side_of_edge(edge)];
}

// Whether the joint acts, and has a dynamic body at the far side of the edge.
INLINE bool joint_edge_moves_other(const World* world, int32_t edge) {
    return world->joints.records.data[joint_of_edge(edge)].flags & (JOINT_B_DYNAMIC >> side_of_edge(edge));
}

// Names a pair in hashes, and orders what is reported of pairs. For the order of work, see graph/order.h.
INLINE uint64_t body_pair_key(const World* world, int32_t a, int32_t b) {
    cn_BodyId ids[] = {world->bodies.records.data[a].id, world->bodies.records.data[b].id};
    return sort_key(ids[ids[0] > ids[1]], ids[ids[0] < ids[1]]);
}

// Whether the contact bore a load in the last solve.
INLINE bool contact_bears(const Contact* contact) {
    return contact->total_impulse > 0;
}

INLINE bool edge_bears(const World* world, int32_t edge) {
    int32_t index = world->graph.pairs.data[pair_of_edge(edge)].contact;
    while (index != NONE && !contact_bears(&world->graph.contacts.data[index]))
        index = world->graph.contacts.data[index].next;
    return index != NONE;
}

// Remembers the pose that a body had before this step first moved it.
INLINE void body_record_move(World* world, int32_t slot) {
    History* history = &world->bodies.histories.data[slot];
    if (history->moved_tick == world->tick) return;
    history->position = world->bodies.states.data[slot].position;
    history->rotation = world->bodies.states.data[slot].rotation;
    history->moved_tick = world->tick;
}
