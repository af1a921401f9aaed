// Breaks a cast down to pairs of convex shapes.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/gap.h"
#include "collide/leaves.h"
#include "collide/sdf_queries.h"
#include "geometry/tree_search.h"
#include "shapes/convex.h"
#include "shapes/triangle_shape.h"

// A share of the cast's speed. A cast that nears or leaves a triangle's plane more slowly counts as parallel to it.
// Otherwise rounding would make a shape that slides along a mesh hit it. With much more, a shallow cast would miss.
// Test: api/grazing "cast along the surface hits nothing" and "sinks by one part in a thousand".
#define PARALLEL 1e-6F

// A share of the moving shape's inner radius. A face that is hit this soon after a neighbour's edge is reported
// instead. Otherwise a cylinder that lands flat on terrain could get the tilted normal of an inner edge.
// Test: api/queries-random "end at the first touch".
#define FACE_PREFERENCE 1e-4F

typedef struct SurfaceCast {
    ShapeCast cast;    // Its limit is the nearest hit so far, plus `face_window`.
    float start_error; // See gap_cast.
    float speed;
    float face_window; // FACE_PREFERENCE, as a fraction of the travel.
    bool double_sided;
    ShapeHit nearest, nearest_face;
} SurfaceCast;

static void keep_earlier(ShapeHit* best, const ShapeHit* hit) {
    if (hit->fraction < best->fraction || (hit->fraction == best->fraction && hit->triangle < best->triangle))
        *best = *hit;
}

// Whether the moving shape stays on its side of a triangle's plane. A shape that rests on the plane and slides along it
// counts as clear, and so hits no edge between triangles.
static bool stays_clear(const SurfaceCast* search, const Shape* triangle, const Transform* start, Vec3 toward) {
    const ShapeCast* cast = &search->cast;
    Vec3 lowest = convex_support(cast->moving, mat3_transpose_mul(&start->rotation, vec3_neg(toward)));
    float height = vec3_dot(toward, transform_point(start, lowest)) - cast->moving->radius;
    float approach = -vec3_dot(toward, cast->travel);
    float rounding = 4 * gap_rounding(triangle, cast->moving) + search->start_error;
    if (search->speed > 0 && approach <= PARALLEL * search->speed) return height >= -rounding;
    return height - approach * cast->limit * SEARCH_SLACK > rounding;
}

static float cast_at_triangle(void* context, const Triangle* triangle) {
    SurfaceCast* search = context;
    ShapeCast cast = search->cast;
    Vec3 normal = triangle_normal(triangle);
    if (vec3_is_zero(normal)) return cast.limit;
    TriangleShape flat;
    triangle_shape_make(triangle, normal, &flat);
    cast.target = &flat.shape;
    cast.start.origin = vec3_sub(cast.start.origin, flat.center);
    bool behind = vec3_dot(normal, cast.start.origin) < 0;
    if (stays_clear(search, &flat.shape, &cast.start, behind ? vec3_neg(normal) : normal)) return cast.limit;

    if (!search->double_sided) {
        // A shape that moves along a one-sided triangle's normal hits it only if the shape starts in front and already
        // overlaps it.
        float rise = vec3_dot(normal, cast.travel);
        if (behind && rise >= 0) return cast.limit;
        if (rise > PARALLEL * search->speed) cast.limit = 0;
    }
    ShapeHit hit = {.leaf = NONE, .triangle = triangle->index, .material = triangle->material};
    if (!gap_cast(&cast, search->start_error, &hit)) return search->cast.limit;
    hit.point = vec3_add(hit.point, flat.center);
    keep_earlier(&search->nearest, &hit);
    if (vec3_is_zero(vec3_cross(hit.normal, normal))) keep_earlier(&search->nearest_face, &hit);
    search->cast.limit = min_f(search->cast.limit, hit.fraction + search->face_window);
    return search->cast.limit;
}

static bool cast_at_surface(const ShapeCast* cast, float start_error, ShapeHit* hit) {
    float speed = vec3_length(cast->travel);
    float length = FACE_PREFERENCE * cast->moving->inner_radius;
    float face_window = length < speed ? length / speed : 0;
    ShapeHit none = {.fraction = FLT_MAX};
    SurfaceCast search = {*cast, start_error, speed, face_window, surface_is_double_sided(cast->target), none, none};
    search.cast.limit += face_window;
    Box box = shape_box_at(cast->moving, &cast->start);
    surface_visit_swept(cast->target, &box, cast->travel, search.cast.limit, cast_at_triangle, &search);
    if (search.nearest.fraction > cast->limit) return false;
    *hit = search.nearest_face.fraction <= search.nearest.fraction + face_window ? search.nearest_face : search.nearest;
    hit->fraction = search.nearest.fraction;
    return true;
}

static bool cast_at_leaf(const ShapeCast* cast, float start_error, ShapeHit* hit) {
    if (cast->moving->sdf != NULL) return sdf_cast(cast, hit);
    if (cast->target->sdf != NULL && !cast->ignore_initial && sdf_holds(cast->target, cast->moving, &cast->start, hit))
        return true;
    if (shape_is_surface(cast->target)) return cast_at_surface(cast, start_error, hit);
    hit->leaf = hit->triangle = hit->material = NONE;
    return gap_cast(cast, start_error, hit);
}

static bool cast_at_compound(const ShapeCast* cast, float start_error, ShapeHit* hit) {
    const Compound* compound = cast->target->compound;
    Box box = shape_box_at(cast->moving, &cast->start);
    LeafWalk sweep;
    leaf_sweep_begin(&sweep, compound, &box, cast->travel);
    ShapeCast inner = *cast;
    bool found = false;
    for (int32_t i = leaf_sweep_next(&sweep, inner.limit); i != NONE; i = leaf_sweep_next(&sweep, inner.limit)) {
        const Leaf* leaf = compound_leaf(compound, i);
        if (!leaf_passes(leaf, cast->filter)) continue;
        inner.target = leaf->shape;
        inner.start = leaf_view(leaf, &cast->start);
        inner.travel = mat3_transpose_mul(&leaf->pose.rotation, cast->travel);
        ShapeHit next;
        if (!cast_at_leaf(&inner, start_error, &next) || (found && next.fraction == hit->fraction && i > hit->leaf))
            continue;
        leaf_hit_to_compound(compound, i, &next);
        *hit = next;
        inner.limit = next.fraction;
        found = true;
    }
    return found;
}

bool shape_cast(const ShapeCast* cast, ShapeHit* hit) {
    float start_error = 4 * FLT_EPSILON * vec3_length(cast->start.origin);
    ShapeCast part = *cast;
    bool found = false;
    for (int32_t i = 0; i < leaf_count_of(cast->moving); i++) {
        part.moving = leaf_placed(cast->moving, i, &cast->start, &part.start);
        ShapeHit next;
        if (!(cast->target->kind == SHAPE_COMPOUND ? cast_at_compound(&part, start_error, &next)
                                                   : cast_at_leaf(&part, start_error, &next))) {
            continue;
        }
        *hit = next;
        part.limit = next.fraction;
        found = true;
    }
    return found;
}
