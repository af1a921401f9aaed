// The method of multipliers. Each pass starts from the impulses of the last, until they no longer change.
#pragma once

#include "solver/coupled/problem.h"

typedef enum Convergence {
    FAILED, // The budget of work or the arena ran out, or the terms cannot all be met.
    CONVERGED,
    UNCHANGED, // The bodies were at rest, and the stored impulses were already right.
} Convergence;

// Called after each pass, to renew what depends on its result. Returns the greatest change that it made, as a speed.
typedef double Follow(void* context);

// If `tolerance` is zero, one is chosen from the speeds of the bodies, down to EXACT_SHARE. `follow` may be null.
Convergence passes_run(Problem* problem, double tolerance, Follow* follow, void* context);
