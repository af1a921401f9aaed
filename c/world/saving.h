// What a world keeps in order to save and restore. It is no part of a state.
#pragma once

#include "shapes/shape_set.h"
#include "world/bodies/records.h"
#include "world/parts/records.h"

enum {
    PLANNED_AWAKE = 1,
    PLANNED_DYNAMIC = 2, // It is dynamic and enabled.
    PLANNED_SENSOR = 4,
    PLANNED_COMPLEX = 8,   // A compound, mesh or height field.
    PLANNED_FILTERED = 16, // There may be dynamic bodies that it does not collide with.
    PLANNED_DEFORMABLE = 32,
};

// A body of a state that is about to be restored.
typedef struct PlannedBody {
    Shape* shape;
    uint32_t traits;
    double token;        // Zero for a body that the restore makes.
    int32_t slot;        // NONE until it has one.
    int32_t paired_with; // The place of the last body that was seen to have a pair with it.
    // These stand in for the body's own while its pairs are restored.
    int32_t first_edge, pair_count;
    uint32_t colors, layers;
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
    const uint8_t* bytes; // The state, or null. While a plan waits to be carried out, the world can only be read.
    ARRAY(PlannedBody) bodies;
    ARRAY(double) joint_tokens;
    PartStore parts;
    IdArray lists[RESTORE_LIST_COUNT];
    int32_t touches; // How many pairs may owe an event, for which the restore reserves space.
} RestorePlan;

// What a thing is made of, while it is saved or restored: see state/things/thing.h.
typedef struct ThingList {
    IndexArray bodies; // Slots: its own, and then its neighbours.
    IndexArray joints; // Those that its part made, and then the others on its bodies.
    int32_t own_bodies, own_joints;
} ThingList;

typedef struct SaveContext {
    uint64_t identity;
    double last_token;
    ShapeSet shapes;
    IndexArray body_places; // By slot: the body's place in a state.
    RestorePlan restore;
    ThingList thing;
} SaveContext;
