// Friction matches velocities, and does not know where a body was. So any other motion against the bodies that hold it
// adds up to *creep*: a straight step along an arc, or a joint that closes its error. A body is *gripped* if only
// kinematic or jointed bodies bear on it and it slides on none. Such a body is put back by what it has slipped in each
// step.
#pragma once

#include "world/world.h"

// Before the solve: lists the contacts of gripped bodies, with their poses. False when memory has run out.
bool grips_find(World* world);

// After the solve: puts each gripped body back by what it slipped.
void grips_undo_creep(World* world);
