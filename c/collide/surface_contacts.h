// Contacts of a convex shape with a mesh or height field: one patch for each direction in which the shape is held.
#pragma once

#include "collide/toi.h"
#include "geometry/box.h"

// In patches. A shape that is held in more directions than this has the rest joined to the nearest, and is not held in
// those.
// Test: c/surface_contact_test "a_ball_in_a_snug_tube".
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

// A is the surface, unless B is a distance field: see sdf_contacts.h. Returns how many patches there are.
int32_t surface_find_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]);

// In slops. An edge or a contact that is at most this far above a face's plane is flush with the face. With no
// allowance, a sliding body would catch on seams that rounding has lifted. With too much, it would ignore real steps.
// Test: physics/seams "keeps its velocity within 1%" and "a 2 cm step stops".
#define FLUSH_SLOPS 0.3F

// The cosine of 60 degrees. A contact that leans less from a face may be a real slope. A steeper contact may be with
// the hidden side of a tile or triangle, which would stop a body that slides over the seam.
// Test: physics/seams "keeps its velocity within 1%" and "turns a %s up it".
#define SLOPE_COSINE 0.5F

// Whether a face may hide a contact that lies in its plane. It may while the contact is apart, or no deeper than the
// face's own. A steep contact gets a wider allowance, since a curved shape's sideways overlap is less exact.
INLINE bool may_be_hidden(float separation, float face_separation, float cosine, float slop) {
    return separation >= min_f(face_separation, 0) - (cosine > SLOPE_COSINE ? 0.1F : 1) * slop;
}

// How far under the plane of a face a contact may lie and still be hidden. This includes the travel, since a sweep goes
// on straight through the face.
INLINE float hidden_depth(float face_separation, Vec3 face_normal, Vec3 travel, float slop) {
    return max_f(-face_separation, 0) + max_f(-vec3_dot(face_normal, travel), 0) + slop;
}

// True only if B cannot come within the margin of any triangle.
bool surface_is_clear(const Approach* approach);

// The same for a convex B, and with no regard to what A encloses.
bool surface_triangles_are_clear(const Approach* approach);
