#include "query/nearest.h"

#include "collide/gap.h"
#include "collide/leaves.h"
#include "collide/triangle_shape.h"
#include "geometry/tree_search.h"
#include "math/vector_double.h"

// Of a surface's radius: how much the first box that is searched reaches past its bounds.
#define FIRST_REACH (1.0F / 1024)

static ShapeHit nearest_on_convex(const Shape* shape, Vec3 point) {
    Gap gap = gap_measure(shape, &POINT_SHAPE, &(Transform){mat3_from_quat(QUAT_IDENTITY), point});
    if (gap.distance <= 0) return (ShapeHit){0, point, {0, 0, 0}, NONE, NONE, NONE};
    return (ShapeHit){gap.distance, gap.point, gap_face_normal(shape, gap.normal), NONE, NONE, NONE};
}

typedef struct SurfaceSearch {
    Vec3 point;
    ShapeHit best;
} SurfaceSearch;

static bool offer_triangle(void* context, const Triangle* triangle) {
    SurfaceSearch* search = context;
    Vec3 normal = triangle_normal(triangle);
    if (vec3_is_zero(normal)) return true;
    TriangleShape flat;
    triangle_shape_make(triangle, normal, &flat);
    ShapeHit hit = nearest_on_convex(&flat.shape, vec3_sub(search->point, flat.center));
    const ShapeHit* best = &search->best;
    if (hit.fraction > best->fraction || (hit.fraction == best->fraction && triangle->index > best->triangle)) {
        return true;
    }
    search->best = (ShapeHit){hit.fraction,
                              vec3_add(hit.point, flat.center),
                              hit.fraction > 0 ? hit.normal : normal,
                              NONE,
                              triangle->index,
                              triangle->material};
    return true;
}

// Searches boxes of doubling size, until one holds the ball about the point that reaches the best triangle so far.
static ShapeHit nearest_on_surface(const Shape* shape, Vec3 point, float limit) {
    SurfaceSearch search = {point, {.fraction = FLT_MAX}};
    Vec3 outside = vec3_sub(vec3_abs(vec3_sub(point, shape->box_center)), shape->half_extents);
    float to_bounds = vec3_length(vec3_max(outside, vec3(0, 0, 0)));
    float extra = max_f(FIRST_REACH * shape->core_radius, FLT_EPSILON * to_bounds);
    for (float reach = 0; reach < min_f(search.best.fraction, limit) || reach == 0; extra *= 2) {
        reach = min_f(to_bounds + extra, max_f(min_f(search.best.fraction, limit), FLT_MIN));
        Box box = box_padded(box_at(vec3_widen(point)), reach * SEARCH_SLACK);
        surface_visit_box(shape, &box, offer_triangle, &search);
    }
    return search.best;
}

static bool nearest_on_leaf(const Shape* shape, Vec3 point, float limit, ShapeHit* hit) {
    *hit = shape_is_surface(shape) ? nearest_on_surface(shape, point, limit) : nearest_on_convex(shape, point);
    return hit->fraction <= limit;
}

bool nearest_point(const Shape* shape, LeafFilter filter, Vec3 point, float limit, ShapeHit* hit) {
    if (shape->kind != SHAPE_COMPOUND) return nearest_on_leaf(shape, point, limit, hit);
    const Compound* compound = shape->compound;
    Box box = box_at(vec3_widen(point));
    SearchStack stack;
    search_begin(&stack, &compound->tree);
    bool found = false;
    for (int32_t i; (i = tree_near_next(&stack, &box, limit)) != NONE;) {
        const Leaf* leaf = &compound->leaves[i];
        ShapeHit next;
        if (!leaf_passes(leaf, filter) ||
            !nearest_on_leaf(leaf->shape, transform_point_back(&leaf->pose, point), limit, &next) ||
            (found && next.fraction == limit && i > hit->leaf)) {
            continue;
        }
        leaf_hand_up(compound, i, &next);
        *hit = next;
        limit = next.fraction;
        found = true;
    }
    return found;
}
