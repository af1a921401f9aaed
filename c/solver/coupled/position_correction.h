// Position correction removes the overlap of contacts and the error of joints. It moves the bodies, and leaves their
// velocities as they are.
#pragma once

#include "solver/coupled/problem.h"

typedef struct PositionCorrection {
    Problem problem; // Its x, and the speeds of its terms, are added to the step's when the bodies move.
    bool needed;
} PositionCorrection;

// Allocates a problem with at most this many terms.
void position_correction_lay_out(PositionCorrection* correction, const Problem* solved, int32_t terms);

// Call this after `solved` has converged. It spends the work of `solved`, and overwrites its matrix.
void position_correction_solve(PositionCorrection* correction, Problem* solved);
