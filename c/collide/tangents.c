#define CN_OPTIMIZE_FOR_SPEED

#include "collide/tangents.h"

#include "geometry/segment.h"
#include "geometry/support.h"
#include "shapes/convex.h"
#include "shapes/distance.h"

// A cap on cost. Each round at least halves what is unknown of a segment's distance, and a corner is found in two.
#define SEGMENT_ROUNDS 8

INLINE Tangent tangent_along(Vec3 offset, float radius, Vec3 fallback) {
    float length = vec3_length(offset);
    return (Tangent){length > 1e-18F ? vec3_scale(offset, 1 / length) : fallback, length - radius, false, 0};
}

static Tangent near_triangle(const Obstacle* obstacle, Vec3 point) {
    const Vec3* v = obstacle->triangle->vertices;
    float height = vec3_dot(obstacle->front, vec3_sub(point, v[0]));
    Tangent best = {height < 0 ? vec3_neg(obstacle->front) : obstacle->front, fabsf(height), true, 0};
    for (int32_t i = 0; i < 3; i++) {
        Segment side = {v[i], v[(i + 1) % 3]};
        if (signed_area(side.start, side.end, point, obstacle->front) >= 0) continue;
        float along = segment_fraction_near(side, point);
        Tangent tangent = tangent_along(vec3_sub(point, segment_at(side, along)), 0, obstacle->front);
        tangent.edges = (uint8_t)(1 << i | (along == 0) << (i + 2) % 3 | (along == 1) << (i + 1) % 3);
        if (best.flat || tangent.distance < best.distance) best = tangent;
    }
    return best;
}

// In the plane of the axis, x is the distance from it. The outline is the bottom, the side and the top.
static Tangent near_cone(const Shape* shape, Vec3 point) {
    Tangent radial = tangent_along(vec3(point.x, 0, point.z), 0, vec3(1, 0, 0));
    Vec3 at = {radial.distance, point.y, 0};
    Segment side = {{shape->cap_radii[0], shape->box_center.y - shape->half_extents.y, 0},
                    {shape->cap_radii[1], shape->box_center.y + shape->half_extents.y, 0}};
    Vec3 span = segment_span(side);
    Vec3 outward = vec3_normalize_or(vec3(span.y, -span.x, 0), vec3(1, 0, 0));
    float beside = vec3_dot(outward, vec3_sub(at, side.start));
    bool upper = at.y - side.end.y > side.start.y - at.y;
    float beyond = upper ? at.y - side.end.y : side.start.y - at.y;
    bool inside = beside <= 0 && beyond <= 0;
    if (inside ? beyond > beside : beyond > 0 && at.x <= shape->cap_radii[upper])
        return (Tangent){{0, upper ? 1 : -1, 0}, beyond - shape->radius, true, 0};
    float along = segment_fraction_near(side, at);
    Tangent tangent = inside || (along > 0 && along < 1)
                          ? (Tangent){outward, beside - shape->radius, true, 0}
                          : tangent_along(vec3_sub(at, segment_at(side, along)), shape->radius, outward);
    tangent.normal = vec3_add_scaled(vec3(0, tangent.normal.y, 0), radial.normal, tangent.normal.x);
    return tangent;
}

static Tangent near_box(const Shape* shape, Vec3 point) {
    F4 at = row_from_vec3(point);
    F4 beyond = f4_abs(at) - (F4){shape->half_extents.x, shape->half_extents.y, shape->half_extents.z, FLT_MAX};
    uint32_t outside = mask_bits(beyond > f4(0));
    if ((outside & (outside - 1)) != 0)
        return tangent_along(vec3_from_row(f4_flip_sign(f4_max(beyond, f4(0)), at)), shape->radius, vec3(0, 1, 0));
    int32_t axis = f4_greatest_lane(beyond);
    F4 normal = f4_flip_sign(f4_keep((I4){0, 1, 2, 3} == i4(axis), f4(1)), at);
    return (Tangent){vec3_from_row(normal), beyond[axis] - shape->radius, true, 0};
}

// From inside a core that is no hull, the way out is taken to lead away from the centroid.
NOT_INLINED static Tangent near_convex(const Shape* shape, Vec3 point) {
    Extreme face = {0};
    bool polytope = core_is_polytope(shape);
    if (polytope) face = hull_highest_face(shape->hull, point, point);
    if (!polytope || face.value > 0) {
        Gap gap = gap_measure(shape, &POINT_SHAPE, &(Transform){mat3_from_quat(QUAT_IDENTITY), point});
        // Near a face, the direction to the nearest point is mostly rounding.
        if (gap.known && !(polytope && gap.distance + shape->radius <= face.value + 4 * gap_rounding(shape, shape)))
            return (Tangent){gap.normal, gap.distance, false, 0};
    }
    if (polytope) return (Tangent){hull_normal(shape->hull, face.index), face.value - shape->radius, true, 0};
    Vec3 size = shape->half_extents;
    Vec3 normal = vec3_normalize_or(
        vec3(point.x / size.x * (size.y / size.x), point.y / size.y, point.z / size.z * (size.y / size.z)),
        vec3(0, 1, 0));
    return (Tangent){normal, vec3_dot(normal, vec3_sub(point, convex_support(shape, normal))) - shape->radius, false,
                     0};
}

Tangent tangent_near_point(const Obstacle* obstacle, Vec3 point) {
    const Shape* shape = obstacle->shape;
    if (obstacle->triangle != NULL) return near_triangle(obstacle, point);
    if (core_is_segment(shape)) {
        point.y -= clamp_f(point.y, -shape->half_extents.y, shape->half_extents.y);
        return tangent_along(point, shape->radius, vec3(1, 0, 0));
    }
    if (shape->kind == SHAPE_BOX) return near_box(shape, point);
    if (shape->kind == SHAPE_PLANE) return (Tangent){{0, 1, 0}, point.y, true, 0};
    return shape->kind == SHAPE_CONE ? near_cone(shape, point) : near_convex(shape, point);
}

// Distance is convex along the segment. So two tangents that slope opposite ways bracket its least value, and the next
// guess is where they cross. The blend of them that is level along the segment is a plane with the obstacle behind it.
Tangent tangent_near_segment(const Obstacle* obstacle, Vec3 start, Vec3 span, Tangent at_start, Tangent at_end,
                             float tolerance, float* along) {
    Tangent sides[2] = {at_start, at_end};
    float places[2] = {0, 1};
    float slopes[2] = {vec3_dot(at_start.normal, span), vec3_dot(at_end.normal, span)};
    *along = slopes[0] >= 0 ? 0 : 1;
    if (slopes[0] >= 0 || slopes[1] <= 0) return sides[slopes[0] < 0];
    for (int32_t round = 1;; round++) {
        float rise = slopes[1] - slopes[0];
        float behind = sides[1].distance - slopes[1] * (places[1] - places[0]);
        *along = clamp_f(places[0] + (sides[0].distance - behind) / rise, places[0], places[1]);
        Tangent tangent = tangent_near_point(obstacle, vec3_add_scaled(start, span, *along));
        Vec3 level = vec3_add_scaled(vec3_scale(sides[0].normal, slopes[1] / rise), sides[1].normal, -slopes[0] / rise);
        float length = vec3_length(level);
        float bound = (sides[0].distance + slopes[0] * (*along - places[0])) / length;
        float slope = vec3_dot(tangent.normal, span);
        if (length > 0.1F && (tangent.distance - bound < tolerance || round == SEGMENT_ROUNDS))
            return (Tangent){vec3_scale(level, 1 / length), bound, false, tangent.edges};
        if (round == SEGMENT_ROUNDS || slope == 0) return tangent;
        sides[slope > 0] = tangent;
        places[slope > 0] = *along;
        slopes[slope > 0] = slope;
    }
}

Vec3 obstacle_support(const Obstacle* obstacle, Vec3 direction) {
    if (obstacle->triangle == NULL)
        return vec3_add_scaled(convex_support(obstacle->shape, direction), direction, obstacle->shape->radius);
    const Vec3* v = obstacle->triangle->vertices;
    return v[f4_greatest_lane(
        (F4){vec3_dot(v[0], direction), vec3_dot(v[1], direction), vec3_dot(v[2], direction), -FLT_MAX})];
}
