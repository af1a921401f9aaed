// Moves a mechanism's bodies and joints into its own records, and their impulses back.
#pragma once

#include "solver/mechanisms/mechanism.h"

// Fills the mechanism's records, after the joints' bundles are prepared.
void mechanism_prepare(const JointSolver* solver, Mechanism* mechanism);

// Leaves the impulses of the last sub-step in the bundles.
void mechanism_store_impulses(const Mechanism* mechanism);

// Leaves the impulses of the whole step in the bundles, and stores credit and tensions for the next step.
void mechanism_store_totals(const JointSolver* solver, const Mechanism* mechanism);
