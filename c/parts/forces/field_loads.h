#pragma once

#include "parts/forces/field.h"
#include "parts/forces/neighbors.h"

// A load is constant over a collision step. Evaluating it this many seconds ahead makes stepping the leapfrog method,
// so an orbit or a spring keeps its energy.
INLINE double field_look_ahead(const World* world) {
    return world->dt * (0.5 - 0.5 / world->settings.sub_steps);
}

// Adds a force's loads to the awake bodies that it acts on, for this collision step.
void field_add_loads(World* world, const GamePart* part, const Neighbors* neighbors, GravityFields gravity);
