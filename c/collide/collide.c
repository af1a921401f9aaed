#define CN_OPTIMIZE_FOR_SPEED

#include "collide/collide.h"

#include "collide/pairings.h"

typedef enum PairMethod {
    BY_SUPPORT_POINTS, // Serves any two convex kinds.
    BY_ROUNDS,
    BY_BOX_AND_SPHERE,
    BY_HULL_AND_ROUND,
    BY_HULLS,
    BY_CONE_AND_SPHERE,
    SWAPPED = 8, // The method takes the shapes the other way round.
} PairMethod;

// By the kinds of A and B. These are numbers and not pointers, so that each call is direct.
static const uint8_t METHODS[SHAPE_KIND_COUNT][SHAPE_KIND_COUNT] = {
    [SHAPE_SPHERE] = {[SHAPE_SPHERE] = BY_ROUNDS,
                      [SHAPE_CAPSULE] = BY_ROUNDS,
                      [SHAPE_BOX] = BY_BOX_AND_SPHERE | SWAPPED,
                      [SHAPE_HULL] = BY_HULL_AND_ROUND | SWAPPED,
                      [SHAPE_CONE] = BY_CONE_AND_SPHERE | SWAPPED},
    [SHAPE_CAPSULE] = {[SHAPE_SPHERE] = BY_ROUNDS,
                       [SHAPE_CAPSULE] = BY_ROUNDS,
                       [SHAPE_BOX] = BY_HULL_AND_ROUND | SWAPPED,
                       [SHAPE_HULL] = BY_HULL_AND_ROUND | SWAPPED},
    [SHAPE_BOX] = {[SHAPE_SPHERE] = BY_BOX_AND_SPHERE,
                   [SHAPE_CAPSULE] = BY_HULL_AND_ROUND,
                   [SHAPE_BOX] = BY_HULLS,
                   [SHAPE_HULL] = BY_HULLS},
    [SHAPE_HULL] = {[SHAPE_SPHERE] = BY_HULL_AND_ROUND,
                    [SHAPE_CAPSULE] = BY_HULL_AND_ROUND,
                    [SHAPE_BOX] = BY_HULLS,
                    [SHAPE_HULL] = BY_HULLS},
    [SHAPE_CONE] = {[SHAPE_SPHERE] = BY_CONE_AND_SPHERE},
};

static void collide_by(uint32_t method, const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    if (method == BY_HULLS) {
        collide_hulls(input, cache, manifold);
    } else if (method == BY_HULL_AND_ROUND) {
        collide_hull_round(input, cache, manifold);
    } else if (method == BY_ROUNDS) {
        collide_rounds(input, manifold);
    } else if (method == BY_BOX_AND_SPHERE) {
        collide_box_sphere(input, manifold);
    } else if (method == BY_CONE_AND_SPHERE) {
        collide_cone_sphere(input, manifold);
    } else {
        collide_curved(input, manifold);
    }
}

void collide_shapes(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    if (input->a->kind == SHAPE_PLANE) {
        collide_plane(input, manifold);
        return;
    }
    uint32_t method = METHODS[input->a->kind][input->b->kind];
    if (!(method & SWAPPED)) {
        collide_by(method, input, cache, manifold);
        return;
    }
    CollideInput swapped = {input->b, input->a, transform_inverse(&input->b_in_a), input->margin, input->slop};
    collide_by(method ^ SWAPPED, &swapped, cache, manifold);
    manifold->normal = vec3_neg(mat3_mul(&input->b_in_a.rotation, manifold->normal));
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].position = transform_point(&input->b_in_a, manifold->points[i].position);
    }
}
