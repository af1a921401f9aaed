// Turns the many points at which a distance field touches something into a few patches that hold it as they would.
#pragma once

#include "collide/surface_contacts.h"

// In points. When there are this many, they are thinned to those of their patches, which leaves at least three
// quarters of the room free.
#define MAX_TOUCHES (4 * MAX_PATCHES * MANIFOLD_MAX_POINTS)

// In the frame of A.
typedef struct Touch {
    Vec3 on_a;
    float separation; // At the start of the step.
    Vec3 normal;      // From A to B.
    float time;       // The share of the travel at which it was found.
    uint32_t feature;
    int32_t material;
} Touch;

typedef struct Touches {
    const Approach* approach;
    int32_t count;
    Touch items[MAX_TOUCHES];
} Touches;

void touches_add(Touches* touches, const Touch* touch);

// Returns how many patches there are, and leaves only the touches that are in them.
int32_t touches_make_patches(Touches* touches, SurfacePatch patches[MAX_PATCHES]);
