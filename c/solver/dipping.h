// The solver follows a turning body's corners in straight lines. In a large turn they leave those lines, and one that
// the solver never saw can end the step deep in a surface.
#pragma once

#include "solver/solver_bodies.h"
#include "world/graph/colliders.h"

// Whether a turn by this angle takes a body's points so far from their straight lines as to need the guard.
INLINE bool body_may_dip(const World* world, int32_t slot, float angle) {
    return 0.5F * angle * angle * world->bodies.fits.data[slot].swing_radius >
           GUARDED_SHARE * world->bodies.shapes.data[slot]->inner_radius;
}

// Whether a collider was deep in a target by the share `fraction` of the last step. If so, that becomes a share at
// which it went in, and `normal` points out of the target, in world axes.
bool find_dip(const World* world, const Collider* target, const Collider* part, float* fraction, Vec3* normal);
