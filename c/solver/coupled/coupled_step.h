// The coupled solver: one island, solved whole and rigidly, with no sub-steps. It follows Joshuah Rainstar's Wrench
// Transport, which builds on the convex contact model of Castro, Permenter and Han.
//
// choice.h picks the islands, and rest.h skips those whose impulses are still right. Otherwise contacts and joints
// become the terms (terms.h) of a minimisation problem (problem.h). That is solved by the method of multipliers
// (passes.h), with Newton's method in each pass (newton.h). A second solve removes overlap (position_correction.h), and
// a third stops the points that hit something. An island that cannot be solved within its budget of work falls back to
// the soft solver.
#pragma once

#include "solver/batches.h"
#include "solver/solver.h"

// Solves a batch that is one island, and moves its bodies. False, with nothing changed, if the soft solver must take
// the island, or if the arena is too small.
bool coupled_step_run(World* world, const Batch* batch, Arena* arena, SolverReport* report);
