// An island that stood still in the last step mostly has the right impulses already. Seeing that takes far less than
// setting up its problem.
#pragma once

#include "solver/solver_bodies.h"

// If the impulses of the contacts, which are the entries' kinds, hold the prepared bodies still, this stops the bodies
// dead and returns true. It changes nothing otherwise.
bool island_stays_at_rest(const SolverBodies* bodies, const SortEntry* contacts, int32_t count, Arena* arena);
