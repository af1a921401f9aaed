// Where a convex shape meets a mesh or height field: one patch for each direction in which it is held.
#pragma once

#include "collide/toi.h"
#include "geometry/box.h"

// A shape that is held in more directions than this has the rest joined to the nearest.
#define MAX_PATCHES 16

// Where on a shape a contact is.
typedef enum Footprint {
    ON_EDGE,        // Or on a vertex, or a curve.
    ON_FACE_AT_RIM, // At a sharp edge of a triangle, beyond which the face does not go on.
    ON_FACE,
} Footprint;

typedef struct SurfacePatch {
    ToiManifold toi;
    int32_t material; // Of its triangles.
    Footprint footprint;
} SurfacePatch;

// A box in the frame of A around all that B may touch in the step.
Box approach_box(const Approach* approach);

// A is the surface. Returns how many patches there are.
int32_t surface_find_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]);

// Something lies flush with a surface if it is at most this many slops above it.
#define FLUSH_SLOPS 0.3F

// A contact that leans less than 60 degrees from a face may be a slope. A steeper one may be the hidden side of a tile.
#define SLOPE_COSINE 0.5F

// Something in the plane of a face is hidden by it while the body is apart from that thing, or no deeper in it than in
// the face. Sideways, a curved shape's overlap is not exact enough to say so closely.
INLINE bool may_be_hidden(float separation, float face_separation, float cosine, float slop) {
    return separation >= min_f(face_separation, 0) - (cosine > SLOPE_COSINE ? 0.1F : 1) * slop;
}

// How far under the plane of a face something may lie and still be hidden. A sweep goes on straight through the face.
INLINE float hidden_depth(float face_separation, Vec3 face_normal, Vec3 travel, float slop) {
    return max_f(-face_separation, 0) + max_f(-vec3_dot(face_normal, travel), 0) + slop;
}

// Whether B surely comes within the margin of no triangle.
bool surface_is_clear(const Approach* approach);
