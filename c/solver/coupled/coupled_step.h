// The coupled solver: one island, solved whole and rigidly, with no sub-steps. It follows Joshuah Rainstar's Wrench
// Transport, which builds on the convex contact model of Castro, Permenter and Han.
#pragma once

#include "solver/batches.h"
#include "solver/solver.h"

// Solves a batch that is one island, and moves its bodies. False, with nothing changed, if the soft solver is to carry
// the island, or if the room does not suffice.
bool coupled_step_run(World* world, const Batch* batch, Arena* arena, SolverReport* report);
