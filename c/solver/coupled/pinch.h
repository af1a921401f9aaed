// A body is *pinched* if a kinematic body presses it against a static or kinematic one, directly or through a row of
// others. Rigid contacts then have no solution, so its island stays with the soft solver, whose springs squeeze it as a
// hand with kinematic fingers needs.
#pragma once

#include "solver/batches.h"

bool island_is_pinched(const World* world, const Batch* island);
