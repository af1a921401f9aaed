// The contact of a convex shape with one triangle of a surface, given which of the triangle's edges are sharp or
// crests.
#pragma once

#include "collide/surface_contacts.h"
#include "shapes/triangle_shape.h"

typedef struct TriangleContact {
    SurfacePatch patch;
    bool is_sharp; // `patch` has a point on a sharp edge.
    // The points that a long curved shape has over the triangle, whether or not there is a patch besides.
    SurfacePatch face;
    // For a curved shape that hits an edge which is not sharp, its contact with the triangle's whole plane. It has
    // points only in that case, and only if the shape is a sphere or closes fast.
    ToiManifold plane;
} TriangleContact;

// Shape B paired with one triangle, which faces B and has its centroid for the origin. The record is reused for each
// triangle of a surface.
typedef struct TrianglePair {
    const Approach* surface_approach; // Its shape A is the surface.
    TriangleShape made;
    Approach approach;
    Vec3 normal;
    Vec3 lowest;   // The point of B that is farthest against the normal.
    float shallow; // Separations above this negative limit are ordinary sinking under load.
    float gap;     // Between B and the triangle's plane.
    uint32_t sharp_edges, crests;
} TrianglePair;

void triangle_pair_begin(TrianglePair* pair, const Approach* approach);

// The normal is that of the triangle's front. False if `patch` has no points; `face` is always set.
bool triangle_find_contact(TrianglePair* pair, const Triangle* triangle, Vec3 normal, TriangleContact* found);
