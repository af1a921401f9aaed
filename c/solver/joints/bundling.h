#pragma once

#include "solver/joints/joint_solver.h"

// Sorts a batch's joints into bundles, unless the arena is too small.
void bundle_joints(const World* world, Selection joints, Arena* arena, JointSolver* solver);
