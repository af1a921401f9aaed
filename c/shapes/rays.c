// Rays against the kinds that have a closed form, and no path of their own in query/rays.c.
#define CN_OPTIMIZE_FOR_SPEED

#include "geometry/support.h"
#include "shapes/methods.h"
#include "shapes/ray.h"
#include "shapes/surface.h"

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

bool plane_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    (void)shape;
    (void)limit;
    Span span = {-1, 1};
    Vec3 normal = {0};
    clip_slab(ray->origin.y, ray->travel.y, -DBL_MAX, 0, vec3(0, 1, 0), &span, &normal);
    return max_d(span.enter, 0) <= span.leave && enters(span.enter, normal, hit);
}

// Between the caps, where the radius is r + k y, the side is x² + z² - radius² = a s² + 2 b s + c = 0. From outside,
// c > 0, and the first root is c / (sqrt(b² - a c) - b) whatever the sign of a.
bool cone_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    Span bounds;
    if (!ray_clip(ray, shape->core_radius, &bounds) || bounds.enter > limit) return false;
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
bool polyhedron_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    NearRay near;
    if (!ray_approach(shape, ray, limit, &near)) return false;
    const Hull* hull = shape->hull;
    Wide3 o = wide3(near.origin);
    Wide3 d = wide3(near.travel);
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
    return last.value <= f4_least(leave) && enters_near(&near, last.value, hull_normal(hull, last.index), hit);
}

bool surface_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    NearRay near;
    if (!ray_approach(shape, ray, limit, &near) || vec3_is_zero(near.travel)) return false;
    Span span = near.span;
    float near_limit =
        limit < span.leave ? min_f(search_limit((limit - span.enter) / (span.leave - span.enter)), 1) : 1;
    SurfaceHit found;
    if (!surface_ray_cast(shape, near.origin, near.travel, near_limit, &found)) return false;
    hit->triangle = found.triangle;
    hit->material = found.material;
    return enters_near(&near, found.fraction, found.normal, hit);
}
