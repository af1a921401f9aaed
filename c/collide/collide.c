#include "collide/collide.h"

#include "collide/pairings.h"

static void collide_in_order(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    if (input->a->kind == SHAPE_CONE) {
        collide_cone_sphere(input, manifold);
    } else if (input->a->hull == NULL) {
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
    ShapeKind a = input->a->kind;
    ShapeKind b = input->b->kind;
    if (a == SHAPE_PLANE) {
        collide_plane(input, manifold);
        return;
    }
    bool cone_and_sphere = (a == SHAPE_CONE && b == SHAPE_SPHERE) || (a == SHAPE_SPHERE && b == SHAPE_CONE);
    if ((a >= SHAPE_CONE || b >= SHAPE_CONE) && !cone_and_sphere) {
        collide_curved(input, manifold);
        return;
    }
    if (a >= SHAPE_BOX || b < SHAPE_BOX) {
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
