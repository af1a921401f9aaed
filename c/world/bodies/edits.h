// What it does to other bodies when a static or kinematic one takes another version of its shape.
#pragma once

#include "base/id_map.h"
#include "shapes/edits/changes.h"
#include "world/world.h"

typedef struct Lift {
    int32_t slot;
    float height;
} Lift;

// All zero at first. The caller releases the allocator of its changes, whatever the result.
typedef struct EditPlan {
    Changes changes; // Their boxes are in the world.
    bool is_local;   // The body's contacts away from the changes can stay.
    SortArray near;  // The dynamic bodies that the changes reach, by id. One may be there more than once.
    Vec3 up;
    SortArray buried; // Room to put the lifts in order.
    ARRAY(Lift) lifts;
    IdMap lifted;
} EditPlan;

// Changes nothing in the simulation. False when memory has run out.
bool edit_plan(World* world, int32_t slot, const Shape* shape, EditPlan* plan);

// For a local plan, before the body takes the shape: wakes what is near, and ends the contacts of leaves that go.
void edit_disturb(World* world, int32_t slot, const Shape* shape, EditPlan* plan);

// After the body has taken the shape.
void edit_lift(World* world, EditPlan* plan);
