#include "query/grain_tests.h"

// In spacings: a ball of this radius has the volume of a grain's cube. Rays would slip between smaller ones.
// Test: physics/particle-forces "no ray slips".
#define GRAIN_RADIUS 0.62F

// The places along a ray at which a heap's fullness is taken.
#define HEAP_SAMPLES 64

// In spacings: the least smoothing of a heap's surface, across a ray and along it. With less, a wheel would feel each
// grain. With more along it, a layer that is one grain deep would not count.
// Test: physics/particle-forces "a car".
#define HEAP_BREADTH 3.0F
#define HEAP_DEPTH 2.0F

// The integral of (1 - r²)³ over the unit ball.
#define KERNEL_VOLUME (64 * (float)PI / 315)

// The grain is a sphere at the origin of `path`.
static bool cast_at_grain(const Shape* grain, const Probe* probe, const Ray* path, cn_Hit* hit) {
    if (probe->shape == NULL) {
        RayHit found;
        if (!ray_cast(grain, EVERY_LEAF, path, 1, &found)) return false;
        *hit = (cn_Hit){.point = ray_at(path, found.fraction), .fraction = found.fraction, .normal = found.normal};
        if (vec3_is_zero(found.normal)) hit->normal = vec3d_round(vec3d_normalize(vec3d_scale(path->travel, -1)));
        return true;
    }
    Span span;
    if (!ray_clip(path, grain->radius + probe->shape->core_radius + probe->shape->radius, &span)) return false;
    ShapeCast cast = {.target = grain,
                      .filter = EVERY_LEAF,
                      .moving = probe->shape,
                      .start = {probe->rotation, vec3d_round(ray_at(path, span.enter))},
                      .travel = vec3d_round(vec3d_scale(path->travel, span.leave - span.enter)),
                      .limit = 1};
    ShapeHit found;
    if (!shape_cast(&cast, &found)) return false;
    *hit = (cn_Hit){.point = vec3_widen(found.point),
                    .fraction = span.enter + (span.leave - span.enter) * found.fraction,
                    .normal = found.normal};
    return true;
}

// Of two hits at one distance, that on the older grain is kept.
bool grains_cast(const World* world, const Particles* grains, const Probe* probe, double limit, cn_Hit* hit) {
    float radius = GRAIN_RADIUS * grains->spacing;
    Shape grain = {.kind = SHAPE_SPHERE, .radius = radius, .inner_radius = radius};
    Position center = world->bodies.placements.data[grains->slot].center;
    Vec3d origin = vec3d_sub(probe->path.origin, center);
    Vec3d travel = probe->path.travel;
    double inverse = 1 / (vec3d_length_squared(travel) + DBL_MIN);
    double reach = 2 * radius + (probe->shape == NULL ? 0 : probe->shape->core_radius + probe->shape->radius);
    bool found = false;
    for (int32_t i = 0; i < (int32_t)grains->data->count; i++) {
        Vec3 place = particle_at(grains, i)->position;
        Ray path = {vec3d_sub(origin, vec3_widen(place)), travel};
        Vec3d nearest = ray_at(&path, clamp_d(-vec3d_dot(path.origin, travel) * inverse, 0, limit));
        cn_Hit own;
        if (vec3d_length_squared(nearest) > reach * reach || !cast_at_grain(&grain, probe, &path, &own) ||
            own.fraction > limit || (found && own.fraction == limit))
            continue;
        const Body* body = &world->bodies.records.data[grains->slot];
        *hit = (cn_Hit){vec3d_add(position_add(center, place), own.point),
                        own.fraction,
                        own.normal,
                        body->id,
                        CN_NO_INDEX,
                        i,
                        body->options.material.id};
        limit = own.fraction;
        found = true;
    }
    return found;
}

// The kernel is (1 - r²)³ in an ellipsoid of the two radii, about a place on the ray.
typedef struct Sounding {
    Vec3 origin, direction;
    float breadth, depth;
} Sounding;

// Gives 1 - r² for the nearest place on the ray's line, and sets how far along that is and the way from it.
INLINE float sound(const Sounding* sounding, Vec3 position, float* along, Vec3* aside) {
    Vec3 offset = vec3_sub(position, sounding->origin);
    *along = vec3_dot(offset, sounding->direction);
    *aside = vec3_add_scaled(offset, sounding->direction, -*along);
    return 1 - vec3_length_squared(*aside) / (sounding->breadth * sounding->breadth);
}

// The way in which fullness falls, at a distance along the ray.
static Vec3 heap_normal(const Particles* grains, const Sounding* sounding, float distance) {
    float ratio = sounding->depth / sounding->breadth;
    Vec3 sum = {0};
    for (int32_t i = 0; i < (int32_t)grains->data->count; i++) {
        float along;
        Vec3 aside;
        float left = sound(sounding, particle_at(grains, i)->position, &along, &aside);
        float beyond = (along - distance) / sounding->depth;
        left -= beyond * beyond;
        if (!(left > 0)) continue;
        Vec3 slope = vec3_add_scaled(vec3_scale(aside, ratio / sounding->breadth), sounding->direction, beyond);
        sum = vec3_add_scaled(sum, slope, -left * left);
    }
    return vec3_normalize_or(sum, vec3_neg(sounding->direction));
}

// The surface is where grains fill half of the kernel.
bool heap_cast(const World* world, const Particles* grains, const Ray* ray, float breadth, cn_Hit* hit) {
    float spacing = grains->spacing;
    float pitch = (float)vec3d_length(ray->travel) / (HEAP_SAMPLES - 1);
    if (!(pitch > 0)) return false;
    Sounding sounding = {position_sub(ray->origin, world->bodies.placements.data[grains->slot].center),
                         vec3d_round(vec3d_normalize(ray->travel)), max_f(breadth, HEAP_BREADTH * spacing),
                         HEAP_DEPTH * max_f(spacing, pitch)};
    float sums[HEAP_SAMPLES] = {0};
    for (int32_t i = 0; i < (int32_t)grains->data->count; i++) {
        float along;
        Vec3 aside;
        float across = sound(&sounding, particle_at(grains, i)->position, &along, &aside);
        if (!(across > 0)) continue;
        int32_t end = (int32_t)clamp_f((along + sounding.depth) / pitch + 1, 0, HEAP_SAMPLES);
        for (int32_t k = (int32_t)clamp_f((along - sounding.depth) / pitch, 0, HEAP_SAMPLES); k < end; k++) {
            float beyond = (along - (float)k * pitch) / sounding.depth;
            float left = max_f(across - beyond * beyond, 0);
            sums[k] += left * left * left;
        }
    }
    float wide = sounding.breadth / spacing;
    float half = 0.5F * KERNEL_VOLUME * wide * wide * (sounding.depth / spacing);
    int32_t k = 0;
    while (k < HEAP_SAMPLES && sums[k] < half) k++;
    if (k == 0 || k == HEAP_SAMPLES) return false;
    float samples = (float)k - (sums[k] - half) / (sums[k] - sums[k - 1]);
    hit->fraction = samples / (HEAP_SAMPLES - 1);
    hit->normal = heap_normal(grains, &sounding, samples * pitch);
    return true;
}
