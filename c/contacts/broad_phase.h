#pragma once

#include "world/world.h"

// Makes a pair for every two bodies whose boxes have come to overlap. False when memory has run out.
bool broad_phase_find_pairs(World* world);

// Empties the move buffer, once the narrow phase has seen which boxes changed.
void broad_phase_finish(World* world);
