#pragma once

#include "solver/joints/joint_solver.h"

// Sorts a batch's joints into bundles, if the room suffices.
void joints_seat(const World* world, Selection joints, Arena* arena, JointSolver* solver);
