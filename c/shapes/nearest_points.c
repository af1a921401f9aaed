// The point of a shape that is nearest to a given one. A point in a solid is its own nearest, and has no normal.
#define CN_OPTIMIZE_FOR_SIZE

#include "geometry/tree_search.h"
#include "shapes/distance.h"
#include "shapes/methods.h"
#include "shapes/triangle_shape.h"

// A share of a surface's radius: how far past the surface's bounds the first box of a search reaches. A larger box
// would test many needless triangles, and a smaller box would take more doublings.
// Benchmark: growth "nearest point above each cell".
#define FIRST_REACH (1.0F / 1024)

ShapeHit convex_nearest(const Shape* shape, Vec3 point, float limit) {
    (void)limit;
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
    ShapeHit hit = convex_nearest(&flat.shape, vec3_sub(search->point, flat.center), FLT_MAX);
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
ShapeHit surface_nearest(const Shape* shape, Vec3 point, float limit) {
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
