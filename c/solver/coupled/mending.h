// Takes overlap out of contacts, and error out of joints, by moving the bodies and not by speeding them up.
#pragma once

#include "solver/coupled/problem.h"

typedef struct Mending {
    Problem problem; // Its x, and the speeds of its terms, are what to add to the step's.
    bool needed;
} Mending;

// Finds room for a problem with at most this many terms.
void mending_lay_out(Mending* mending, const Problem* solved, int32_t terms);

// After `solved` has converged. It uses that one's work and room for the matrix.
void mending_solve(Mending* mending, Problem* solved);
