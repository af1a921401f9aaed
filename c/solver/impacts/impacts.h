// Impacts are resolved before either solver runs. A solver spreads an impulse over its step and carries it into the
// next, which suits a load but not an impact. So impacts are taken one by one in the order of their times, on the
// planes of the step's contacts. Connected contacts that close at once form one impact, and those that it sets closing
// form the next: the generalised reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun ("Reflections on
// Simultaneous Impact", 2012). An *instant* is a time together with the number of such a round.
//
// A body that was struck is then put where it would have had to start with its new velocity, so the solvers see a body
// that is leaving. paths.h predicts the motion, rules.h picks the contacts, impact.h solves one impact, and outcome.h
// writes the results to the world.
#pragma once

#include "solver/solver.h"

// Call this before the solve. False when memory has run out.
bool impacts_resolve(World* world);

// Call this after the solve. It adds the impacts to the bodies' displacements and to what contacts and joints report.
void impacts_report(World* world, SolverReport* report);

// Call this in place of impacts_report if the solve ran out of memory. It clears the bodies' temporary flags, which a
// restore would otherwise keep.
void impacts_abandon(World* world);
