// Decides which rows hold and which are at a bound, by the primal-dual active set method: a guess is solved, each row
// that the result contradicts changes state, and the new guess is solved. The guess of the last sub-step is mostly
// right.
#pragma once

#include "solver/mechanisms/mechanism.h"

// Returns the state of a row that last had this impulse. The margin allows for its rounding to a float.
INLINE uint8_t row_state_within(double impulse, double low, double high) {
    const double margin = 1.00001;
    return impulse * margin <= low ? ROW_AT_LOW : impulse * margin >= high ? ROW_AT_HIGH : ROW_HOLDS;
}

// Guesses whether a pull holds or is at its bound, from an impulse and speeds, which it is then linearised about.
void pull_guess(BoundedPull* pull, Vec3d impulse, Vec3d u);

// Sums a joint's rows into S and p. With `relaxing` only rigid rows that hold count.
void joint_sum_rows(MechanismJoint* joint, bool relaxing);

// After a solve, finds the impulses of a joint's rows, and changes the states that those contradict. Returns the
// greatest error, as the square of the speed at which the lighter body would have as much energy. With `settling` each
// row may change only one way, so that the changes come to an end.
double joint_judge_rows(MechanismJoint* joint, bool settling);

// After a relaxing solve, lets go of each linear limit that has pulled its joint toward itself, as one does when a
// contact has just stopped the body that loaded it. Returns whether there was any.
bool joint_release_limits(MechanismJoint* joint);
