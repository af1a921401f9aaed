// What it does to other bodies when a static or kinematic one takes another version of its shape.
#pragma once

#include "base/id_map.h"
#include "shapes/edits/changes.h"
#include "world/world.h"

typedef struct Lift {
    int32_t slot;
    float height;
    bool waits; // It is among those that are raised.
    bool stays; // Joints hold it down.
} Lift;

// All zero at first. The caller releases the allocator of its changes, whatever the result.
typedef struct EditPlan {
    Changes changes;    // Their boxes are in the world.
    bool is_local;      // The body's contacts away from the changes can stay.
    SortArray near;     // The dynamic bodies that the changes reach, by id. One may be there more than once.
    int32_t slot;       // Of the edited body,
    const Shape* shape; // and what it is to take. Null if that is no edit.
    Vec3 up, own_up;    // In the world, and in the edited body.
    SortArray raised;   // The lifted bodies that have yet to carry others that high. It has room for all lifts.
    ARRAY(Lift) lifts;
    IdMap lifted;
} EditPlan;

// Changes nothing in the simulation. False when memory has run out.
bool edit_plan(World* world, int32_t slot, const Shape* shape, EditPlan* plan);

// For a local plan, before the body takes the shape: wakes what is near, and ends the contacts of leaves that go.
void edit_disturb(World* world, int32_t slot, const Shape* shape, EditPlan* plan);

// Raises the bodies that are near and buried. This and the next three only plan, and note a lack of memory in the
// changes.
void lifts_begin(const World* world, EditPlan* plan);

// Has a dynamic body lifted by at least this much.
void lifts_raise(const World* world, int32_t slot, float height, EditPlan* plan);

// Raises a body as far as it takes to free a ball that it holds at this place, from its origin.
void lifts_unbury_ball(const World* world, int32_t slot, Vec3 center, float radius, EditPlan* plan);

// Raises all that the raised bodies carry. False if there were none, or if memory has run out.
bool lifts_spread(const World* world, EditPlan* plan);

float lifts_height(const World* world, int32_t slot, const EditPlan* plan);

// After the body has taken the shape.
void lifts_apply(World* world, EditPlan* plan);
