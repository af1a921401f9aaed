#pragma once

#include "collide/meeting.h"
#include "shapes/surface.h"

// A bit for each of four triangles that a cylinder or cone, as B, may reach in the step.
uint32_t cone_may_reach(const Approach* approach, const TriangleGroup* group);

// What meeting_find makes of a triangle as A and a cylinder or cone as B, where an edge or a vertex of the triangle is
// nearest: on fine ground, nearly always. False if it cannot tell, and true with no points if they stay apart.
bool meet_cone_at_edges(const Approach* approach, Meeting* meeting);
