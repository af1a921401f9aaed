// The parts of a time of impact that follow the shapes' rotations.
#pragma once

#include "collide/toi.h"

// Conservative advancement with rotation, from the manifold that `toi` has for the start of the step. It leaves no
// points if the shapes stay well apart.
void turning_sweep(const Approach* approach, CollideCache* cache, ToiManifold* toi);

// The solver takes each point along its tangent to a plane without end, so it would strike shapes that only pass close
// by. If these do, `toi` becomes the plane at which they pass, which holds if anything turns them toward each other.
void turning_clear_near_miss(const Approach* approach, const CollideCache* cache, ToiManifold* toi);

// The same for points on a face through the origin, which goes on beyond A. If B misses its whole plane, their
// separations are raised to let B pass.
void turning_clear_face(const Approach* approach, ToiManifold* toi);
