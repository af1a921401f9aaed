// A *rider* goes round with a dynamic body that turns, its *carrier*, as in a drum or on a carousel. A solver gives it
// a velocity along the tangent at the start of the step, and all that then moves it back to its arc takes angular
// momentum: m (shift x velocity). That is θ² / 2 of it in a step that turns by θ, which would brake the carrier. So the
// rider gets it back as speed, as a skater does by pulling the arms in.
#pragma once

#include "world/world.h"

// The carrier that a body has been given since the solve, or NONE.
INLINE int32_t rider_carrier(const World* world, int32_t slot) {
    return world->work.initial_velocities.data[world->awake.indices.data[slot]].carrier - 1;
}

// Gives an awake body with no joints a carrier, unless it has one.
INLINE void rider_mount(World* world, int32_t slot, int32_t carrier) {
    if (rider_carrier(world, slot) != NONE) return;
    world->work.initial_velocities.data[world->awake.indices.data[slot]].carrier = carrier + 1;
}

// Once the step's displacements are final.
void riders_keep_momentum(World* world);
