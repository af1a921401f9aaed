// The tests of body_tests.h, for a rope, a cloth or a soft body where it is now.
#pragma once

#include "query/body_tests.h"

bool deformable_body_cast(const World* world, int32_t slot, const Probe* probe, double limit, cn_Hit* hit);
bool deformable_body_overlaps(const World* world, int32_t slot, const Probe* probe);
bool deformable_body_nearest(const World* world, int32_t slot, Position point, float limit, cn_Hit* hit);
