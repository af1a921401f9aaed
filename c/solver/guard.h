// The last defence against tunnelling. Contacts are made for the path that a body was expected to take, and the solver
// may send it along another.
#pragma once

#include "world/world.h"

// Sweeps a ball inside each collider of the marked bodies along its real path, and holds back a body whose ball hit
// something, with all that is jointed to it, or whose corner turned deep into something. The body keeps its velocity,
// so the next step's contact gives the right bounce. False when memory has run out.
bool guard_fast_bodies(World* world);
