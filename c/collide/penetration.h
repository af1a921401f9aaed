// The shortest way out for cores that overlap, by expanding a polytope (van den Bergen, 2001).
#pragma once

#include "shapes/convex_distance.h"

// Starts from where GJK ended, and improves on `best` until it is within `tolerance` of the widest gap or the polytope
// is full. The gap that it returns is always the true one along its normal.
CoreGap core_pair_penetration(const CorePair* pair, const Simplex* simplex, CoreGap best, double tolerance);
