#pragma once

#include "world/world.h"

// Brings every awake contact up to date, makes and ends contacts, and wakes what they reach. False when memory has run
// out.
bool narrow_phase_collide(World* world);
