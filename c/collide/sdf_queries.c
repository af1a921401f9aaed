// Against a convex target the two change places. Against any other, each triangle of the field is a convex shape.
#define CN_OPTIMIZE_FOR_SIZE

#include "collide/sdf_queries.h"

#include "shapes/sdf/sdf.h"
#include "shapes/triangle_shape.h"

typedef struct FieldQuery {
    ShapeCast cast; // Its limit is the nearest hit so far.
    bool is_cast, found;
    ShapeHit* hit;
} FieldQuery;

bool sdf_holds(const Shape* field, const Shape* solid, const Transform* pose, ShapeHit* hit) {
    Vec3 point = transform_point(pose, shape_inner_point(solid));
    SdfSample sample = sdf_sample(field->sdf, row_from_vec3(point));
    if (!(sample.distance < 0)) return false;
    if (hit != NULL) *hit = (ShapeHit){0, point, vec3_normalize_or(sample.gradient, vec3(0, 1, 0)), NONE, NONE, NONE};
    return true;
}

static bool try_triangle(void* context, const Triangle* triangle) {
    FieldQuery* query = context;
    Vec3 normal = triangle_normal(triangle);
    Vec3 facing = mat3_mul(&query->cast.start.rotation, normal);
    if (vec3_is_zero(normal) || (query->is_cast && vec3_dot(facing, query->cast.travel) <= 0)) return true;
    TriangleShape flat;
    triangle_shape_make(triangle, normal, &flat);
    ShapeCast cast = query->cast;
    cast.moving = &flat.shape;
    cast.start.origin = transform_point(&cast.start, flat.center);
    if (!query->is_cast) {
        query->found = shapes_overlap(cast.target, EVERY_LEAF, &flat.shape, &cast.start, query->hit);
        return !query->found;
    }
    ShapeHit hit;
    if (!shape_cast(&cast, &hit)) return true;
    *query->hit = hit;
    query->cast.limit = hit.fraction;
    query->found = true;
    return true;
}

static bool try_triangles(FieldQuery* query) {
    const ShapeCast* cast = &query->cast;
    Box box = sdf_tight_box(cast->moving, NULL);
    if (cast->target->kind != SHAPE_PLANE) {
        Transform back = transform_inverse(&cast->start);
        box = box_swept(shape_box_at(cast->target, &back), -row_from_vec3(mat3_mul(&back.rotation, cast->travel)));
    }
    surface_visit_box(cast->moving, &box, try_triangle, query);
    return query->found;
}

// Takes a hit on the field, by the target, to a hit on the target.
static void turn_round(const Transform* pose, Vec3 travel, ShapeHit* hit) {
    hit->point = vec3_add_scaled(transform_point(pose, hit->point), travel, hit->fraction);
    hit->normal = vec3_neg(mat3_mul(&pose->rotation, hit->normal));
}

bool sdf_overlaps(const Shape* target, const Shape* field, const Transform* pose, ShapeHit* hit) {
    Transform back = transform_inverse(pose);
    if (shape_is_convex(target) ? shapes_overlap(field, EVERY_LEAF, target, &back, hit)
                                : target->sdf != NULL && sdf_holds(field, target, &back, hit)) {
        if (hit != NULL) turn_round(pose, vec3(0, 0, 0), hit);
        return true;
    }
    return !shape_is_convex(target) &&
           try_triangles(&(FieldQuery){.cast = {.target = target, .moving = field, .start = *pose}, .hit = hit});
}

bool sdf_cast(const ShapeCast* cast, ShapeHit* hit) {
    if (!shape_is_convex(cast->target)) {
        return (!cast->ignore_initial && cast->target->sdf != NULL &&
                sdf_holds(cast->target, cast->moving, &cast->start, hit)) ||
               try_triangles(&(FieldQuery){.cast = *cast, .is_cast = true, .hit = hit});
    }
    ShapeCast swapped = *cast;
    swapped.target = cast->moving;
    swapped.moving = cast->target;
    swapped.start = transform_inverse(&cast->start);
    swapped.travel = vec3_neg(mat3_mul(&swapped.start.rotation, cast->travel));
    if (!shape_cast(&swapped, hit)) return false;
    turn_round(&cast->start, cast->travel, hit);
    return true;
}
