// Friction matches velocities, and does not know where a body was. So whatever else moves it against what holds it adds
// up: a straight step along an arc, or a joint that closes its error. A body that is *gripped*, which is to say that
// only kinematic or jointed bodies bear on it and it slides on none, is put back by what it has slipped in each step.
#pragma once

#include "world/world.h"

// Before the solve. False when memory has run out.
bool grips_find(World* world);

// After the solve.
void grips_undo_creep(World* world);
