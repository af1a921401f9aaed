// Checks a hull against what geometry/hull.h promises.
#pragma once

#include "geometry/hull.h"

// It is closed and convex, its tables agree, and its faces are convex polygons, flat to within `tolerance`.
void check_hull(const Hull* hull, double tolerance);
