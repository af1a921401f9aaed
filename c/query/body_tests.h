// Each kind of query against one body, in the world's frame. A limit only rejects hits beyond it, and never changes a
// hit.
#pragma once

#include "query/rays.h"
#include "world/world.h"

// A ray, or a shape whose centroid follows one.
typedef struct Probe {
    Ray path;
    const Shape* shape; // Null for a ray.
    Mat3 rotation;
} Probe;

// Makes the probe for a shape whose origin, rather than its centroid, follows `path`.
Probe probe_make(const Shape* shape, const Ray* path, Quat rotation);

// The box around a probe where it starts, in the world.
Box probe_box(const Probe* probe);

bool body_cast(const World* world, int32_t slot, LeafFilter filter, const Probe* probe, double limit, cn_Hit* hit);

// Whether the body overlaps the probe at the start of its path.
bool body_overlaps(const World* world, int32_t slot, LeafFilter filter, const Probe* probe);

cn_Bounds body_bounds(const World* world, int32_t slot);

// Whether the body's bounds overlap the given ones.
bool body_overlaps_bounds(const World* world, int32_t slot, const cn_Bounds* bounds);

bool body_nearest(const World* world, int32_t slot, LeafFilter filter, Position point, float limit, cn_Hit* hit);
