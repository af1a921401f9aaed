// Solves one collision step, and moves the bodies. In order:
//
// 1. Impacts (impacts/) resolve bounces and hard hits.
// 2. The coupled solver (coupled/) takes the islands that need it.
// 3. The other islands are dealt into batches (batches.h) for the Soft Step solver (soft/), which solves joints either
// by passes (joints/) or directly (mechanisms/).
// 4. The guard (guard.h) takes back bodies that tunnelled.
//
// Both solvers work on the dense copies of bodies in solver_bodies.h, and end with finalize.c.
#pragma once

#include "world/world.h"

// What the rest of the step needs to know.
typedef struct SolverReport {
    bool has_events; // Some contact has CONTACT_EVENTS.
    bool overloaded; // Some joint is to break.
} SolverReport;

// `clock` is for world_lap. False when memory has run out.
bool solver_run(World* world, double* clock, SolverReport* report);
