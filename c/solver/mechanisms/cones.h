// The limit of a cone is curved, and a narrow one can be crossed in a single sub-step. So its row is aimed by where a
// relative spin would take the axis of A, and not only by where that is.
#pragma once

#include "solver/mechanisms/mechanism.h"

INLINE bool row_is_cone(const BoundedRow* row) {
    return row->spring == NULL && row->sign < 0 && (MEASURES_CONE >> row->axis->measure & 1);
}

// Once the row has the aim that a straight limit would, this bends it for the last spin.
void cone_aim(const SolverBodies* bodies, const MechanismJoint* joint, BoundedRow* row);

// After a solve. If its spin would leave the cone, the row takes hold there. Returns the speed by which it was off, or
// 0.
double cone_correct(const MechanismJoint* joint, BoundedRow* row);
