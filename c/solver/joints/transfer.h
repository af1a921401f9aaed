// Moves joints into lanes, and their impulses back.
#pragma once

#include "solver/joints/joint_solver.h"

// Tasks over all bundles, whose context is a JointSolver.
void joint_bundles_prepare(void* context, int32_t begin, int32_t end);
void joint_bundles_store(void* context, int32_t begin, int32_t end);
