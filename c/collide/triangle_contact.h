// Where a convex shape meets one triangle of a surface, given what is known of the triangle's neighbours.
#pragma once

#include "collide/surface_contacts.h"
#include "shapes/triangle_shape.h"

typedef struct TriangleContact {
    SurfacePatch patch;
    bool is_sharp; // It is at a sharp edge.
    // The points that a long curved shape has over the triangle, whether or not there is a patch besides.
    SurfacePatch face;
    // Where a curved shape meets an edge that is not sharp, how it meets the triangle's whole plane. Otherwise, and if
    // a long one is slow, it has no points.
    ToiManifold plane;
} TriangleContact;

// One triangle after another, facing B and about its own centroid.
typedef struct Facet {
    const Approach* whole; // Its shape A is the surface.
    TriangleShape made;
    Approach approach;
    Vec3 normal;
    Vec3 lowest;   // The point of B that is farthest against the normal.
    float shallow; // A separation down to this is no more than sinking under load.
    float gap;     // Between B and the triangle's plane.
    uint32_t sharp_edges, crests;
} Facet;

void facet_begin(Facet* facet, const Approach* approach);

// The normal is that of the triangle's front. False if `patch` has no points; `face` is always set.
bool triangle_find_contact(Facet* facet, const Triangle* triangle, Vec3 normal, TriangleContact* found);
