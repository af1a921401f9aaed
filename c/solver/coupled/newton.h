// One pass: Newton's method with an exact line search.
#pragma once

#include "solver/coupled/problem.h"

// Sets the first guess. Bodies keep their velocities, unless nothing acted on any of them in the last step: then they
// are taken to be in free flight.
void newton_start(Problem* problem);

// Whether the impulses, at the present speeds, balance each body to within a speed of `tolerance`.
bool newton_is_balanced(Problem* problem, double tolerance);

// Call newton_is_balanced first. Takes at least one Newton step, and goes on until the bodies are balanced. Returns the
// number of steps, or zero if the budget of work or the arena ran out first.
int32_t newton_minimize(Problem* problem, double tolerance);
