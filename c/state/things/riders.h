// A *rider* is a character or a vehicle that stands on a thing's dynamic body. One that is restored before that ground
// cannot find it, so the ground's state says who rides on it.
#pragma once

#include "state/things/thing.h"

// Writes the section of the listed thing's riders, if it has any, and makes their hosts its neighbours.
void riders_write(World* world, Writer* writer);

// For a state with this many bodies of its own, and neighbours.
cn_Result riders_check(Section riders, uint32_t bodies, uint32_t neighbors);

// Gives their ground to the riders that stand and move just as they did.
void riders_restore(World* world, Section riders);
