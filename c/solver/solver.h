// Solves one collision step, and moves the bodies.
#pragma once

#include "world/world.h"

// What the rest of the step needs to know.
typedef struct SolverReport {
    bool has_events; // Some contact has CONTACT_EVENTS.
    bool overloaded; // Some joint is to break.
} SolverReport;

// `clock` is for world_lap. False when memory has run out.
bool solver_run(World* world, double* clock, SolverReport* report);
