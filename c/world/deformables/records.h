// What the stages of a step hand each other about ropes, cloth and soft bodies.
#pragma once

#include "math/wide.h"

// One that is awake.
typedef struct ActiveDeformable {
    int32_t slot;
    int32_t part;         // Its place in the list of parts.
    int32_t cluster;      // The first in this list of those that it may touch or is tied to, however indirectly.
    int32_t first_medium; // Of its points, or NONE while no force has acted on one.
} ActiveDeformable;

// What standing forces do to one point in a collision step.
typedef struct Medium {
    Vec3 force;
    float linear; // With `quadratic`, the drag on a unit of area that faces the flow.
    Vec3 flow;
    float quadratic;
    float damping; // A further drag on its velocity, whichever way it faces.
} Medium;

// What the last solve did between a deformable and a body.
typedef struct DeformableTouch {
    Position point;
    Vec3 normal; // From side A of their pair to side B.
    float impulse, speed;
    int32_t leaf, material; // Of the body that is not deformable.
} DeformableTouch;

typedef struct DeformableWork {
    ARRAY(ActiveDeformable) active; // In the order of ids.
    ARRAY(Medium) media;
    ARRAY(DeformableTouch) touches; // By a pair's place in its active list.
} DeformableWork;
