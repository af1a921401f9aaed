// What vehicles do in a collision step.
#pragma once

#include "include/cairn/vehicle.h"
#include "parts/kind.h"

// A vehicle and the dynamic bodies under it are in different islands. This makes them sleep and wake together.
PartHook vehicles_link_sleep;

// Adds the wheels' forces to the chassis and to their grounds.
PartHook vehicles_push;

// Notes how the grounds were left.
PartHook vehicles_stamp_grounds;

// Takes the wheels off their grounds, and wakes those.
void vehicle_release_grounds(World* world, cn_Vehicle* vehicle);
