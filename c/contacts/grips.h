// Friction matches velocities, and does not know where a body was. So any other motion against the bodies that hold it
// adds up to *creep*: a straight step along an arc, or a joint that closes its error. Free bodies that bear on each
// other are *gripped* if only kinematic or jointed bodies bear on them besides, and nothing slides. In each step they
// are put back by what they have slipped, from the outside in.
#pragma once

#include "world/world.h"

// Before the solve: lists the contacts of gripped bodies, with their poses. False when memory has run out.
bool grips_find(World* world);

// After the solve: puts each gripped body back by what it slipped.
void grips_undo_creep(World* world);
