// Moves a mechanism's bodies and joints into its own records, and their impulses back.
#pragma once

#include "solver/mechanisms/mechanism.h"

// After the joints' bundles are prepared.
void mechanism_prepare(const JointSolver* solver, Mechanism* mechanism);

// Leaves the impulses of the last sub-step in the bundles.
void mechanism_store_impulses(const Mechanism* mechanism);

// The same for those of the whole step, and the joints get what the next step needs.
void mechanism_store_totals(const JointSolver* solver, const Mechanism* mechanism);
