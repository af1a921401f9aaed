#pragma once

#include "solver/impacts/blow.h"

// Locks, and a limit and a motor on each axis.
#define MOST_JOINT_ROWS (6 + 2 * CN_AXIS_COUNT)

// Adds the rows of a joint that do not yield to a blow: its locks, hard limits that it is at, and rigid motors.
void blow_add_joint_rows(Blow* blow, int32_t index, Path* const paths[2]);
