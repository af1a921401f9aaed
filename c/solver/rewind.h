// Takes a body back along its displacement, together with every body that joints connect it to.
#pragma once

#include "world/world.h"

// Carries out the world's motion clamps that have an obstacle. Within one jointed set, the earliest counts. The world's
// `rewinds` then tell which bodies were carried along by a moving obstacle. False when memory has run out.
bool rewind_clamped_bodies(World* world);
