// All the state of one world.
#pragma once

#include "base/id_map.h"
#include "base/sort.h"
#include "geometry/tree.h"
#include "include/cairn/events.h"
#include "include/cairn/host.h"
#include "include/cairn/queries.h"
#include "include/cairn/recordings.h"
#include "shapes/shape_set.h"
#include "world/part_records.h"
#include "world/records.h"

#define MOTION_COUNT 3

// Trees that grew by this many insertions are slow to search, and are rebuilt at once.
#define MANY_INSERTIONS 32

// No position that stepping can reach is greater, so saved data that has one is refused.
#define MOST_COORDINATE 1e30

typedef ARRAY(cn_ContactEvent) EventArray;
typedef ARRAY(cn_BodyId) IdArray;
typedef ARRAY(Watch) WatchArray;

enum {
    PLANNED_AWAKE = 1,
    PLANNED_DYNAMIC = 2, // And enabled.
    PLANNED_SENSOR = 4,
    PLANNED_COMPLEX = 8,     // A compound, mesh or height field.
    PLANNED_UNFILTERED = 16, // Only while its pairs are restored.
};

// A body of a state that is about to be restored.
typedef struct PlannedBody {
    Shape* shape;
    double token;        // Zero for a new one.
    int32_t slot;        // NONE until it has one.
    int32_t paired_with; // The place of the last body that was seen to have a pair with it.
    uint32_t traits;
} PlannedBody;

typedef enum RestoreList {
    LEAVING_BODIES,
    ARRIVING_BODIES,
    RESHAPED_BODIES,
    LEAVING_JOINTS,
    ARRIVING_JOINTS,
    LEAVING_PARTS,
    ARRIVING_PARTS,
    RESTORE_LIST_COUNT,
} RestoreList;

typedef struct RestorePlan {
    const uint8_t* bytes; // Null unless it waits to be carried out, and then the world can only be read.
    ARRAY(PlannedBody) bodies;
    ARRAY(double) joint_tokens;
    PartStore parts;
    IdArray lists[RESTORE_LIST_COUNT];
    int32_t touches;
} RestorePlan;

struct cn_World {
    cn_WorldDef settings;
    uint32_t layer_masks[CN_LAYER_COUNT];
    double tick;
    float dt; // The length of the collision step that travel and boxes were worked out for.
    float fall_margin;
    cn_BodyId last_id;
    cn_JointId last_joint_id;
    cn_PartId last_part_id;
    uint32_t collision_steps_left;
    bool paused;      // For the caller to see `pre_solve_contacts`.
    bool step_shrank; // This collision step is far shorter than the last.
    bool has_loads;
    bool has_drifts; // False only if no body has one.
    bool failed;

    // Bodies, by slot.
    SlotPool body_slots;
    IdMap body_ids;
    ARRAY(Body) bodies;
    ARRAY(BodyState) states;
    ARRAY(Placement) placements;
    ARRAY(Fit) fits;
    ARRAY(Dynamics) dynamics;
    ARRAY(Load) loads;
    ARRAY(History) histories;
    ARRAY(Trend) trends;
    ARRAY(Drift) drifts;
    ARRAY(Proxy) proxies;
    ARRAY(uint8_t) box_changed; // Whether it is in `shifted`.
    IndexArray awake_indices;   // Its place in `awake`, or NONE.
    IndexArray body_islands;    // NONE if it is static or disabled.
    IndexArray solver_indices;  // Its place in its batch, while that is solved. Zero unless it is awake.
    IndexArray footing_counts;  // Of its contacts whose other side is a footing.
    IndexArray joint_edges;     // The first.
    ARRAY(Shape*) shapes;       // The only pointers: each holds a reference.

    int32_t sensor_count;        // Of enabled ones.
    int32_t bodies_near_seams;   // With more than one footing.
    ARRAY(Exclusion) exclusions; // The count is zero or a power of two.
    int32_t excluded_pairs;

    Tree trees[MOTION_COUNT];
    IndexArray shifted; // Bodies whose boxes changed since pairs were last found.
    int32_t inserted;   // Bodies put into trees since these were last rebuilt.

    SlotPool pair_slots;
    ARRAY(Pair) pairs;
    SlotPool contact_slots;
    ARRAY(Contact) contacts;
    SlotPool island_slots;
    ARRAY(Island) islands;

    SlotPool joint_slots;
    IdMap joint_ids;
    ARRAY(Joint) joints;
    ARRAY(JointSetup) joint_setups;
    SlotPool axis_slots;
    ARRAY(JointAxis) joint_axes;

    PartStore parts;
    IndexArray part_batches; // The enabled ones, by kind.
    int32_t part_batch_ends[CN_PART_KIND_COUNT];
    bool parts_batched; // Whether those two are up to date.

    // All that a step walks. Each has room for everything to be awake, so waking never allocates.
    IndexArray awake;
    IndexArray awake_islands;
    WatchArray watches[PAIR_KIND_COUNT];
    int32_t pair_counts[PAIR_KIND_COUNT];
    ARRAY(ActiveContact) active_contacts;
    ARRAY(ActiveJoint) active_joints;

    // There is always room for a Removed event for each reported pair, so ending one never allocates.
    EventArray pending_events;
    int32_t reported_pairs;

    // What the last step did.
    EventArray events;
    IdArray moved, slept, broken;
    cn_Stats stats;
    ARRAY(cn_Touch) touches; // For the caller.

    // Working room, which holds nothing between steps.
    SortArray keys; // It always has room for every body.
    IndexArray body_stack;
    ARRAY(uint8_t) clumping;      // By place in `shifted`: whether it has just been found in a clump.
    ARRAY(Stride) strides;        // By awake index.
    ARRAY(uint16_t) notes;        // The same.
    ARRAY(Rewind) rewinds;        // The same.
    ARRAY(Outset) outsets;        // The same.
    ARRAY(IndexLink) index_links; // By contact.
    ARRAY(GripContact) grips;
    ARRAY(Hold) holds;
    SortArray blow_queue;
    ARRAY(Knock) knocks;
    ARRAY(Lead) leads;
    ARRAY(cn_PreSolveContact) pre_solve_contacts;
    SortArray pre_solve_order;
    ARRAY(Contact) scratch; // Contacts that are about to begin; later the solver's arrays, then sensors' reports.
    ARRAY(CacheLine) batching;
    ARRAY(CacheLine) part_scratch;
    ARRAY(CacheLine) character_passings; // From before the solve to after it.
    ARRAY(uint64_t) part_input;
    ARRAY(KeptLoad) kept_loads;

    // What the last query found.
    ARRAY(cn_Hit) query_hits;
    IdArray query_bodies;
    SortArray query_keys;
    int32_t searches[MOTION_COUNT]; // Of each tree, while it was patched.

    // For saving and restoring, and no part of a state.
    uint64_t identity;
    double last_token;
    ShapeSet saved_shapes;
    IndexArray body_places; // By slot: its place in a state.
    RestorePlan restore;
    cn_Recording* recordings; // The first of those that are being made.
    uint32_t changes;         // Counts the calls that have changed it.

    cn_JobSystem jobs; // The host's, or all zeros.
    Allocator allocator;
};

typedef struct cn_World World;

INLINE bool body_is_awake(const World* world, int32_t slot) {
    return world->awake_indices.data[slot] != NONE;
}

INLINE bool body_has_trend(const World* world, int32_t slot) {
    return body_is_awake(world, slot) && world->trends.data[slot].samples > 0;
}

INLINE bool body_drifts(const World* world, int32_t slot) {
    return world->drifts.data[slot].seed != 0;
}

INLINE bool body_is_dynamic(const World* world, int32_t slot) {
    return world->bodies.data[slot].options.motion == CN_DYNAMIC;
}

// The flag spares a step from reading the options of bodies that have no speed of their own.
INLINE float body_sleep_speed(const World* world, int32_t slot) {
    return world->dynamics.data[slot].flags & DYNAMICS_OWN_SLEEP_SPEED ? world->bodies.data[slot].options.sleep_speed
                                                                       : world->settings.sleep_speed;
}

// `arm` is from the centre of mass.
INLINE Vec3 body_velocity_at(const World* world, int32_t slot, Vec3 arm) {
    const BodyState* state = &world->states.data[slot];
    return vec3_add(state->velocity, vec3_cross(state->angular_velocity, arm));
}

INLINE void body_clear_load(World* world, int32_t slot) {
    world->loads.data[slot] = (Load){0};
    world->dynamics.data[slot].flags &= ~DYNAMICS_LOADED;
}

INLINE int32_t edge_next(const World* world, int32_t edge) {
    return world->pairs.data[pair_of_edge(edge)].next_edge[side_of_edge(edge)];
}

// The body at the far side of an edge.
INLINE int32_t edge_other(const World* world, int32_t edge) {
    return world->pairs.data[pair_of_edge(edge)].bodies[1 - side_of_edge(edge)];
}

INLINE int32_t joint_of_edge(int32_t edge) {
    return edge >> 1;
}

INLINE int32_t joint_edge_next(const World* world, int32_t edge) {
    return world->joints.data[joint_of_edge(edge)].next_edge[side_of_edge(edge)];
}

// The body at the far side of a joint's edge, or NONE for the world.
INLINE int32_t joint_edge_other(const World* world, int32_t edge) {
    return world->joints.data[joint_of_edge(edge)].bodies[1 - side_of_edge(edge)];
}

// Whether the joint acts, and has a dynamic body at the far side of the edge.
INLINE bool joint_edge_moves_other(const World* world, int32_t edge) {
    return world->joints.data[joint_of_edge(edge)].flags & (JOINT_B_DYNAMIC >> side_of_edge(edge));
}

// The order of anything that affects results. Slots come from shared free lists, so an order by slot would let bodies
// far away change what happens here.
INLINE uint64_t body_pair_key(const World* world, int32_t a, int32_t b) {
    return sort_key(world->bodies.data[a].id, world->bodies.data[b].id);
}

// Whether it pushed in the last solve.
INLINE bool contact_bears(const Contact* contact) {
    return contact->total_impulse > 0;
}

INLINE bool edge_bears(const World* world, int32_t edge) {
    int32_t index = world->pairs.data[pair_of_edge(edge)].contact;
    while (index != NONE && !contact_bears(&world->contacts.data[index])) index = world->contacts.data[index].next;
    return index != NONE;
}

// The same order for contacts. The entry's payload is the contact.
INLINE SortEntry contact_sort_entry(const World* world, int32_t index) {
    const Contact* contact = &world->contacts.data[index];
    return (SortEntry){body_pair_key(world, contact->body_a, contact->body_b), contact->order, index};
}

// Remembers the pose that a body had before this step first moved it.
INLINE void body_note_move(World* world, int32_t slot) {
    History* history = &world->histories.data[slot];
    if (history->moved_tick == world->tick) return;
    history->position = world->states.data[slot].position;
    history->rotation = world->states.data[slot].rotation;
    history->moved_tick = world->tick;
}
