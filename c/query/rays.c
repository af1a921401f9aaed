#include "query/rays.h"

#include "collide/gap.h"
#include "collide/leaves.h"
#include "geometry/support.h"
#include "geometry/tree_search.h"
#include "shapes/convex.h"
#include "shapes/surface.h"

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

// Narrows a span to where one coordinate is from `low` to `high`. If that moves its start, so does the normal.
INLINE void clip_slab(double origin, double travel, double low, double high, Vec3 axis, Span* span, Vec3* normal) {
    if (travel == 0) {
        if (origin < low || origin > high) span->leave = -1;
        return;
    }
    double enter = ((travel > 0 ? low : high) - origin) / travel;
    span->leave = min_d(span->leave, ((travel > 0 ? high : low) - origin) / travel);
    if (enter <= span->enter) return;
    span->enter = enter;
    *normal = travel > 0 ? vec3_sub(vec3(0, 0, 0), axis) : axis;
}

// The fractions at which a ray passes the two faces across one axis. With no travel they are infinite, or NaN on a
// face.
INLINE Span slab_span(double origin, double travel, double half) {
    double ahead = copysign(half, travel);
    return (Span){(-ahead - origin) / travel, (ahead - origin) / travel};
}

// The ray enters at the last of the three. The comparisons pass over a NaN, and leave one branch to mispredict.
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

static bool hit_plane(const Ray* ray, RayHit* hit) {
    Span span = {-1, 1};
    Vec3 normal = {0};
    clip_slab(ray->origin.y, ray->travel.y, -DBL_MAX, 0, vec3(0, 1, 0), &span, &normal);
    return max_d(span.enter, 0) <= span.leave && enters(span.enter, normal, hit);
}

// Between the caps, where the radius is r + k y, the side is x² + z² - radius² = a s² + 2 b s + c = 0. From outside,
// c > 0, and the first root is c / (sqrt(b² - a c) - b) whatever the sign of a.
static bool hit_cone(const Shape* shape, const Ray* ray, Span bounds, RayHit* hit) {
    double bottom = (double)shape->box_center.y - shape->half_extents.y;
    double top = (double)shape->box_center.y + shape->half_extents.y;
    Span span = {-1, 1};
    Vec3 normal = {0};
    Vec3d d = ray->travel;
    clip_slab(ray->origin.y, d.y, bottom, top, vec3(0, 1, 0), &span, &normal);
    double from = max_d(span.enter, bounds.enter);
    if (from > span.leave) return false;

    Vec3d p = ray_at(ray, from);
    double slope = ((double)shape->cap_radii[1] - shape->cap_radii[0]) / (top - bottom);
    double radius = shape->cap_radii[0] + slope * (p.y - bottom);
    double c = p.x * p.x + p.z * p.z - radius * radius;
    if (c <= 0) return enters(span.enter, normal, hit);
    double a = d.x * d.x + d.z * d.z - slope * d.y * slope * d.y;
    double b = p.x * d.x + p.z * d.z - radius * slope * d.y;
    if (b * b < a * c || sqrt(b * b - a * c) <= b) return false;
    double fraction = from + c / (sqrt(b * b - a * c) - b);
    if (fraction > span.leave) return false;
    p = ray_at(ray, fraction);
    Vec3d out = vec3d_normalize(vec3d(p.x, 0, p.z));
    return enters(fraction, vec3d_round(vec3d_normalize(vec3d(out.x, -slope, out.z))), hit);
}

// The ray enters at the last plane that it passes inwards, unless it has passed one outwards by then.
static bool hit_hull(const Hull* hull, Vec3 origin, Vec3 travel, RayHit* hit) {
    Wide3 o = wide3(origin);
    Wide3 d = wide3(travel);
    ExtremeLanes enter = {f4(-1), i4(0)};
    F4 leave = f4(1);
    for (int32_t g = 0; g * LANES < hull->face_count; g++) {
        const PlaneGroup* planes = &hull->planes[g];
        F4 height = plane_group_heights(planes, o);
        F4 rate = wide3_dot((Wide3){f4_load(planes->x), f4_load(planes->y), f4_load(planes->z)}, d);
        if (mask_bits((height > f4(0)) & (rate >= f4(0))) != 0) return false;
        F4 crossing = -height / rate;
        extreme_offer(&enter, f4_select(rate < f4(0), crossing, f4(-1)), g);
        leave = f4_min(leave, f4_select(rate > f4(0), crossing, leave));
    }
    Extreme last = extreme_finish(enter, hull->face_count);
    return last.value <= f4_least(leave) && enters(last.value, hull_normal(hull, last.index), hit);
}

// Where there is no closed form, a point is cast.
static bool hit_convex(const Shape* shape, Vec3 origin, Vec3 travel, RayHit* hit) {
    ShapeCast cast = {shape, EVERY_LEAF, &POINT_SHAPE, {mat3_from_quat(QUAT_IDENTITY), origin}, travel, 1, true};
    ShapeHit found;
    if (gap_close(&cast, 0, &found)) return enters(found.fraction, found.normal, hit);
    return gap_measure(shape, &POINT_SHAPE, &cast.start).distance <= 0 && enters(-1, vec3(0, 0, 0), hit);
}

static bool hit_surface(const Shape* shape, Vec3 origin, Vec3 travel, float limit, RayHit* hit) {
    SurfaceHit found;
    if (vec3_is_zero(travel) || !surface_ray_cast(shape, origin, travel, limit, &found)) return false;
    hit->triangle = found.triangle;
    hit->material = found.material;
    return enters(found.fraction, found.normal, hit);
}

static bool hit_within_bounds(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    Span span;
    if (!ray_clip(ray, (double)shape->core_radius + shape->radius, &span) || span.enter > limit) return false;
    if (shape->kind == SHAPE_CONE && shape->radius == 0) return hit_cone(shape, ray, span, hit);
    double share = span.leave - span.enter;
    Vec3 origin = vec3d_round(ray_at(ray, span.enter));
    Vec3 travel = vec3d_round(vec3d_scale(ray->travel, share));
    bool found;
    if (shape_is_surface(shape)) {
        float inner_limit = limit < span.leave ? min_f(search_limit((limit - span.enter) / share), 1) : 1;
        found = hit_surface(shape, origin, travel, inner_limit, hit);
    } else if (shape->kind == SHAPE_HULL && shape->radius == 0) {
        found = hit_hull(shape->hull, origin, travel, hit);
    } else {
        found = hit_convex(shape, origin, travel, hit);
    }
    if (found) hit->fraction = span.enter + share * hit->fraction;
    return found;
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
    } else if (shape->kind == SHAPE_PLANE) {
        found = hit_plane(ray, hit);
    } else {
        found = hit_within_bounds(shape, ray, limit, hit);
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
    TreeSweep sweep;
    tree_sweep_aim(&sweep, &start, vec3d_round(ray->travel));
    search_begin(&sweep.stack, &compound->tree);
    bool found = false;
    for (int32_t i; (i = tree_sweep_next(&sweep, search_limit(limit))) != NONE;) {
        const Leaf* leaf = &compound->leaves[i];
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
