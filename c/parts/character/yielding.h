// What deformables and particles do to a character. The mover does not see them, so it walks through a curtain and
// wears a cape. Where one bears it up or holds it back, it goes where the solver took it.
#pragma once

#include "parts/character/mover.h"

// In the character's axes.
typedef struct Yielding {
    Vec3 leaning; // The sum of the forces that are strong enough to count, and are not underfoot.
    bool felt;    // Some force is strong enough.
    bool wades;   // A liquid is among those that it leans on. That never lifts it, and does not count as felt.
    bool pinned;  // One such is a pin's.
    bool massive; // One that it leans on is heavier than it is.
    // The oldest deformable that it could stand on, whose slot is otherwise NONE. It is found only after the solve.
    MoverTouch footing;
} Yielding;

Yielding yielding_find(const Mover* mover);

// How far below a place the nearest cloth, soft body or heap that it could stand on is. Negative if none is within
// `depth`.
float yielding_floor_below(const Mover* mover, Vec3 from, float depth);
