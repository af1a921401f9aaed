// How far joints give as springs. Each of these returns a bit for each lane, after the last sub-step.
#pragma once

#include "solver/joints/joint_bundle.h"

// A slack joint gives by less than this many radians, and this share of the radius of its smaller body.
#define MOST_GIVE 0.06F

// Those that bear so little, and are so nearly met, that it could not be seen.
uint32_t slack_lanes(const JointSolver* solver, const JointSeats* seats, const JointBundle* bundle);

// Those of a net that ask for the coupled solver.
uint32_t sagging_joint_lanes(const JointSolver* solver, const JointBundle* bundle);
