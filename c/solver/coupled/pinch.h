// A kinematic body that overlaps another, with something fixed behind that, leaves it no way out. Rigid contacts have
// no answer to this, and springs squeeze, which is what a hand with kinematic fingers needs.
#pragma once

#include "solver/batches.h"

bool island_is_pinched(const World* world, const Batch* island);
