// Contacts on a flat face, where either shape may be curved.
#pragma once

#include "collide/axes.h"

// As clip_faces, for any convex kinds, with faces numbered as in outline.h. A may be a plane.
void clip_outlines(const CollideInput* input, const Axis* axis, Manifold* manifold);
