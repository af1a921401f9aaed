// Keeps a mechanism's joints from adding energy.
#pragma once

#include "solver/mechanisms/mechanism.h"

// After a solve, sets each joint's impulse, and charges the work of the solve to the mechanism's credit. Returns the
// share of the bias that the credit could not pay for. Unless it is zero, that share has been taken out of the impulses
// and `change`, and `bias_change` has been found.
double energy_settle(const SolverBodies* bodies, Mechanism* mechanism, bool moving);

// Caps the credit, once a step. Debt beyond the cap is paid by slowing the bodies where that is harmless, and is
// otherwise forgotten.
void energy_limit_credit(const SolverBodies* bodies, Mechanism* mechanism);

// Returns the work that moving by `bias_change` for a sub-step does against gravity and loads.
double energy_of_lift(const SolverBodies* bodies, const Mechanism* mechanism);
