#pragma once

#include "collide/toi.h"
#include "shapes/surface.h"

// A bit for each of four triangles that a cylinder or cone, as B, may reach in the step.
uint32_t cone_may_reach(const Approach* approach, const TriangleGroup* group);

// A fast path for toi_find, with a triangle as A and a cylinder or cone as B. It applies where an edge or a vertex of
// the triangle is nearest, which on fine ground is nearly always. Returns false if toi_find is needed after all, and
// true with no points if the shapes stay apart.
bool find_cone_edge_contact(const Approach* approach, ToiManifold* toi);

// Makes points along the triangle's normal, for the cone's cap or for a line of its side, whichever faces the triangle
// more. `crests` and the result are as for clip_line_to_triangle.
bool clip_cone_to_triangle(const CollideInput* input, uint32_t crests, Manifold* manifold);
