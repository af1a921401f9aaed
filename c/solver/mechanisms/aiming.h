#pragma once

#include "solver/mechanisms/mechanism.h"

// Brings inertias, rows and targets up to date, after the joints' bundles have followed their bodies. With `relaxing`
// no sub-step follows, so no row has a bias.
void mechanism_aim(const JointSolver* solver, Mechanism* mechanism, bool relaxing);

// After relaxing: makes the bias close the errors of points, and nothing else. False if none could be seen.
bool mechanism_aim_at_errors(const JointSolver* solver, const Mechanism* mechanism);
