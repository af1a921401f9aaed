// The probes of a field (sdf.h) are tried against a *target* that tells how far away a point is: another field, a
// plane, a convex shape or one triangle. Each is followed along its path through the step, so none passes through
// unseen. A vertex counts only where the distance has a local minimum on its own surface, which is where the target's
// normal lies in the vertex's cone of normals. That keeps the touches few, and a flat face from catching on an edge.
#pragma once

#include "collide/sdf_patches.h"
#include "math/pose.h"
#include "shapes/sdf/sdf.h"

// In cells: the shortest step along a path. It is well under the thinnest wall, so no step passes through one.
// Test: physics/sdf "does not tunnel".
#define LEAST_STEP 0.5F

// In steps along one path, and only a bound on the cost. Steps grow beyond LEAST_STEP to keep within it.
#define MAX_STEPS 512

typedef enum TargetKind {
    TARGET_FIELD,
    TARGET_TRIANGLE,
    TARGET_PLANE, // It and those after it are convex.
    TARGET_HULL,
    TARGET_CONVEX
} TargetKind;

// Vectors are in the target's frame.
typedef struct Probing {
    Touches* touches;
    const Shape* field; // Whose vertices are tried.
    const Shape* target;
    TargetKind kind;
    bool target_is_b;
    Pose turn, place; // From the field's axes, and from its grid.
    F4 travel;        // Of the field.
    Vec3 own_travel, target_travel;
    float cell;  // The target's if it has any, and otherwise the field's.
    float reach; // No point farther than this from the target is a touch.
    float speed;
    Wide3 sides; // Of a triangle: the planes through its edges, and then its own.
    F4 offsets;
    int32_t material;
    bool near_edge; // Of a hull.
    // Sums over the vertices that are deeper in a field than its band reaches.
    F4 buried_places, buried_normals;
    float buried_count;
} Probing;

void probing_begin(Probing* probing, Touches* touches, TargetKind kind, bool target_is_b);

// Adds the touches of the field's probes. With a hull, it stops once it has set `near_edge`.
void probing_run(Probing* probing);

// The normal points out of the target, and the distance is that of `point` after `time` of its travel.
void probing_add_touch(const Probing* probing, F4 point, float time, float distance, Vec3 normal, uint32_t feature,
                       int32_t flags);

// Whether a path is long enough that a plane from its start may miss what it meets.
INLINE bool probing_is_swept(const Probing* probing) {
    return probing->speed > probing->cell;
}

// Whether points are near enough for a touch. Later on its path one must be about to hit, or a miss would be deflected.
INLINE Mask probing_reaches(const Probing* probing, F4 time, F4 distance, Wide3 normal) {
    F4 own = -wide3_dot(normal, wide3(probing->own_travel));
    F4 other = wide3_dot(normal, wide3(probing->target_travel));
    F4 closing = own + other;
    F4 cell = f4(probing->cell);
    // Either body may be stopped.
    F4 most = f4_min(f4_max(own, f4(0)) + f4_max(other, f4(0)), cell);
    return i4_select(time > f4(0),
                     (closing > f4(0)) & (distance < f4_min(closing * (1 - time), cell)) &
                         (distance + closing * time > f4(0)),
                     distance < probing->touches->approach->input.margin + most);
}
