// An egg, or a ball that is weighted to one side, rocks because its contact runs ahead of its centre of mass. The
// solver holds levers fixed for a step, and with those of the step's start the rocking would grow for ever.
#pragma once

#include "world/colliders.h"

// How far the levers of a contact move by the middle of the step, in the host's frame, where that rights either body.
Vec3 rocking_shift(const World* world, const Frame* frame, const Contact* contact, Vec3 point, Vec3 normal);
