// Turns the many points at which a distance field touches something into a few patches that hold it as they would.
#pragma once

#include "collide/surface_contacts.h"

// In points. When there are this many, they are thinned to those of their patches, which leaves at least three
// quarters of the room free.
#define MAX_TOUCHES (4 * MAX_PATCHES * MANIFOLD_MAX_POINTS)

enum {
    TOUCH_ROUGH = 1,    // Its normal is the gradient of a field near an edge, or has not been smoothed.
    TOUCH_SURE = 2,     // Its normal is that of a gentle curve, and is right to a few thousandths.
    TOUCH_ON_CURVE = 4, // It is at a round vertex.
    TOUCH_ROUNDED = 8   // See sdf_rounding.h.
};

// In the frame of A.
typedef struct Touch {
    Vec3 on_a;
    float separation; // At the start of the step.
    Vec3 normal;      // From A to B.
    float time;       // The share of the travel at which it was found.
    uint32_t feature;
    int32_t material;
    int32_t flags;
} Touch;

// Whether it was found by trying a point of A against B.
INLINE bool touch_target_is_b(const Touch* touch) {
    return touch->feature & 1;
}

typedef struct Touches {
    const Approach* approach;
    int32_t count;
    Touch items[MAX_TOUCHES];
} Touches;

void touches_add(Touches* touches, const Touch* touch);

// Returns how many patches there are, and leaves only the touches that are in them.
int32_t touches_make_patches(Touches* touches, SurfacePatch patches[MAX_PATCHES]);
