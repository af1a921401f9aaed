#include "collide/gap.h"

#include "collide/collide.h"
#include "collide/convex_distance.h"
#include "geometry/segment.h"
#include "geometry/support.h"
#include "shapes/convex.h"

// Of the smaller shape: cores are kept this far apart while a cast looks for its normal.
#define STANDOFF_PER_RADIUS 1e-4F
#define STANDOFF_ROUNDINGS 8.0F

// An advance of at most this many standoffs turns no normal, so it can be the last.
#define LAST_ADVANCE 4.0F

// Advances converge quadratically, or by a steady share where they graze, so this only bounds the cost.
#define MAX_ADVANCES 48

// Of the speed: any slower approach is rounding, in a slide along the surface.
#define LEAST_APPROACH 1e-6F

// The rounding of its fraction must not carry a long cast into overlap.
#define STOP_SHORT (1 - 2 * FLT_EPSILON)

// Radians between a normal and the face that it is taken for.
#define FACE_ANGLE 3e-4F

const Shape POINT_SHAPE = {.kind = SHAPE_SPHERE};

static Gap between_cores(const Shape* a, const Shape* b, Vec3 on_a, Vec3 normal, float distance) {
    if (distance <= 0) return (Gap){0};
    return (Gap){distance - a->radius - b->radius, true, normal, vec3_add_scaled(on_a, normal, a->radius)};
}

static Gap to_center(const Shape* a, const Shape* b, Vec3 on_a, Vec3 center) {
    Vec3 offset = vec3_sub(center, on_a);
    float distance = vec3_length(offset);
    if (distance == 0) return (Gap){0};
    return between_cores(a, b, on_a, vec3(offset.x / distance, offset.y / distance, offset.z / distance), distance);
}

static Gap triangle_to_center(const Shape* a, const Shape* b, Vec3 center) {
    Vec3 normal = hull_normal(a->hull, 0);
    float least = FLT_MAX;
    Vec3 nearest = center;
    for (int32_t i = 0; i < 3; i++) {
        Segment edge = {hull_vertex(a->hull, i), hull_vertex(a->hull, (i + 1) % 3)};
        if (vec3_dot(vec3_cross(segment_span(edge), normal), vec3_sub(center, edge.start)) <= 0) continue;
        Vec3 point = segment_at(edge, segment_fraction_near(edge, center));
        float squared = vec3_length_squared(vec3_sub(center, point));
        if (squared >= least) continue;
        least = squared;
        nearest = point;
    }
    if (least < FLT_MAX) return to_center(a, b, nearest, center);
    float height = vec3_dot(normal, center) - hull_offset(a->hull, 0);
    return between_cores(a, b, vec3_add_scaled(center, normal, -height), height < 0 ? vec3_neg(normal) : normal,
                         fabsf(height));
}

static Gap above_plane(const Shape* b, const Transform* b_in_a) {
    Vec3 lowest = transform_point(b_in_a, convex_support(b, mat3_transpose_mul(&b_in_a->rotation, vec3(0, -1, 0))));
    return (Gap){lowest.y - b->radius, true, {0, 1, 0}, {lowest.x, 0, lowest.z}};
}

static Gap measure_from(const Shape* a, const Shape* b, const Transform* b_in_a, Vec3 guess) {
    if (a->kind == SHAPE_PLANE) return above_plane(b, b_in_a);
    if (b->kind == SHAPE_SPHERE) {
        Vec3 center = b_in_a->origin;
        // The core of each of these is its own box.
        if (a->kind == SHAPE_SPHERE || a->kind == SHAPE_CAPSULE || a->kind == SHAPE_BOX) {
            return to_center(a, b, vec3_min(vec3_max(center, vec3_neg(a->half_extents)), a->half_extents), center);
        }
        if (a->kind == SHAPE_HULL && a->hull->face_count == 2) return triangle_to_center(a, b, center);
    }
    CoreDistance cores = convex_distance(a, b, b_in_a, guess);
    return between_cores(a, b, cores.on_a, cores.normal, cores.distance);
}

Gap gap_measure(const Shape* a, const Shape* b, const Transform* b_in_a) {
    return measure_from(a, b, b_in_a, vec3(0, 0, 0));
}

void gap_resolve(const Shape* a, const Shape* b, const Transform* b_in_a, Gap* gap) {
    if (gap->known) return;
    float rounding = gap_rounding(a, b);
    CollideCache cache = {0};
    Manifold manifold;
    collide_shapes(&(CollideInput){a, b, *b_in_a, STANDOFF_ROUNDINGS * rounding, rounding}, &cache, &manifold);
    *gap = (Gap){min_f(manifold.separation, 0), true, manifold.normal, b_in_a->origin};
    float least = FLT_MAX;
    for (int32_t i = 0; i < manifold.count; i++) {
        const ManifoldPoint* point = &manifold.points[i];
        if (point->separation >= least) continue;
        least = point->separation;
        gap->point = vec3_add_scaled(point->position, manifold.normal, -0.5F * least);
    }
}

Vec3 gap_face_normal(const Shape* shape, Vec3 normal) {
    Vec3 face = normal;
    if (shape->kind == SHAPE_CONE) {
        face = vec3(0, normal.y < 0 ? -1.0F : 1.0F, 0);
    } else if (shape->kind == SHAPE_BOX || shape->kind == SHAPE_HULL) {
        const Hull* hull = shape->hull;
        face = hull_normal(hull, hull_aligned_face(hull, hull_support(hull, normal).index, normal).index);
    }
    return vec3_length_squared(vec3_sub(face, normal)) < FACE_ANGLE * FACE_ANGLE ? face : normal;
}

static bool report(const ShapeCast* cast, float fraction, const Gap* gap, ShapeHit* hit) {
    hit->fraction = fraction;
    hit->point = gap->point;
    hit->normal = gap_face_normal(cast->target, gap->normal);
    return true;
}

// Shapes that only touch may slide or part, so that a cast can start where the last one ended.
static bool start_in_overlap(const ShapeCast* cast, float doubt, Gap* gap, ShapeHit* hit) {
    if (cast->ignore_initial) return false;
    gap_resolve(cast->target, cast->moving, &cast->start, gap);
    float speed = vec3_length(cast->travel);
    bool touching = gap->distance >= -STANDOFF_ROUNDINGS * gap_rounding(cast->target, cast->moving) - doubt;
    if (touching && speed > 0 && -vec3_dot(gap->normal, cast->travel) <= LEAST_APPROACH * speed) return false;
    return report(cast, 0, gap, hit);
}

// Conservative advancement (Mirtich, 1996). Distance is convex in the fraction, so the Newton step
//     distance / (-normal · travel)
// never passes the first touch, and the shapes never meet once they stop approaching.
bool gap_close(const ShapeCast* cast, float doubt, ShapeHit* hit) {
    const Shape* a = cast->target;
    const Shape* b = cast->moving;
    Transform pose = cast->start;
    Gap gap = gap_measure(a, b, &pose);
    if (gap.distance <= 0) return start_in_overlap(cast, doubt, &gap, hit);

    float speed = vec3_length(cast->travel);
    float rounding = gap_rounding(a, b);
    // A point and a triangle have no size to go by.
    float smaller = min_f(a->inner_radius, b->inner_radius);
    float size = smaller > 0 ? smaller : max_f(a->inner_radius, b->inner_radius);
    float standoff = max_f(size < FLT_MAX ? STANDOFF_PER_RADIUS * size : 0, STANDOFF_ROUNDINGS * rounding);
    float fraction = 0;
    for (int32_t i = 0; i < MAX_ADVANCES && gap.distance > 0; i++) {
        float approach = -vec3_dot(gap.normal, cast->travel);
        if (approach <= LEAST_APPROACH * speed) return false;
        float step = gap.distance / approach;
        if (step * speed <= LAST_ADVANCE * standoff) {
            fraction += step;
            break;
        }
        if (gap.distance <= rounding) break;
        // From far away, the rounding of the advance itself must be left as well.
        float reserve = max_f(STANDOFF_ROUNDINGS * FLT_EPSILON * step * speed, standoff);
        reserve = min_f(reserve, gap.distance / 8);
        step = (gap.distance - reserve) / approach;
        fraction += step;
        if (fraction * STOP_SHORT > cast->limit) return false;

        // Moving on from the last place, not from the start, keeps the precision of a long cast.
        pose.origin = vec3_add_scaled(pose.origin, cast->travel, step);
        gap = measure_from(a, b, &pose, gap.normal);
        gap_resolve(a, b, &pose, &gap);
    }
    fraction *= STOP_SHORT;
    return fraction <= cast->limit && report(cast, fraction, &gap, hit);
}
