// The method of multipliers: pass after pass, each starting from the impulses of the last, until they no longer change.
#pragma once

#include "solver/coupled/problem.h"

typedef enum Convergence {
    FAILED, // Work or room ran out, or the terms cannot all be met.
    CONVERGED,
    UNCHANGED, // The velocities and impulses that the bodies came with were right.
} Convergence;

// Called after each pass, to renew what depends on its result. Returns the greatest change that it made, as a speed.
typedef double Follow(void* context);

// A tolerance of zero follows the speeds of the bodies, down to what is exact. `follow` may be null.
Convergence passes_run(Problem* problem, double tolerance, Follow* follow, void* context);
