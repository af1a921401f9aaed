// One triangle as a flat hull on the stack, so that the convex routines serve meshes too.
#pragma once

#include "geometry/segment.h"
#include "geometry/support.h"
#include "shapes/surface.h"

// It points into itself, so it must stay where it was made.
typedef struct TriangleShape {
    Shape shape; // Face 0 is the front.
    Vec3 center; // Its centroid, in the frame that the triangle was given in.
    Hull hull;
    VertexGroup vertices;
    PlaneGroup planes;
} TriangleShape;

// The unit normals of the fronts, or zero where rounding has left a triangle without area.
INLINE Wide3 triangle_normals(Wide3 a, Wide3 b, Wide3 c) {
    Wide3 first = wide3_sub(b, a);
    // One edge is scaled to about unit length, or the squared length of the cross product could overflow or underflow.
    Wide3 size = wide3_abs(first);
    F4 longest = f4_max(size.x, f4_max(size.y, size.z));
    return wide3_normalize(wide3_cross(wide3_scale(first, f4_invert_positive(longest)), wide3_sub(c, a)));
}

INLINE Vec3 triangle_normal(const Triangle* triangle) {
    const Vec3* v = triangle->vertices;
    Wide3 normals = triangle_normals(wide3(v[0]), wide3(v[1]), wide3(v[2]));
    return wide3_lane(&normals, 0);
}

// Sets up what all triangles have in common.
INLINE void triangle_shape_begin(TriangleShape* made) {
    static const HullEdge edges[] = {{0, 1, 0, 1}, {1, 2, 0, 1}, {2, 0, 0, 1}};
    static const uint16_t face_start[] = {0, 3, 6};
    static const uint16_t face_vertices[] = {0, 1, 2, 2, 1, 0};
    static const uint16_t vertex_start[] = {0, 2, 4, 6};
    static const uint16_t vertex_faces[] = {0, 1, 0, 1, 0, 1};
    made->hull =
        (Hull){3, 2, 3, &made->vertices, &made->planes, edges, face_start, face_vertices, vertex_start, vertex_faces};
    CLEAR_STRUCT(&made->shape);
    made->shape.kind = SHAPE_HULL;
    made->shape.hull = &made->hull;
}

INLINE void triangle_shape_set(const Triangle* triangle, Vec3 normal, TriangleShape* made) {
    const Vec3* v = triangle->vertices;
    made->center = vec3_scale(vec3_add(vec3_add(v[0], v[1]), v[2]), 1.0F / 3);
    Vec3 a = vec3_sub(v[0], made->center);
    Vec3 b = vec3_sub(v[1], made->center);
    Vec3 c = vec3_sub(v[2], made->center);
    Vec3 n = normal;
    float offset = vec3_dot(n, a);
    made->vertices = (VertexGroup){{a.x, b.x, c.x, c.x}, {a.y, b.y, c.y, c.y}, {a.z, b.z, c.z, c.z}};
    made->planes = (PlaneGroup){
        {n.x, -n.x, -n.x, -n.x}, {n.y, -n.y, -n.y, -n.y}, {n.z, -n.z, -n.z, -n.z}, {offset, -offset, -offset, -offset}};
    float reach = max_f(vec3_length_squared(a), max_f(vec3_length_squared(b), vec3_length_squared(c)));
    made->shape.core_radius = sqrtf(reach);
}

INLINE void triangle_shape_make(const Triangle* triangle, Vec3 normal, TriangleShape* made) {
    triangle_shape_begin(made);
    triangle_shape_set(triangle, normal, made);
}

// A lane for each side of a triangle, and the fourth repeats the third.
INLINE WideSegment triangle_sides(const Hull* hull) {
    Wide3 tails = vertex_group(hull->vertices);
    Wide3 heads = {__builtin_shufflevector(tails.x, tails.x, 1, 2, 0, 0),
                   __builtin_shufflevector(tails.y, tails.y, 1, 2, 0, 0),
                   __builtin_shufflevector(tails.z, tails.z, 1, 2, 0, 0)};
    return (WideSegment){tails, wide3_sub(heads, tails)};
}
