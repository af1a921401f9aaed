// Queries against a whole world. Trees only say which bodies to test, and ties go to the older body, so no answer
// depends on a tree's shape.
#pragma once

#include "query/body_tests.h"

// Makes the trees fit for so many searches. It must come before the others, of which the const ones may then run in
// parallel.
void query_prepare(World* world, int32_t searches);

// For a miss, these two give no body.
void query_first(const World* world, const Probe* probe, const cn_QueryFilter* filter, cn_Hit* hit);
void query_nearest(const World* world, Position point, float limit, const cn_QueryFilter* filter, cn_Hit* hit);

// Fills the world's `query_hits`, nearest first. False when memory has run out.
bool query_all(World* world, const Probe* probe, const cn_QueryFilter* filter);

// Fills the world's `query_bodies`, oldest first, with those that overlap the probe, or the bounds if that is null.
bool query_overlaps(World* world, const Probe* probe, const cn_Bounds* bounds, const cn_QueryFilter* filter);

// What a cast that meets nothing gives.
INLINE cn_Hit query_miss(const Ray* path) {
    return (cn_Hit){.point = ray_at(path, 1), .fraction = 1, .child = CN_NO_INDEX, .triangle = CN_NO_INDEX};
}
