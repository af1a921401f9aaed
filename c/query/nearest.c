#define CN_OPTIMIZE_FOR_SIZE

#include "query/nearest.h"

#include "collide/leaves.h"
#include "geometry/tree_search.h"
#include "math/vector_double.h"

static bool nearest_on_leaf(const Shape* shape, Vec3 point, float limit, ShapeHit* hit) {
    *hit = shape_class(shape)->nearest(shape, point, limit);
    return hit->fraction <= limit;
}

bool nearest_point(const Shape* shape, LeafFilter filter, Vec3 point, float limit, ShapeHit* hit) {
    if (shape->kind != SHAPE_COMPOUND) return nearest_on_leaf(shape, point, limit, hit);
    const Compound* compound = shape->compound;
    Box box = box_at(vec3_widen(point));
    LeafWalk walk;
    leaf_near_begin(&walk, compound, &box);
    bool found = false;
    for (int32_t i; (i = leaf_near_next(&walk, &box, limit)) != NONE;) {
        const Leaf* leaf = compound_leaf(compound, i);
        ShapeHit next;
        if (!leaf_passes(leaf, filter) ||
            !nearest_on_leaf(leaf->shape, transform_point_back(&leaf->pose, point), limit, &next) ||
            (found && next.fraction == limit && i > hit->leaf)) {
            continue;
        }
        leaf_hit_to_compound(compound, i, &next);
        *hit = next;
        limit = next.fraction;
        found = true;
    }
    return found;
}
