// The loads that a force puts on bodies.
#pragma once

#include "parts/forces/field.h"

// A load holds for a whole collision step. If it is taken this many seconds ahead, stepping is the leapfrog method, and
// an orbit or a spring keeps its energy.
INLINE double field_lead(const World* world) {
    return world->dt * (0.5 - 0.5 / world->settings.sub_steps);
}

// Adds its load to one awake body that it takes. Only a spring with an anchor changes any other.
void field_load_body(World* world, const Field* field, int32_t slot);
