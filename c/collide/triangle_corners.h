// The corners of the part of a flat face of B's core that lies over a triangle, gathered four at a time.
#pragma once

#include "collide/pairings.h"
#include "collide/reduce.h"
#include "shapes/triangle_shape.h"

typedef struct Corners {
    ManifoldPoint points[3 * LANES];
    int32_t count;
} Corners;

// Adds those of four points of the core that are wanted, and within the margin.
INLINE void corners_add(Corners* corners, const CollideInput* input, Wide3 at, Mask wanted, I4 features) {
    const Hull* triangle = input->a->hull;
    Wide3 normal = wide3(hull_normal(triangle, 0));
    F4 gaps = wide3_dot(normal, at) - hull_offset(triangle, 0) - input->b->radius;
    uint32_t bits = mask_bits(wanted & (gaps < f4(input->margin)));
    Wide3 midway = wide3_add_scaled(at, normal, -0.5F * gaps - input->b->radius);
    F4x4 rows = f4_transpose(midway.x, midway.y, midway.z, gaps);
    UNROLLED for (int32_t lane = 0; lane < LANES; lane++) {
        ManifoldPoint* point = &corners->points[corners->count];
        f4_store(point, rows.row[lane]);
        point->feature = (uint32_t)features[lane];
        corners->count += (int32_t)(bits >> lane & 1);
    }
}

INLINE void corners_reduce(const Corners* corners, const CollideInput* input, Manifold* manifold) {
    manifold_begin(manifold, hull_normal(input->a->hull, 0));
    manifold_reduce(corners->points, corners->count, input->slop, manifold);
}
