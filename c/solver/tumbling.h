// A body whose moments differ either *tumbles* or is *braced*. One that flies, or stands on its tip as a top does,
// tumbles: after the solve it turns as it would by itself, which is exact at any spin. Joints and other contacts brace
// a body, as the ground does a wheel. They must then resist the gyroscopic term, so it comes before the solve.
#pragma once

#include "solver/solver_bodies.h"

// Flags those of a group's `candidates` that tumble, and returns their lanes. Steadies the moments and spins of tops.
Mask tumbling_choose(const SolverBodies* bodies, int32_t group, Mask candidates, WideQuat principal,
                     Wide3* inverse_moments, Wide3* spin);
