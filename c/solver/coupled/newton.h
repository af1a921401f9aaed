// One pass: Newton's method with an exact line search.
#pragma once

#include "solver/coupled/problem.h"

// Bodies go on as they were, unless nothing acted on any of them in the last step: then they are in flight.
void newton_start(Problem* problem);

// Whether the impulses, at the present speeds, balance each body to within a speed of `tolerance`.
bool newton_is_balanced(Problem* problem, double tolerance);

// After that has been asked: takes steps until it is so, and at least one. Returns how many, or zero if work or room
// ran out first.
int32_t newton_minimize(Problem* problem, double tolerance);
