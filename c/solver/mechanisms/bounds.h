// Which rows hold, and which are at a bound. A guess is solved, each row that it does not suit changes over, and that
// is solved again: the primal-dual active set method. The guess of the last sub-step is mostly right.
#pragma once

#include "solver/mechanisms/mechanism.h"

// The grip of a row that last had this impulse, which has been through a float.
INLINE uint8_t grip_within(double impulse, double low, double high) {
    const double margin = 1.00001;
    return impulse * margin <= low ? GRIP_AT_LOW : impulse * margin >= high ? GRIP_AT_HIGH : GRIP_HOLDS;
}

// Sets the offset and slope of a pull that is at its bound, about an impulse and speeds. It may find that it holds.
void pull_linearize(BoundedPull* pull, Vec3d impulse, Vec3d u);

// Sums a joint's rows into S and p. With `relaxing` only rigid rows that hold count.
void joint_sum_rows(MechanismJoint* joint, bool relaxing);

// After a solve: finds the impulses of a joint's rows, and changes the grips that do not suit. Returns the greatest
// error, as the square of the speed at which its lighter body would have as much energy. With `settling` each row may
// change only one way, so that the changes come to an end.
double joint_judge_rows(MechanismJoint* joint, bool settling);
