#pragma once

#include "solver/impacts/impact.h"

// Locks, and a limit and a motor on each axis.
#define MOST_JOINT_ROWS (6 + 2 * CN_AXIS_COUNT)

// Adds the rows of a joint that do not yield to an impact: its locks, the hard limits that it has reached, and its
// rigid motors. `paths` are those of transmission_bodies.
void impact_add_joint_rows(Impact* impact, int32_t index, Path* const* paths);
