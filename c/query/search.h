// Queries against a whole world. The broad phase's trees only say which bodies to test, and ties go to the older body,
// so no answer depends on a tree's shape.
//
// body_tests.h runs a query against one body, by taking it into the frame of the body's shape. There rays.h and
// nearest.h answer rays and nearest points, and collide/casts.h answers shape casts and overlaps.
#pragma once

#include "query/body_tests.h"

// Refits or rebuilds the trees ahead of about `searches` queries. Call it before any query below. The queries that take
// a const world may then run in parallel.
void query_prepare(World* world, int32_t searches);

// On a miss, both set the hit's body to 0.
void query_first(const World* world, const Probe* probe, const cn_QueryFilter* filter, cn_Hit* hit);
void query_nearest(const World* world, Position point, float limit, const cn_QueryFilter* filter, cn_Hit* hit);

// Fills the world's `found.hits`, nearest first. False when memory has run out.
bool query_all(World* world, const Probe* probe, const cn_QueryFilter* filter);

// Fills the world's `found.bodies`, oldest first, with the bodies that overlap the probe, or that overlap `bounds` if
// the probe is null. False when memory has run out.
bool query_overlaps(World* world, const Probe* probe, const cn_Bounds* bounds, const cn_QueryFilter* filter);

// The result of a cast that hits nothing.
INLINE cn_Hit query_miss(const Ray* path) {
    return (cn_Hit){.point = ray_at(path, 1), .fraction = 1, .child = CN_NO_INDEX, .triangle = CN_NO_INDEX};
}
