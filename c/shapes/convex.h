// What every convex kind can answer. Points and directions are in the shape's frame, from its centroid.
#pragma once

#include "math/vector_double.h"
#include "shapes/shape.h"

// The point of the core that is farthest in a direction, which need not be of unit length.
Vec3 convex_support(const Shape* shape, Vec3 direction);

// The same in doubles, for searches that close in on a curved surface.
Vec3d convex_support_wide(const Shape* shape, Vec3d direction);

// How the support point of the whole shape slides over its curved parts for a small change of direction. The
// `support_change` of a ShapeClass gives this for the core alone.
Vec3d convex_support_change_wide(const Shape* shape, Vec3d direction, Vec3d change);

INLINE Vec3 convex_support_change(const Shape* shape, Vec3 direction, Vec3 change) {
    return vec3d_round(convex_support_change_wide(shape, vec3_widen(direction), vec3_widen(change)));
}

// The change in r v / |v| is r / |v| times the part of the change in v that is square to it.
INLINE Vec3d ball_support_change(Vec3d v, Vec3d change, double radius) {
    double squared = vec3d_length_squared(v);
    return vec3d_scale(vec3d_add_scaled(change, v, -vec3d_dot(change, v) / squared), radius / sqrt(squared));
}

// Whether a unit direction is the outward normal of a flat face, to within rounding. Planes answer too. The
// direction is a row, since a Vec3 would be passed through memory.
bool convex_has_face(const Shape* shape, F4 direction);

// What a map makes of a normal: the unit vector along M⁻ᵀ n.
INLINE Vec3d convex_mapped_normal(const Mat3* map, Vec3d normal) {
    Vec3d x = vec3_widen(map->x);
    Vec3d y = vec3_widen(map->y);
    Vec3d z = vec3_widen(map->z);
    Vec3d sum = vec3d_add_scaled(vec3d_scale(vec3d_cross(y, z), normal.x), vec3d_cross(z, x), normal.y);
    sum = vec3d_add_scaled(sum, vec3d_cross(x, y), normal.z);
    return vec3d_normalize(vec3d_scale(sum, mat3_volume(map)));
}

// The shape under an invertible linear map about its origin, as the simplest kind that is exact. A map that turns a
// box, capsule or cone off its axes needs a rotation besides: the result is `turn` applied to `*result`. With `turn`
// null the map must be diagonal. Any other kind becomes a hull if it has a `hull` that stays exact, and is otherwise
// stretched.
cn_Result convex_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result);

// The mean of the normals at a vertex, where the facets over it meet when it is rounded.
Vec3d hull_vertex_normal(const Hull* hull, int32_t vertex);
