// Keeps a mechanism's joints from adding energy.
#pragma once

#include "solver/mechanisms/mechanism.h"

// After a solve: sets each joint's impulse, and charges the work of the solve to the mechanism's credit. Returns the
// share of the bias that this could not pay for. Unless that is zero, the change of velocities and the impulses have
// lost that share, and the bias's own change has been found.
double energy_settle(const SolverBodies* bodies, Mechanism* mechanism, bool moving);

// Once a step: lets go of old credit. Debt is paid by slowing down where that is harmless, and otherwise let go too.
void energy_limit_credit(const SolverBodies* bodies, Mechanism* mechanism);

// What moving by the bias's change for a sub-step does against gravity and loads.
double energy_of_lift(const SolverBodies* bodies, const Mechanism* mechanism);
