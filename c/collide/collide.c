#include "collide/collide.h"

#include "collide/pairings.h"

static void collide_in_order(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    if (input->a->hull == NULL) {
        collide_rounds(input, manifold);
    } else if (input->b->hull != NULL) {
        collide_hulls(input, cache, manifold);
    } else if (input->a->kind == SHAPE_BOX && input->b->kind == SHAPE_SPHERE) {
        collide_box_sphere(input, manifold);
    } else {
        collide_hull_round(input, cache, manifold);
    }
}

void collide_shapes(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    if (input->a->hull != NULL || input->b->hull == NULL) {
        collide_in_order(input, cache, manifold);
        return;
    }
    CollideInput swapped = {input->b, input->a, transform_inverse(&input->b_in_a), input->margin, input->slop};
    collide_in_order(&swapped, cache, manifold);
    manifold->normal = vec3_neg(mat3_mul(&input->b_in_a.rotation, manifold->normal));
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].position = transform_point(&input->b_in_a, manifold->points[i].position);
    }
}
