// What vehicles do in a collision step.
#pragma once

#include "include/cairn/vehicle.h"
#include "parts/kind.h"
#include "world/bodies/edits.h"

// A vehicle and the dynamic bodies under it are in different islands. This makes them sleep and wake together.
PartHook vehicles_link_sleep;

// Adds the wheels' forces to the chassis and to their grounds.
PartHook vehicles_add_loads;

// Stores a hash of each wheel's ground after the solve, by which a sleeping vehicle can tell that the ground changed.
PartHook vehicles_stamp_grounds;

// These add to the lifts of an edit: the vehicles whose wheels it buries, and those that stand on what it lifts.
void vehicles_unbury_wheels(const World* world, EditPlan* plan);
void vehicles_ride_lifts(const World* world, EditPlan* plan);

// After a ground has taken another version of its shape: wakes the vehicles whose wheels reach the changes, whose boxes
// are in the world, and lets the others sleep on.
void vehicles_follow_edit(World* world, int32_t ground, const Shape* before, const Changes* changes);

// Takes the wheels off their grounds, and wakes the grounds that are dynamic.
void vehicle_release_grounds(World* world, cn_Vehicle* vehicle);
