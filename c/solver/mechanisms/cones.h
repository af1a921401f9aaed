// The limit of a cone is curved, and a narrow one can be crossed in a single sub-step. So its row is aimed by where a
// relative spin would take the axis of A, and not only by where the axis is.
#pragma once

#include "solver/mechanisms/mechanism.h"

INLINE bool row_is_cone(const BoundedRow* row) {
    return row->spring == NULL && row->sign < 0 && (MEASURES_CONE >> row->axis->measure & 1);
}

// Corrects a row that has been aimed as a straight limit, for the curve that the last spin would meet.
void cone_aim(const SolverBodies* bodies, const MechanismJoint* joint, BoundedRow* row);

// If the solved spin would leave the cone, aims the row at where it leaves and makes it hold. Returns the speed by
// which the row was off, or zero.
double cone_correct(const MechanismJoint* joint, BoundedRow* row);
