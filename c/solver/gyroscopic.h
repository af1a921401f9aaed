// Torque-free rotation of a body whose principal moments differ. `w` is a spin, in principal axes.
#pragma once

#include "math/wide.h"

// Returns the change in spin over `dt` by Euler's equations, in principal axes.
Wide3 gyroscopic_change(Wide3 w, Wide3 inverse_moments, float dt);

// In principal axes: how a body turns in a time, and the spin that it is left with.
typedef struct Tumble {
    WideQuat rotation;
    Wide3 spin;
} Tumble;

// Turns a free body, keeping its angular momentum and its energy. `extra` is a small further turn from a solver.
Tumble gyroscopic_tumble(Wide3 w, Wide3 inverse_moments, Wide3 extra, float dt);

// A fast top nutates faster than steps can follow, and its contacts would feed that. So while they bear it, it is
// *steadied*: given more inertia across its axis. Its angular momentum, and so its precession, stay as they are.
// Returns the inverse moments to use in place of its own, `k`.
Wide3 gyroscopic_steadied(Wide3 w, Wide3 k, float dt);

// Returns the true spin of a top whose spin `w` was found with the steadied inverse moments `used`. `start` is its true
// spin at the start of the step.
Wide3 gyroscopic_unsteadied(Wide3 w, Wide3 start, Wide3 k, Wide3 used);
