#define CN_OPTIMIZE_FOR_SPEED

#include "query/rays.h"

#include "collide/gap.h"
#include "collide/leaves.h"
#include "geometry/tree_search.h"
#include "shapes/convex.h"

// A ray that enters the endless cylinder beyond a cap meets that cap's ball first, or nothing.
static bool hit_capsule(const Shape* shape, const Ray* ray, RayHit* hit) {
    Vec3d o = ray->origin;
    Vec3d d = ray->travel;
    double half = shape->half_extents.y;
    Span span;
    if (!ray_ball_span(vec3d(o.x, 0, o.z), vec3d(d.x, 0, d.z), shape->radius, &span) || span.leave < 0) return false;
    Vec3d p = ray_at(ray, max_d(span.enter, 0));
    if (fabs(p.y) <= half) return enters(span.enter, vec3d_round(vec3d_normalize(vec3d(p.x, 0, p.z))), hit);
    return hit_ball(vec3d(o.x, p.y > 0 ? o.y - half : o.y + half, o.z), d, shape->radius, hit);
}

// The fractions at which a ray passes the two faces across one axis. With no travel they are infinite, or NaN on a
// face.
INLINE Span slab_span(double origin, double travel, double half) {
    double ahead = copysign(half, travel);
    return (Span){(-ahead - origin) / travel, (ahead - origin) / travel};
}

// The ray enters the box where it enters the last of the three slabs. The comparisons ignore a NaN, and are combined so
// that only one branch can be mispredicted.
INLINE bool hit_box(const Shape* shape, const Ray* ray, RayHit* hit) {
    Vec3d d = ray->travel;
    Vec3 h = shape->half_extents;
    Span x = slab_span(ray->origin.x, d.x, h.x);
    Span y = slab_span(ray->origin.y, d.y, h.y);
    Span z = slab_span(ray->origin.z, d.z, h.z);
    if ((x.enter > y.leave) | (x.enter > z.leave) | (y.enter > x.leave) | (y.enter > z.leave) | (z.enter > x.leave) |
        (z.enter > y.leave) | (x.leave < 0) | (y.leave < 0) | (z.leave < 0))
        return false;
    const double enter[3] = {x.enter, y.enter, z.enter};
    const double travel[3] = {d.x, d.y, d.z};
    int32_t axis = (y.enter > x.enter) | isnan(x.enter);
    axis += (2 - axis) * ((z.enter > enter[axis]) | isnan(enter[axis]));
    float normal[3] = {0};
    normal[axis] = (float)copysign(1, -travel[axis]);
    return enters(enter[axis], vec3(normal[0], normal[1], normal[2]), hit);
}

// For shapes that have no closed form for rays, this casts a point as a shape.
static bool hit_convex(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    NearRay near;
    if (!ray_approach(shape, ray, limit, &near)) return false;
    ShapeCast cast = {shape,       EVERY_LEAF, &POINT_SHAPE, {mat3_from_quat(QUAT_IDENTITY), near.origin},
                      near.travel, 1,          true};
    ShapeHit found;
    if (gap_cast(&cast, 0, &found)) return enters_near(&near, found.fraction, found.normal, hit);
    return gap_measure(shape, &POINT_SHAPE, &cast.start).distance <= 0 && enters_near(&near, -1, vec3(0, 0, 0), hit);
}

INLINE bool hit_plain(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    hit->leaf = hit->triangle = hit->material = NONE;
    bool found;
    if (shape->kind == SHAPE_BOX && shape->radius == 0) {
        found = hit_box(shape, ray, hit);
    } else if (shape->kind == SHAPE_SPHERE) {
        found = hit_ball(ray->origin, ray->travel, shape->radius, hit);
    } else if (shape->kind == SHAPE_CAPSULE) {
        found = hit_capsule(shape, ray, hit);
    } else if (shape->radius == 0 && shape_class(shape)->ray != NULL) {
        found = shape_class(shape)->ray(shape, ray, limit, hit);
    } else {
        found = hit_convex(shape, ray, limit, hit);
    }
    return found && hit->fraction <= limit;
}

// M⁻¹ v, by Cramer's rule.
static Vec3d unmapped(const Mat3* map, Vec3d v) {
    Vec3d x = vec3_widen(map->x);
    Vec3d y = vec3_widen(map->y);
    Vec3d z = vec3_widen(map->z);
    Vec3d volumes = {vec3d_dot(v, vec3d_cross(y, z)), vec3d_dot(v, vec3d_cross(z, x)), vec3d_dot(v, vec3d_cross(x, y))};
    return vec3d_scale(volumes, 1 / mat3_volume(map));
}

// A linear map keeps fractions, so a stretched shape is hit where its source is.
INLINE bool hit_leaf(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    if (shape->kind != SHAPE_STRETCHED) return hit_plain(shape, ray, limit, hit);
    Ray inner = {unmapped(&shape->map, ray->origin), unmapped(&shape->map, ray->travel)};
    if (!hit_plain(shape->source, &inner, limit, hit)) return false;
    hit->normal = vec3d_round(convex_mapped_normal(&shape->map, vec3_widen(hit->normal)));
    return true;
}

static bool hit_compound(const Compound* compound, LeafFilter filter, const Ray* ray, double limit, RayHit* hit) {
    Box start = box_at(ray->origin);
    LeafWalk sweep;
    leaf_sweep_begin(&sweep, compound, &start, vec3d_round(ray->travel));
    bool found = false;
    for (int32_t i; (i = leaf_sweep_next(&sweep, search_limit(limit))) != NONE;) {
        const Leaf* leaf = compound_leaf(compound, i);
        if (!leaf_passes(leaf, filter)) continue;
        Ray inner = ray_view(ray, &leaf->pose.rotation, vec3_widen(leaf->pose.origin));
        RayHit next;
        if (!hit_leaf(leaf->shape, &inner, limit, &next) || (found && next.fraction == limit && i > hit->leaf))
            continue;
        *hit = next;
        hit->normal = mat3_mul(&leaf->pose.rotation, next.normal);
        hit->leaf = i;
        limit = next.fraction;
        found = true;
    }
    return found;
}

bool ray_cast(const Shape* shape, LeafFilter filter, const Ray* ray, double limit, RayHit* hit) {
    if (shape->kind == SHAPE_COMPOUND) return hit_compound(shape->compound, filter, ray, limit, hit);
    return hit_leaf(shape, ray, limit, hit);
}
