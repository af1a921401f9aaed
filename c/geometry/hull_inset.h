// What is left of a hull when every face is moved inward.
#pragma once

#include "geometry/hull.h"

// The depth must be less than every face's offset. The result is as from hull_build.
cn_Result hull_inset(const Hull* hull, float depth, Hull** inset, Vec3* centroid);
