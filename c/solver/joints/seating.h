#pragma once

#include "solver/joints/joint_solver.h"

// Sorts the awake joints into bundles, and finds room for them. False when memory has run out.
bool joints_seat(World* world, JointSolver* solver);
