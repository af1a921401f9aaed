#pragma once

#include "math/lanes.h"

// A speculative contact stops a body at the surface, but the speed known is that from the start of the step, some way
// off. With closing acceleration a over that distance d, and a half sub-step each way because semi-implicit Euler's
// velocities lag its positions by that much, the speed to leave at is
//     e sqrt((approach + a h / 2)² + 2 a d) + a h / 2
// `gain` is a h.
INLINE F4 rebound_speed(F4 restitution, F4 approach, F4 distance, F4 gain, float inverse_h) {
    F4 lag = 0.5F * gain;
    F4 squared = (approach + lag) * (approach + lag) + 2 * gain * inverse_h * distance;
    return restitution * f4_sqrt(f4_max(f4(0), squared)) + lag;
}
