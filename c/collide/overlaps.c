// Breaks an overlap test down to pairs of convex shapes.
#include "collide/gap.h"
#include "collide/leaves.h"
#include "collide/sdf_queries.h"
#include "shapes/triangle_shape.h"

typedef struct OverlapTest {
    const Shape* other; // No compound.
    Transform pose;
    ShapeHit* hit; // May be null.
    bool found;
} OverlapTest;

static bool overlaps_convex(const Shape* target, const OverlapTest* test, const Transform* pose) {
    Gap gap = gap_measure(target, test->other, pose);
    if (gap.distance > 0) return false;
    if (test->hit == NULL) return true;
    gap_resolve(target, test->other, pose, &gap);
    *test->hit = (ShapeHit){0, gap.point, gap.normal, NONE, NONE, NONE};
    return true;
}

static bool try_triangle(void* context, const Triangle* triangle) {
    OverlapTest* test = context;
    Vec3 normal = triangle_normal(triangle);
    if (vec3_is_zero(normal)) return true;
    TriangleShape flat;
    triangle_shape_make(triangle, normal, &flat);
    Transform pose = {test->pose.rotation, vec3_sub(test->pose.origin, flat.center)};
    if (!overlaps_convex(&flat.shape, test, &pose)) return true;
    test->found = true;
    if (test->hit != NULL) {
        test->hit->point = vec3_add(test->hit->point, flat.center);
        test->hit->triangle = triangle->index;
        test->hit->material = triangle->material;
    }
    return false;
}

static bool overlaps_leaf(const Shape* target, OverlapTest* test) {
    if (test->other->sdf != NULL) return sdf_overlaps(target, test->other, &test->pose, test->hit);
    if (target->sdf != NULL && sdf_holds(target, test->other, &test->pose, test->hit)) return true;
    if (!shape_is_surface(target)) return overlaps_convex(target, test, &test->pose);
    Box box = shape_box_at(test->other, &test->pose);
    surface_visit_box(target, &box, try_triangle, test);
    return test->found;
}

static bool overlaps_compound(const Compound* compound, LeafFilter filter, const OverlapTest* test) {
    Box box = shape_box_at(test->other, &test->pose);
    LeafWalk walk;
    leaf_walk_begin(&walk, compound, &box);
    for (int32_t i = leaf_walk_next(&walk); i != NONE; i = leaf_walk_next(&walk)) {
        const Leaf* leaf = compound_leaf(compound, i);
        if (!leaf_passes(leaf, filter)) continue;
        OverlapTest inner = {test->other, leaf_view(leaf, &test->pose), test->hit, false};
        if (!overlaps_leaf(leaf->shape, &inner)) continue;
        if (test->hit != NULL) leaf_hit_to_compound(compound, i, test->hit);
        return true;
    }
    return false;
}

bool shapes_overlap(const Shape* target, LeafFilter filter, const Shape* other, const Transform* pose, ShapeHit* hit) {
    for (int32_t i = 0; i < leaf_count_of(other); i++) {
        OverlapTest test = {.hit = hit};
        test.other = leaf_placed(other, i, pose, &test.pose);
        if (target->kind == SHAPE_COMPOUND ? overlaps_compound(target->compound, filter, &test)
                                           : overlaps_leaf(target, &test)) {
            return true;
        }
    }
    return false;
}
