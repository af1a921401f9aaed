// Rays against shapes of any kind, in the shape's frame, from its centroid. A ray is in doubles, and is rounded only
// once it has been brought up to the shape, so its length costs no precision.
#pragma once

#include "collide/casts.h"
#include "shapes/ray.h"

// The nearest hit within `limit` times the travel. The limit never changes a hit, and only cuts it off.
bool ray_cast(const Shape* shape, LeafFilter filter, const Ray* ray, double limit, RayHit* hit);
