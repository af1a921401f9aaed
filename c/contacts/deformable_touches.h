// What a deformable touches between steps, and which sensors it is in. Its pairs keep no contacts, so this measures.
#pragma once

#include "include/cairn/events.h"
#include "world/world.h"

// Whether a pair that has a deformable touches, or overlaps if the other is a sensor. It describes one point of that.
bool deformable_pair_touches(const World* world, const Pair* pair, cn_ContactEvent* event);

// The force on body B of such a pair in the last sub-step, which is known only where the other is rigid and dynamic.
Vec3 deformable_pair_force(const World* world, const Pair* pair);
