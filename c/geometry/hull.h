// A convex polyhedron, laid out for collision. Every array lives in the same block as the Hull, after it.
//
// hull_build makes a hull from points: quickhull.h triangulates them exactly, hull_prune.h drops needless vertices, and
// hull_merge.h joins triangles into faces. support.h and gjk.h search hulls. This folder also has the dynamic AABB tree
// (tree.h), the immutable tree of meshes (packed_tree.h), vertex welding (weld.h) and convex decomposition
// (decompose/). Nothing in it knows the kinds of shape.
#pragma once

#include "math/vector.h"

#define HULL_MAX_VERTICES 256
#define HULL_MAX_FACES (2 * HULL_MAX_VERTICES - 4)
#define HULL_MAX_EDGES (3 * HULL_MAX_VERTICES - 6)

// Four vertices, a lane each. The last group is padded with copies of the last vertex.
typedef struct VertexGroup {
    _Alignas(16) float x[4];
    float y[4], z[4];
} VertexGroup;

// Four face planes, a lane each: unit outward n, with n · p <= offset for every vertex p of the hull, up to rounding.
// The last group is padded with copies of the last plane.
typedef struct PlaneGroup {
    _Alignas(16) float x[4];
    float y[4], z[4], offset[4];
} PlaneGroup;

// Runs from `tail` to `head` counter-clockwise around face `left`, and the other way around face `right`.
typedef struct HullEdge {
    uint16_t tail, head, left, right;
} HullEdge;

typedef struct Hull {
    int32_t vertex_count, face_count, edge_count;
    const VertexGroup* vertices;
    const PlaneGroup* planes;
    const HullEdge* edges;
    // Face f's vertices, counter-clockwise from outside, are face_vertices[face_start[f] .. face_start[f + 1]).
    const uint16_t* face_start;
    const uint16_t* face_vertices;
    // The faces that meet at vertex v are vertex_faces[vertex_start[v] .. vertex_start[v + 1]).
    const uint16_t* vertex_start;
    const uint16_t* vertex_faces;
} Hull;

INLINE Vec3 hull_vertex(const Hull* hull, int32_t index) {
    const VertexGroup* group = &hull->vertices[index >> 2];
    return vec3(group->x[index & 3], group->y[index & 3], group->z[index & 3]);
}

INLINE Vec3 hull_normal(const Hull* hull, int32_t face) {
    const PlaneGroup* group = &hull->planes[face >> 2];
    return vec3(group->x[face & 3], group->y[face & 3], group->z[face & 3]);
}

INLINE float hull_offset(const Hull* hull, int32_t face) {
    return hull->planes[face >> 2].offset[face & 3];
}

// What a hull is made from: vertices, and faces as in Hull.
typedef struct HullFaces {
    int32_t vertex_count, face_count;
    const Vec3* vertices;
    const Vec3* normals;
    const uint16_t* face_start;
    const uint16_t* face_vertices;
} HullFaces;

// Lays out a closed convex polyhedron, in a block for memory_free. Null when memory has run out.
Hull* hull_create(const HullFaces* faces);

void hull_move(Hull* hull, Vec3 shift);

// The hull of `count` finite points, given as x, y, z. Its vertices are relative to `centroid`. Faces that are coplanar
// to within rounding are merged, a hull with too many vertices is simplified, and a flat cloud becomes a thin sheet.
cn_Result hull_build(const float* points, int32_t count, Hull** hull, Vec3* centroid);

// Whether faces from outside the engine, within the HULL_MAX counts, close up as hull_create needs them to.
bool hull_faces_are_closed(const HullFaces* faces);

// Restores the saved plane offsets of a hull that was made from such faces. False unless the hull is then a convex
// solid around the origin, to within what hull_build allows.
bool hull_adopt_offsets(Hull* hull, const float* offsets, float radius);
