// Thins a contact patch out to the points that a manifold has room for.
#pragma once

#include "collide/collide.h"

// The indices of the points to keep, and how many. A patch that fits is kept whole and in order.
int32_t manifold_choose(const ManifoldPoint* points, int32_t count, Vec3 normal, float slop,
                        int32_t chosen[MANIFOLD_MAX_POINTS]);

// Fills in the points, their count and the separation, which is FLT_MAX if there are none. The caller sets the normal.
void manifold_reduce(const ManifoldPoint* points, int32_t count, float slop, Manifold* manifold);
