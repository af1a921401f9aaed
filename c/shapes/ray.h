// What the tests of a ray against each kind of shape share.
#pragma once

#include "shapes/shape.h"

// A range of fractions.
typedef struct Span {
    double enter, leave;
} Span;

// Where a line is within `radius` of the origin, if anywhere. Measuring from its nearest point, and not by the
// quadratic formula, loses nothing when it starts far away.
INLINE bool ray_ball_span(Vec3d origin, Vec3d travel, double radius, Span* span) {
    double speed_squared = vec3d_length_squared(travel);
    if (speed_squared < DBL_MIN) {
        *span = (Span){-DBL_MAX, DBL_MAX};
        return vec3d_length_squared(origin) <= radius * radius;
    }
    double middle = -vec3d_dot(origin, travel) / speed_squared;
    double half_chord_squared = radius * radius - vec3d_length_squared(vec3d_add_scaled(origin, travel, middle));
    if (half_chord_squared < 0) return false;
    double half = sqrt(half_chord_squared / speed_squared);
    *span = (Span){middle - half, middle + half};
    return true;
}

// Records a hit where the ray enters a solid. If the ray starts inside, the hit is at fraction 0 and has no normal.
INLINE bool enters(double fraction, Vec3 normal, RayHit* hit) {
    hit->fraction = fraction > 0 ? fraction : 0;
    hit->normal = fraction >= 0 ? normal : vec3(0, 0, 0);
    return true;
}

INLINE bool hit_ball(Vec3d origin, Vec3d travel, double radius, RayHit* hit) {
    Span span;
    if (!ray_ball_span(origin, travel, radius, &span) || span.leave < 0) return false;
    Vec3d point = vec3d_add_scaled(origin, travel, max_d(span.enter, 0));
    return enters(span.enter, vec3d_round(vec3d_normalize(point)), hit);
}

// The part of a ray's travel that lies in a ball about the origin, which is padded for rounding.
INLINE bool ray_clip(const Ray* ray, double radius, Span* span) {
    if (!ray_ball_span(ray->origin, ray->travel, 1.01 * radius, span)) return false;
    *span = (Span){max_d(span->enter, 0), min_d(span->leave, 1)};
    return span->enter <= span->leave;
}

INLINE Vec3d ray_at(const Ray* ray, double fraction) {
    return vec3d_add_scaled(ray->origin, ray->travel, fraction);
}

// A ray as it is seen from a frame at `origin`.
INLINE Ray ray_view(const Ray* ray, const Mat3* rotation, Vec3d origin) {
    return (Ray){mat3_transpose_mul_wide(rotation, vec3d_sub(ray->origin, origin)),
                 mat3_transpose_mul_wide(rotation, ray->travel)};
}

// The float that a tree is searched with: never less than the fraction.
INLINE float search_limit(double fraction) {
    return (float)fraction * (1 + FLT_EPSILON) + FLT_MIN;
}

// The part of a ray that is near a shape, which floats can hold.
typedef struct NearRay {
    Span span;
    Vec3 origin, travel;
} NearRay;

// Clips a ray to the ball around a shape. False if no part of it is in that ball within `limit`.
INLINE bool ray_approach(const Shape* shape, const Ray* ray, double limit, NearRay* near) {
    if (!ray_clip(ray, (double)shape->core_radius + shape->radius, &near->span) || near->span.enter > limit)
        return false;
    near->origin = vec3d_round(ray_at(ray, near->span.enter));
    near->travel = vec3d_round(vec3d_scale(ray->travel, near->span.leave - near->span.enter));
    return true;
}

// As `enters`, for a fraction of a NearRay.
INLINE bool enters_near(const NearRay* near, double fraction, Vec3 normal, RayHit* hit) {
    enters(fraction, normal, hit);
    hit->fraction = near->span.enter + (near->span.leave - near->span.enter) * hit->fraction;
    return true;
}
