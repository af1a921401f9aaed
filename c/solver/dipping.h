// The solver moves a turning body's corners along straight lines. In a large turn their true arcs leave those lines, so
// a corner that had no contact point can end the step deep in a surface. That is a *dip*.
#pragma once

#include "solver/solver_bodies.h"
#include "world/graph/colliders.h"

// Whether a turn by this angle takes a body's points so far from their straight lines as to need the guard.
INLINE bool body_may_dip(const World* world, int32_t slot, float angle) {
    return 0.5F * angle * angle * world->bodies.fits.data[slot].swing_radius >
           GUARDED_SHARE * world->bodies.shapes.data[slot]->inner_radius;
}

// The guard's balls are few, and a pole can pass between them. So a field that has moved by more than its inner radius
// is looked for in a narrow target at this many places along its path. It is zero for any other pair.
int32_t field_crossing_samples(const World* world, const Collider* target, const Collider* collider);

// Whether `collider` dipped into `target` within the first `fraction` of the last step. If so, `fraction` becomes the
// time at which it went in, and `normal` points out of the target, in world axes.
bool find_dip(const World* world, const Collider* target, const Collider* collider, float* fraction, Vec3* normal);
