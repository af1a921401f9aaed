// The mover answers overlap and sweep queries for a character's capsule. A place is a position of the middle of the
// capsule, relative to the mover's `origin`. Places and all other vectors are in the character's own axes.
#pragma once

#include "parts/character/axes.h"
#include "world/world.h"

// In radii. A step's path is cut into increments of at most this length, with an overlap query after each. So the
// segment at the capsule's core never enters anything, and the capsule cannot tunnel.
// Test: physics/character-course "passes through no thin wall or floor".
#define INCREMENT_RADII (1.0F / 3)

// In radii. A smaller gap or overlap counts as zero, or rounding would keep moving a character that stands still.
// Test: physics/character-course "walks up, stands on and runs down a slope".
#define EXACT_RADII 1e-4F

// In radii. This is the tolerance of ground and step heights. Without it, rounding would decide whether a character
// gets onto a stair of exactly its step height.
// Test: physics/character-course "takes stairs".
#define NEAR_RADII 0.01F

// In increments. This bounds the work of one step at an extreme speed, and so how far a character can go in a step.
// Test: api/character "values at the limits".
#define MOST_INCREMENTS 1024

// The y of a unit normal. A normal that points up or down by less is that of a wall. Without this tolerance, rounding
// would make a wall a steep slope, and a character that jumps along it would not be in the air.
// Test: physics/character-footing "that jumps along a wall is in the air".
#define WALL_SINE 0.01F

// In metres a second. A character leaves the ground only if it moves away faster than this, or rounding would lift it
// off a slope that it follows.
// Test: physics/character-course "walks up, stands on and runs down a slope".
#define LIFT_OFF_SPEED 0.1F

typedef struct Mover {
    const World* world;
    int32_t slot;
    Position origin;
    CharacterAxes axes;
    float radius;
    float half;         // Half the length of the segment that is the capsule's core.
    float floor_cosine; // The least y of a normal that it can stand on.
    float floor_sine;
    float step_height;

    // These are set only in the pass after the solver.
    Vec3 solved;      // The place where the solver left the character.
    float time_left;  // Moving bodies are taken back by this share of their displacements in the step.
    bool after_solve; // The bodies' displacements and contacts for this step are valid.

    // A pinched character passes through all bodies that are not static, except `riding`, its ground, which may be
    // NONE.
    bool pinched;
    int32_t riding;

    int32_t only; // Unless it is NONE, the one body that the mover sees.
} Mover;

// Where the capsule meets a convex collider or a triangle.
typedef struct MoverTouch {
    float gap;    // Negative in overlap. After a sweep, the distance that the capsule went.
    Vec3 normal;  // Toward the capsule.
    Vec3 point;   // From the origin.
    int32_t slot; // NONE if it met nothing.
    int32_t leaf, triangle, material;
} MoverTouch;

// A mover at the body's present position. The trees must have been refitted.
Mover mover_make(const World* world, int32_t slot, const cn_Character* character);

// Finds the deepest overlap at a place. `skip_ceilings` leaves out whatever would push the capsule down.
MoverTouch mover_deepest(const Mover* mover, Vec3 at, bool skip_ceilings);

// Finds the first hit as the capsule goes straight up by `rise`, or down if that is negative.
MoverTouch mover_sweep(const Mover* mover, Vec3 at, float rise);

// Whether the capsule can collide with the body, wherever the two are.
bool mover_collides_with(const Mover* mover, int32_t slot);

// The displacement in this step of the point of a body that is at a place.
Vec3 mover_shift_at(const Mover* mover, int32_t slot, Vec3 at);

// The velocity of the point of a body that is at a place.
Vec3 mover_velocity_at(const Mover* mover, int32_t slot, Vec3 at);

// The velocity that the solver left the character.
Vec3 mover_solved_velocity(const Mover* mover);

INLINE Position mover_position(const Mover* mover, Vec3 at) {
    return position_add(mover->origin, axes_to_world(&mover->axes, at));
}

INLINE bool mover_can_stand_on(const Mover* mover, Vec3 normal) {
    return normal.y >= mover->floor_cosine;
}

INLINE float mover_longest_travel(const Mover* mover) {
    return MOST_INCREMENTS * INCREMENT_RADII * mover->radius;
}

INLINE Vec3 flattened(Vec3 v) {
    return vec3(v.x, 0, v.z);
}

// The unit vector along the horizontal part of `v`, or zero if there is no such part.
INLINE Vec3 heading(Vec3 v) {
    return vec3_normalize_or(flattened(v), vec3(0, 0, 0));
}

INLINE Vec3 raised(Vec3 v, float height) {
    return vec3(v.x, v.y + height, v.z);
}

INLINE Vec3 shortened(Vec3 v, float limit) {
    return vec3d_round_within(vec3_widen(v), limit);
}

// Raises or lowers the horizontal vector `level` into the plane of the ground that has this normal.
INLINE Vec3 along_ground(Vec3 level, Vec3 normal) {
    return raised(level, -vec3_dot(level, normal) / max_f(normal.y, WALL_SINE));
}
