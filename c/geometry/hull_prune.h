// Finds the vertices that hardly add to a hull, such as those that rounding has lifted out of a face or an edge.
#pragma once

#include "geometry/quickhull.h"

// How far each vertex stands out from the hull of all the others. Past `limit`, it is only a lower bound.
void hull_prominences(const Triangulation* mesh, double limit, double* prominences);

// Writes the vertices that remain when some of those within `tolerance` of the rest are dropped, and counts them. No
// two neighbours go at once, since each is measured against the other.
int32_t hull_prune(const Triangulation* mesh, double tolerance, GridPoint* kept);
