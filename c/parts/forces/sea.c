#include "parts/forces/sea.h"

#include "math/trig.h"

// Each wave's length and its share of the height at full choppiness, and its angle to the main one in radians. No two
// lengths have a simple ratio, so the pattern does not repeat. They set only how the water looks and rocks.
static const struct {
    float length, share, angle;
} WAVES[WAVE_COUNT] = {{1, 0.5F, 0}, {0.62F, 0.25F, 0.6F}, {0.41F, 0.16F, -0.9F}, {0.23F, 0.09F, 1.7F}};

// A ratio of gravities. A ball of water is about a planet if gravity in its middle is less than this share of that at
// its surface. Without the test, a pond would be a dome.
// Test: physics/waves "a pond on a planet".
#define PLANET_SHARE 0.5

// A guard against rounding, in radians. Below it the quotients of `fit_over` lose their digits.
#define LEAST_ANGLE 1e-3

// A guard against rounding, as a share of the region's height: a point at this is surely under its top.
#define TOP_SHARE 0.999

Vec3d level_direction(Vec3d direction, Vec3d up) {
    Vec3d level = vec3d_add_scaled(direction, up, -vec3d_dot(direction, up));
    if (vec3d_length(level) > LEAST_ANGLE) return vec3d_normalize(level);
    Vec3 sides[2];
    vec3_tangents(vec3d_round(up), &sides[0], &sides[1]);
    return vec3_widen(sides[0]);
}

LevelBox level_box(const Shape* shape, const Mat3* rotation, Vec3d up, Vec3d along) {
    Mat3 level = {vec3d_round(along), vec3d_round(up), vec3d_round(vec3d_cross(along, up))};
    Mat3 turned = mat3_transpose_after(&level, rotation);
    LevelBox box;
    shape_extent(shape, &turned, &box.low, &box.high);
    return box;
}

// A wave with k = 2π / length has the rate ω = √(g k).
static void add_waves(Sea* sea, const cn_ForceDef* def, double gravity, double time) {
    Vec3d side = vec3d_cross(sea->forward, sea->round ? level_direction(sea->up, sea->forward) : sea->up);
    sea->wave_count = def->choppiness > 0 ? WAVE_COUNT : 1;
    for (int32_t i = 0; i < sea->wave_count; i++) {
        double k = 2 * PI / ((double)WAVES[i].length * def->wave_length);
        SinCos turn = trig_sin_cos(WAVES[i].angle);
        double share = def->choppiness * (double)WAVES[i].share + (i == 0 ? 1 - def->choppiness : 0);
        double rate = sqrt(gravity * k);
        sea->waves[i] = (Wave){vec3d_add_scaled(vec3d_scale(sea->forward, k * turn.cos), side, k * turn.sin),
                               0.5 * share * def->wave_height, rate, rate * time};
    }
}

Sea sea_of(const World* world, const ForceField* field, GravityFields gravity, double ahead) {
    const cn_ForceDef* def = field->def;
    Sea sea = {.gravity = gravity, .up = field->up, .level = field->level};
    double strength = vec3_length(world->settings.gravity);
    if (gravity.first != NULL) {
        Vec3d middle = gravity_at(world, gravity, field->position);
        if (vec3d_length(middle) > 0) sea.up = vec3d_normalize(vec3d_scale(middle, -1));
        sea.level = field_level(field, sea.up);
        strength = vec3d_length(gravity_at(world, gravity, vec3d_add_scaled(field->position, sea.up, sea.level)));
        sea.round = vec3_is_zero(def->half_extents) && vec3d_length(middle) < PLANET_SHARE * strength;
    }
    if (def->wave_height == 0) return sea;
    sea.forward = sea.round ? field->direction : level_direction(field->direction, sea.up);
    add_waves(&sea, def, strength, def->wave_time + ahead);
    return sea;
}

Vec3d sea_up_at(const Sea* sea, Vec3d offset) {
    return sea->round && vec3d_length_squared(offset) > 0 ? vec3d_normalize(offset) : sea->up;
}

bool sea_holds(const Sea* sea, const ForceField* field, Vec3d offset, Vec3d up) {
    return field_contains(field,
                          vec3d_add_scaled(offset, up, -max_d(vec3d_dot(offset, up) - TOP_SHARE * sea->level, 0)), 0);
}

// The line that best fits a sine over the angles from -x to x has sin x / x of its height, and 3 (sin x - x cos x) / x³
// of its slope.
typedef struct LineFit {
    double height, slope;
} LineFit;

static LineFit fit_over(double x) {
    if (fabs(x) < LEAST_ANGLE) return (LineFit){1, 1};
    SinCos at = trig_sin_cos(x);
    return (LineFit){at.sin / x, 3 * (at.sin - x * at.cos) / (x * x * x)};
}

// The motion of a wave dies away with depth as exp(-x), which this approaches: (1 + x / 64)⁻⁶⁴.
static double decay(double x) {
    double share = 1 / (1 + x / 64);
    for (int32_t i = 0; i < 6; i++) share *= share;
    return share;
}

// The level rectangle that holds a shape, with its sides along the shape's own axes as nearly as they can be.
typedef struct Footprint {
    Vec3d axes[2];
    double halves[2];
} Footprint;

static Footprint footprint_of(const Shape* shape, const Mat3* rotation, Vec3d up) {
    Vec3d own = vec3_widen(rotation->x);
    Vec3d other = vec3_widen(rotation->z);
    Vec3d along = level_direction(fabs(vec3d_dot(own, up)) <= fabs(vec3d_dot(other, up)) ? own : other, up);
    Footprint footprint = {.axes = {along, vec3d_cross(along, up)}};
    if (shape == NULL) return footprint;
    LevelBox box = level_box(shape, rotation, up, along);
    footprint.halves[0] = 0.5 * (box.high.x - box.low.x);
    footprint.halves[1] = 0.5 * (box.high.z - box.low.z);
    return footprint;
}

// Under a surface η = a sin θ, the water moves at a ω (sin θ, -cos θ), along the wave and upward.
SeaPatch sea_patch(const Sea* sea, Vec3d offset, const Shape* shape, const Mat3* rotation) {
    Vec3d up = sea_up_at(sea, offset);
    SeaPatch patch = {.up = up, .normal = up, .depth = sea->level - vec3d_dot(offset, up)};
    if (sea->wave_count == 0) return patch;
    Footprint footprint = footprint_of(shape, rotation, up);
    Vec3d above = vec3d_add_scaled(offset, up, patch.depth);
    for (const Wave* wave = sea->waves; wave < sea->waves + sea->wave_count; wave++) {
        SinCos at = trig_sin_cos(vec3d_dot(wave->vector, above) - wave->phase);
        double parts[2];
        LineFit fits[2];
        for (int32_t i = 0; i < 2; i++) {
            parts[i] = vec3d_dot(wave->vector, footprint.axes[i]);
            fits[i] = fit_over(parts[i] * footprint.halves[i]);
        }
        double height = wave->amplitude * fits[0].height * fits[1].height;
        patch.elevation += height * at.sin;
        double k = vec3d_length(wave->vector);
        Vec3d along = {0};
        for (int32_t i = 0; i < 2; i++) {
            double slope = wave->amplitude * parts[i] * at.cos * fits[i].slope * fits[1 - i].height;
            patch.normal = vec3d_add_scaled(patch.normal, footprint.axes[i], -slope);
            along = vec3d_add_scaled(along, footprint.axes[i], parts[i] / k);
        }
        double speed = height * wave->rate * decay(k * max_d(patch.depth, 0));
        patch.velocity =
            vec3d_add_scaled(patch.velocity, vec3d_add_scaled(vec3d_scale(along, at.sin), up, -at.cos), speed);
        patch.acceleration = vec3d_add_scaled(
            patch.acceleration, vec3d_add_scaled(vec3d_scale(along, at.cos), up, at.sin), -speed * wave->rate);
    }
    patch.depth += patch.elevation;
    patch.normal = vec3d_normalize(patch.normal);
    return patch;
}
