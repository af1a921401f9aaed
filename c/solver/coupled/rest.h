// An island that stood still in the last step usually has the right impulses already. Checking them costs far less than
// setting up its problem.
#pragma once

#include "solver/solver_bodies.h"

// If the stored impulses of the contacts hold the prepared bodies still, this zeroes the bodies' velocities and returns
// true. Otherwise it changes nothing. Each entry's payload is the index of a contact.
bool island_stays_at_rest(const SolverBodies* bodies, const SortEntry* contacts, int32_t count, Arena* arena);
