#pragma once

#include "world/world.h"

// After bodies have moved: finds what each sensor overlaps or was crossed by, and reports the changes. False when
// memory has run out.
bool sensors_update(World* world);

// An event that says where a sensor pair overlaps now. False if it does not.
bool sensor_describe(const World* world, int32_t index, cn_ContactEvent* event);
