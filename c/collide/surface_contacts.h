// Where a convex shape meets a mesh or height field: one patch for each direction in which it is held.
#pragma once

#include "collide/meeting.h"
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
    Meeting meeting;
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

// What lies in a plane is no nearer than the plane is. Sideways, a curved shape's overlap is not exact enough to say
// so.
INLINE bool may_be_hidden(float separation, float plane_separation, float cosine, float slop) {
    return separation >= plane_separation - (cosine > SLOPE_COSINE ? 0.1F : 1) * slop;
}
