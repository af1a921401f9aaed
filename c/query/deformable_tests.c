#include "query/deformable_tests.h"

#include "query/nearest.h"
#include "world/deformables/pieces.h"
#include "world/deformables/point_loads.h"

// A share of a triangle's size, by which it counts as larger, so that rounding lets no ray through an edge.
// Test: api/deformable-queries "no ray slips".
#define OVERLAP 1e-7

// The nearest hit so far. Of two at one distance, that on the lower element is kept.
typedef struct PieceSearch {
    Deformable own;
    const Probe* probe;
    Ray path; // The part of the probe's that is near, from the deformable's body.
    double fraction;
    Vec3 point, normal;
    int32_t element; // NONE until there is a hit.
} PieceSearch;

static void offer(PieceSearch* search, const Piece* piece, double fraction, Vec3 point, Vec3 normal) {
    if (fraction > search->fraction ||
        (fraction == search->fraction && search->element != NONE && piece->element >= search->element))
        return;
    search->fraction = fraction;
    search->point = point;
    search->normal = normal;
    search->element = piece->element;
}

// After Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
static float ray_at_triangle(void* context, const Piece* piece) {
    PieceSearch* search = context;
    Vec3d corner = vec3_widen(piece->corners[0]);
    Vec3d first = vec3d_sub(vec3_widen(piece->corners[1]), corner);
    Vec3d second = vec3d_sub(vec3_widen(piece->corners[2]), corner);
    Vec3d normal = vec3d_cross(first, second);
    Vec3d from = vec3d_sub(search->path.origin, corner);
    Vec3d moment = vec3d_cross(from, search->path.travel);
    double approach = -vec3d_dot(normal, search->path.travel);
    if (approach == 0) return FLT_MAX;
    double u = vec3d_dot(second, moment) / approach;
    double v = -vec3d_dot(first, moment) / approach;
    double fraction = vec3d_dot(from, normal) / approach;
    if (u >= -OVERLAP && v >= -OVERLAP && u + v <= 1 + OVERLAP && fraction >= 0)
        offer(search, piece, fabs(fraction), vec3(0, 0, 0),
              vec3d_round(vec3d_normalize(vec3d_scale(normal, approach))));
    return search_limit(search->fraction);
}

static float cast_at_piece(void* context, const Piece* piece) {
    PieceSearch* search = context;
    PieceShape made;
    if (!piece_shape_make(&search->own, piece, 0, &made)) return FLT_MAX;
    const Mat3* axes = &made.pose.rotation;
    Ray path = ray_view(&search->path, axes, vec3_widen(made.pose.origin));
    if (search->probe->shape == NULL) {
        RayHit hit;
        if (ray_cast(&made.flat.shape, EVERY_LEAF, &path, 1, &hit))
            offer(search, piece, hit.fraction, vec3(0, 0, 0), mat3_mul(axes, hit.normal));
    } else {
        ShapeCast cast = {.target = &made.flat.shape,
                          .filter = EVERY_LEAF,
                          .moving = search->probe->shape,
                          .start = {mat3_transpose_after(axes, &search->probe->rotation), vec3d_round(path.origin)},
                          .travel = vec3d_round(path.travel),
                          .limit = 1};
        ShapeHit hit;
        if (shape_cast(&cast, &hit))
            offer(search, piece, hit.fraction, transform_point(&made.pose, hit.point), mat3_mul(axes, hit.normal));
    }
    return search_limit(search->fraction);
}

// A cloth's element is the first of the caller's triangles that it stands for, which is seldom far from its own number.
static int32_t given_index(const RestMesh* mesh, int32_t element) {
    if (mesh->kind == DEFORMABLE_ROPE) return element;
    for (int32_t i = 0; mesh->kind == DEFORMABLE_CLOTH && i < mesh->triangles.count; i++) {
        int32_t index = (element + i) % mesh->triangles.count;
        if (mesh->triangles.data[index].element == element) return index;
    }
    return CN_NO_INDEX;
}

static cn_Hit hit_of(const World* world, const PieceSearch* search) {
    const Body* body = &world->bodies.records.data[search->own.slot];
    return (cn_Hit){position_add(world->bodies.placements.data[search->own.slot].center, search->point),
                    search->fraction,
                    search->normal,
                    body->id,
                    CN_NO_INDEX,
                    given_index(search->own.mesh, search->element),
                    body->options.material.id};
}

static bool overlaps_probe(const Deformable* own, const Probe* probe, Vec3 place, ShapeHit* hit) {
    return deformable_overlaps(own, 0, probe->shape, EVERY_LEAF, &(Transform){probe->rotation, place}, hit);
}

// Only a soft body can hold a probe that touches none of its pieces.
static bool starts_inside(PieceSearch* search) {
    Vec3 place = vec3d_round(search->path.origin);
    if (search->own.mesh->kind != DEFORMABLE_SOLID) return false;
    if (search->probe->shape == NULL) return deformable_contains(&search->own, place);
    ShapeHit hit;
    if (!deformable_contains(&search->own, place) || !overlaps_probe(&search->own, search->probe, place, &hit))
        return false;
    search->point = hit.point;
    search->normal = vec3_neg(hit.normal);
    return true;
}

bool deformable_body_cast(const World* world, int32_t slot, const Probe* probe, double limit, cn_Hit* hit) {
    PieceSearch search = {.probe = probe, .fraction = 1, .element = NONE};
    if (!deformable_or_copy_of_body(world, slot, &search.own)) return false;
    bool ray = probe->shape == NULL;
    Ray whole = {vec3d_sub(probe->path.origin, world->bodies.placements.data[slot].center), probe->path.travel};
    Box bounds = deformable_bounds(&search.own);
    double radius = vec3d_length(vec3_widen(vec3_from_row(f4_max(-bounds.low, bounds.high))));
    Span span;
    if (!ray_clip(&whole, radius + (ray ? 0 : probe->shape->core_radius + probe->shape->radius), &span) ||
        span.enter > limit)
        return false;
    search.path = (Ray){ray_at(&whole, span.enter), vec3d_scale(whole.travel, span.leave - span.enter)};
    if (span.enter == 0 && starts_inside(&search)) {
        search.fraction = 0;
    } else {
        Box box = ray ? box_at(search.path.origin)
                      : shape_box_at(probe->shape, &(Transform){probe->rotation, vec3d_round(search.path.origin)});
        deformable_visit(&search.own, box, vec3d_round(search.path.travel), search_limit(1),
                         ray && search.own.mesh->kind != DEFORMABLE_ROPE ? ray_at_triangle : cast_at_piece, &search);
        if (search.element == NONE) return false;
    }
    search.fraction = span.enter + (span.leave - span.enter) * search.fraction;
    if (search.fraction > limit) return false;
    *hit = hit_of(world, &search);
    if (ray) hit->point = ray_at(&probe->path, hit->fraction);
    if (ray && vec3_is_zero(hit->normal))
        hit->normal = vec3d_round(vec3d_normalize(vec3d_sub(vec3d(0, 0, 0), whole.travel)));
    return true;
}

bool deformable_body_overlaps(const World* world, int32_t slot, const Probe* probe) {
    Deformable own;
    if (probe->shape == NULL) return deformable_body_cast(world, slot, probe, 0, &(cn_Hit){0});
    return deformable_or_copy_of_body(world, slot, &own) &&
           overlaps_probe(&own, probe, position_sub(probe->path.origin, world->bodies.placements.data[slot].center),
                          &(ShapeHit){0});
}

static float measure_piece(void* context, const Piece* piece) {
    PieceSearch* search = context;
    PieceShape made;
    ShapeHit hit;
    if (piece_shape_make(&search->own, piece, 0, &made) &&
        nearest_point(&made.flat.shape, EVERY_LEAF, transform_point_back(&made.pose, vec3d_round(search->path.origin)),
                      FLT_MAX, &hit))
        offer(search, piece, hit.fraction, transform_point(&made.pose, hit.point),
              mat3_mul(&made.pose.rotation, hit.normal));
    return 1;
}

// The surface is no further than the nearest point, unless that has been torn away.
bool deformable_body_nearest(const World* world, int32_t slot, Position point, float limit, cn_Hit* hit) {
    PieceSearch search = {.element = NONE};
    if (!deformable_or_copy_of_body(world, slot, &search.own)) return false;
    search.path.origin = vec3d_sub(point, world->bodies.placements.data[slot].center);
    Vec3 place = vec3d_round(search.path.origin);
    bool inside = deformable_contains(&search.own, place);
    Vec3 nearest = search.own.points[deformable_nearest_point(&search.own, place)].position;
    double guess = vec3d_length(vec3d_sub(search.path.origin, vec3_widen(nearest))) + deformable_margin(&search.own);
    for (int32_t pass = 0; !inside && search.element == NONE && pass < 1 + (guess < limit); pass++) {
        search.fraction = pass == 0 ? min_d(guess, limit) : limit;
        deformable_visit(&search.own, box_padded(box_at(search.path.origin), (float)search.fraction), vec3(0, 0, 0), 1,
                         measure_piece, &search);
    }
    if (!inside && search.element == NONE) return false;
    *hit = hit_of(world, &search);
    if (hit->fraction == 0) hit->point = point;
    return true;
}
