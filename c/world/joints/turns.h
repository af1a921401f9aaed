// Keeps the counts of whole turns right when a body is turned outside the solvers, as by an impact or the guard.
#pragma once

#include "world/world.h"

// Adds a body's turn to the angles that its joints, and the gears on those, count.
void joints_count_turn(World* world, int32_t slot, Vec3 turn);
