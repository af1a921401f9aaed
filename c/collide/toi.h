// Where two convex shapes meet in the coming step. Everything is in the frame that A has now.
//
// A contact is a plane, and one made from afar would stop a body that was going to pass by. So shapes that close fast
// are moved up to each other (conservative advancement), and get the points that they have there.
#pragma once

#include "collide/collide.h"

// A body's turn in the coming step.
typedef struct Turning {
    Vec3 turn, pivot;
    float radius; // No point that matters is farther from the pivot.
    float pace;   // No part of the shape's surface moves farther by turning, at its greatest rate, in a whole step.
} Turning;

typedef struct Approach {
    CollideInput input; // Its margin includes what turning may close, and its slop may be raised under load.
    float slop;
    float resting_margin;
    float size; // The smaller inner radius.
    Vec3 travel_a, travel_b;
    bool overlapped; // They had a contact that overlapped.
    bool turning;    // Whether to follow the turns too. If not, the next two are not set.
    Turning turning_a, turning_b;
} Approach;

typedef struct ToiManifold {
    // The points are where the shapes meet. Their separations are those that the solver must close to get there.
    Manifold manifold;
    Vec3 ahead;   // How far B travels to get there, as A sees it.
    float closed; // How much of the separation has gone by then.
    bool swept;   // They close fast, so the points are good for this step alone.
    // With no points, a gap that there is now.
    Vec3 gap_axis;
    float gap;
} ToiManifold;

// How much of a gap along an axis two travels can close, should either body be stopped.
INLINE float closing_travel(Vec3 axis, Vec3 travel_a, Vec3 travel_b) {
    return max_f(vec3_dot(axis, travel_a), 0) + max_f(-vec3_dot(axis, travel_b), 0);
}

// True if there are points.
bool toi_find(const Approach* approach, CollideCache* cache, ToiManifold* toi);

// Completes a meeting whose manifold was found with B moved on by `ahead`.
void toi_look_back(ToiManifold* toi, Vec3 ahead);

// A point's place on the surface of A.
INLINE Vec3 toi_point_on_a(const ToiManifold* toi, const ManifoldPoint* point) {
    return vec3_add_scaled(point->position, toi->manifold.normal, -0.5F * (point->separation - toi->closed));
}

// A sweep counts a gap of this many slops as a hit.
#define IMPACT_SLOPS 0.5F

// A curved shape that passes fast must come this near. From farther, its plane would turn aside one that just misses.
#define GRAZING_SLOPS 0.04F

// Normals at a greater cosine than this are the same but for rounding.
#define SAME_NORMAL_COSINE 0.999999F
