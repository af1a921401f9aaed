// One triangle as a flat hull on the stack, so that the convex routines serve meshes too.
#pragma once

#include "shapes/surface.h"

// It points into itself, so it must stay where it was made.
typedef struct TriangleShape {
    Shape shape; // Face 0 is the front.
    Vec3 center; // Its centroid, in the frame that the triangle was given in.
    Hull hull;
    VertexGroup vertices;
    PlaneGroup planes;
} TriangleShape;

// The unit normal of the front, or zero if rounding has left the triangle without area.
INLINE Vec3 triangle_normal(const Triangle* triangle) {
    const Vec3* v = triangle->vertices;
    Vec3 first = vec3_sub(v[1], v[0]);
    // The length of a cross product of long or short edges would pass a float's range.
    Vec3 size = vec3_abs(first);
    float longest = max_f(size.x, max_f(size.y, size.z));
    if (longest == 0) return vec3(0, 0, 0);
    return vec3_normalize_or(vec3_cross(vec3_scale(first, 1 / longest), vec3_sub(v[2], v[0])), vec3(0, 0, 0));
}

INLINE void triangle_shape_make(const Triangle* triangle, Vec3 normal, TriangleShape* made) {
    static const HullEdge edges[] = {{0, 1, 0, 1}, {1, 2, 0, 1}, {2, 0, 0, 1}};
    static const uint16_t face_start[] = {0, 3, 6};
    static const uint16_t face_vertices[] = {0, 1, 2, 2, 1, 0};
    static const uint16_t vertex_start[] = {0, 2, 4, 6};
    static const uint16_t vertex_faces[] = {0, 1, 0, 1, 0, 1};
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
    made->hull =
        (Hull){3, 2, 3, &made->vertices, &made->planes, edges, face_start, face_vertices, vertex_start, vertex_faces};
    float reach = max_f(vec3_length_squared(a), max_f(vec3_length_squared(b), vec3_length_squared(c)));
    made->shape = (Shape){.kind = SHAPE_HULL, .core_radius = sqrtf(reach), .hull = &made->hull};
}
