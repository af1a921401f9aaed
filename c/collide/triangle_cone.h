#pragma once

#include "collide/toi.h"
#include "shapes/surface.h"

// A bit for each of four triangles that a cylinder or cone, as B, may reach in the step.
uint32_t cone_may_reach(const Approach* approach, const TriangleGroup* group);

// What toi_find makes of a triangle as A and a cylinder or cone as B, where an edge or a vertex of the triangle is
// nearest: on fine ground, nearly always. False if it cannot tell, and true with no points if they stay apart.
bool meet_cone_at_edges(const Approach* approach, ToiManifold* toi);

// Points along the triangle's normal, for the cap or the line of the side that faces it more. `crests` and the result
// are those of clip_line_to_triangle.
bool clip_cone_to_triangle(const CollideInput* input, uint32_t crests, Manifold* manifold);
