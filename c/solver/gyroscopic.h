// How a body whose moments differ turns when nothing acts on it.
#pragma once

#include "math/wide.h"

// The change in spin over a time from Euler's equations. Both are in principal axes.
Wide3 gyroscopic_change(Wide3 w, Wide3 inverse_moments, float dt);

// In principal axes: how a body turns in a time, and the spin that it is left with.
typedef struct Tumble {
    WideQuat rotation;
    Wide3 spin;
} Tumble;

// It keeps its angular momentum and its energy. `extra` is a small turn that a solver gave it besides.
Tumble gyroscopic_tumble(Wide3 w, Wide3 inverse_moments, Wide3 extra, float dt);

// A fast top nods faster than steps can follow, and its contacts would feed that. So while they bear it, it is given
// more inertia across its axis. Its angular momentum, and so its precession, stay as they are. Returns the inverse
// moments that stand in for its own, `k`.
Wide3 gyroscopic_steadied(Wide3 w, Wide3 k, float dt);

// The true spin for one that was found with the inverse moments `used`. It began the step with the true spin `start`.
Wide3 gyroscopic_unsteadied(Wide3 w, Wide3 start, Wide3 k, Wide3 used);
