// The time of impact of two convex shapes in the coming step, and their manifold at that time. Everything is in the
// frame that A has at the start of the step.
//
// A speculative contact is a plane, and a plane that is found from afar would stop a body that was going to pass by. So
// shapes that close fast are first moved up to each other by conservative advancement, and get the points that they
// have there.
#pragma once

#include "collide/collide.h"

// A body's rotation in the coming step, as a rotation vector about a pivot.
typedef struct Turning {
    Vec3 turn, pivot;
    float radius; // No point that matters is farther from the pivot.
    float pace;   // No part of the shape's surface moves farther by turning, at its greatest rate, in a whole step.
} Turning;

// Two shapes, and how they move in the coming step.
typedef struct Approach {
    CollideInput input; // Its margin includes what turning may close, and its slop may be raised under load.
    float slop;
    float resting_margin;
    float size; // The smaller inner radius.
    Vec3 travel_a, travel_b;
    bool overlapped; // They had a contact that overlapped.
    bool swings;     // Rotation could make a hit of a miss. If not, only a distance field's pair has turns set.
    bool turning;    // Whether to sweep the rotations too. Only then do they have a radius and a pace.
    Turning turning_a, turning_b;
} Approach;

typedef struct ToiManifold {
    // The points are placed at the time of impact. Their separations are what the solver must close to get there.
    Manifold manifold;
    Vec3 ahead;   // How far B travels to get there, as A sees it.
    float closed; // How much of the separation has gone by then.
    bool swept;   // They close fast, so the points are good for this step alone.
    // A separating axis and its gap at the start of the step, for use when there are no points.
    Vec3 gap_axis;
    float gap;
} ToiManifold;

// How much of a gap along an axis two travels can close, should either body be stopped.
INLINE float closing_travel(Vec3 axis, Vec3 travel_a, Vec3 travel_b) {
    return max_f(vec3_dot(axis, travel_a), 0) + max_f(-vec3_dot(axis, travel_b), 0);
}

// Finds the manifold for the coming step. True if it has points.
bool toi_find(const Approach* approach, CollideCache* cache, ToiManifold* toi);

// Takes a manifold that was found with B moved on by `ahead`, and converts its separations to the start of the step.
void toi_look_back(ToiManifold* toi, Vec3 ahead);

// A point's place on the surface of A.
INLINE Vec3 toi_point_on_a(const ToiManifold* toi, const ManifoldPoint* point) {
    return vec3_add_scaled(point->position, toi->manifold.normal, -0.5F * (point->separation - toi->closed));
}

// In slops. A sweep counts this gap as a hit, since conservative advancement never quite closes one. With much more, a
// body that lands at a slant would get the plane of a seam that it has not reached, and be deflected.
// Test: physics/seams "without friction keeps its velocity along the floor".
#define IMPACT_SLOPS 0.5F

// In slops. A curved shape that passes fast must come this near to count as a hit. A plane that was found from farther
// away would deflect a shape that just misses.
// Test: physics/passing "by a millimetre flies straight".
#define GRAZING_SLOPS 0.04F

// The cosine of about 0.08 degrees. Normals this near count as equal, or rounding would make a contact on a triangle's
// face pass for a contact on its edge, and a ball would hop as it rolls over a mesh.
// Test: physics/seams "keeps its velocity within 1%".
#define SAME_NORMAL_COSINE 0.999999F
