// Impacts, which come before either solver. A solver spreads an impulse over its step and carries it into the next,
// which suits a load and not a impact. So impacts are taken one by one, each at its own moment, on the planes of the
// step's contacts. Those that touch and come at once are one impact, and what it sets closing is the next: the
// generalised reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun ("Reflections on Simultaneous Impact", 2012).
//
// A body that was struck is then put where it would have had to start with its new velocity. The solvers take it from
// there, and see a body that is leaving.
#pragma once

#include "solver/solver.h"

// Before the solve. False when memory has run out.
bool impacts_resolve(World* world);

// After it: makes displacements, contacts and joints tell of the impacts too.
void impacts_report(World* world, SolverReport* report);

// In place of that, when the solve has run out of memory: leaves no mark on the bodies that a restore would keep.
void impacts_abandon(World* world);
