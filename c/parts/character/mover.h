// A character's capsule among the things that it may touch. A place is the middle of the capsule, from `origin`.
#pragma once

#include "include/cairn/character.h"
#include "math/vector_double.h"
#include "world/world.h"

// Lengths are in radii.
#define STRIDE_RADII (1.0F / 3) // It moves no farther between two looks around, so its core never enters anything.
#define EXACT_RADII 1e-4F       // A smaller gap or overlap is none, so a character that stands still keeps its bits.
#define NEAR_RADII 0.01F        // A smaller gap or difference in height is not worth telling from none.

// Bounds the work of one step, and so how far a character can go in one.
#define MOST_STRIDES 1024

// A normal that points up or down by less is that of a wall.
#define WALL_SINE 0.01F

// Metres a second: anything that takes it off the ground more slowly is rounding.
#define LIFT_OFF_SPEED 0.1F

typedef struct Mover {
    const World* world;
    int32_t slot;
    Position origin;
    float radius;
    float half;         // Of the segment that is the capsule's core.
    float floor_cosine; // The least y of a normal that it can stand on.
    float floor_sine;
    float step_height;

    // Within a step, after the solver.
    Vec3 solved;  // Where the solver left it.
    float early;  // Moving bodies count as this share of their strides short of where they are.
    bool strides; // There are any.

    // It passes through all moving bodies but the one that it is `riding`, which may be NONE.
    bool squeezed;
    int32_t riding;
} Mover;

// Where the capsule meets a convex collider or a triangle.
typedef struct Touch {
    float gap;    // Negative in overlap. After a sweep, how far it went.
    Vec3 normal;  // Toward the capsule.
    Vec3 point;   // From the origin.
    int32_t slot; // NONE if it met nothing.
    int32_t leaf, triangle, material;
} Touch;

// A mover at the body's present position. The trees must have been refitted.
Mover mover_make(const World* world, int32_t slot, const cn_Character* character);

// The deepest overlap at a place. With `headless`, whatever would push it down is left out.
Touch mover_deepest(const Mover* mover, Vec3 at, bool headless);

// The first thing in the way of going straight up by `rise`, or down if that is negative.
Touch mover_sweep(const Mover* mover, Vec3 at, float rise);

// Whether the capsule would meet the body, if it were near.
bool mover_meets(const Mover* mover, int32_t slot);

// How far a body's material that is now at a place has come in this step.
Vec3 mover_shift_at(const Mover* mover, int32_t slot, Vec3 at);

// The velocity of a body's material at a place.
Vec3 mover_velocity_at(const Mover* mover, int32_t slot, Vec3 at);

INLINE bool mover_can_stand_on(const Mover* mover, Vec3 normal) {
    return normal.y >= mover->floor_cosine;
}

INLINE float mover_longest_travel(const Mover* mover) {
    return MOST_STRIDES * STRIDE_RADII * mover->radius;
}

INLINE Vec3 flattened(Vec3 v) {
    return vec3(v.x, 0, v.z);
}

// The level unit vector under `v`, or zero.
INLINE Vec3 heading(Vec3 v) {
    return vec3_normalize_or(flattened(v), vec3(0, 0, 0));
}

INLINE Vec3 raised(Vec3 v, float height) {
    return vec3(v.x, v.y + height, v.z);
}

INLINE Vec3 shortened(Vec3 v, float limit) {
    return vec3d_round_within(vec3_widen(v), limit);
}

// What follows the ground of this normal, and is `level` from above.
INLINE Vec3 along_ground(Vec3 level, Vec3 normal) {
    return raised(level, -vec3_dot(level, normal) / max_f(normal.y, WALL_SINE));
}
