// Takes a body back along its displacement, together with every body that joints connect it to.
#pragma once

#include "world/world.h"

// Carries out the world's holds that have an obstacle. Of those in one jointed set, the earliest counts. The world's
// `rewinds` then tell which bodies were carried along by something that moves. False when memory has run out.
bool rewind_held_bodies(World* world);
