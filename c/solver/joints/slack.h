// How far joints give as springs. Each of these returns a bit for each lane, after the last sub-step.
#pragma once

#include "solver/joints/joint_bundle.h"

// In radians, and as a share of the radius of the smaller body. A joint that gives by more is not slack, and its set is
// solved directly, since the give would be seen.
// Benchmark: ragdolls.
#define MOST_GIVE 0.06F

// Finds the *slack* joints, which bear so little, and are so nearly met, that their give could not be seen.
uint32_t slack_lanes(const JointSolver* solver, const JointLayout* layout, const JointBundle* bundle);

// Finds the joints of a net that give enough to ask for the coupled solver.
uint32_t sagging_joint_lanes(const JointSolver* solver, const JointBundle* bundle);
