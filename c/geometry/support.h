// Searches over a hull's vertices and planes, four at a time.
#pragma once

#include "geometry/hull.h"
#include "math/wide.h"

typedef struct Extreme {
    int32_t index;
    float value;
} Extreme;

INLINE Wide3 vertex_group(const VertexGroup* group) {
    return (Wide3){f4_load(group->x), f4_load(group->y), f4_load(group->z)};
}

// How far a point is above each of four planes.
INLINE F4 plane_group_heights(const PlaneGroup* group, Wide3 point) {
    return wide3_dot((Wide3){f4_load(group->x), f4_load(group->y), f4_load(group->z)}, point) - f4_load(group->offset);
}

// The greatest value seen in each lane, and the group that it came from.
typedef struct ExtremeLanes {
    F4 value;
    I4 group;
} ExtremeLanes;

INLINE void extreme_offer(ExtremeLanes* best, F4 value, int32_t group) {
    best->group = i4_select(value > best->value, i4(group), best->group);
    best->value = f4_max(best->value, value);
}

// A padding lane stands for the last item.
INLINE Extreme extreme_finish(ExtremeLanes best, int32_t count) {
    int32_t lane = f4_greatest_lane(best.value);
    int32_t index = best.group[lane] * LANES + lane;
    return (Extreme){index < count ? index : count - 1, best.value[lane]};
}

// The vertex farthest along a direction, and its dot product with it.
INLINE Extreme hull_support(const Hull* hull, Vec3 direction) {
    Wide3 d = wide3(direction);
    ExtremeLanes best = {wide3_dot(vertex_group(hull->vertices), d), i4(0)};
    for (int32_t g = 1; g * LANES < hull->vertex_count; g++) {
        extreme_offer(&best, wide3_dot(vertex_group(&hull->vertices[g]), d), g);
    }
    return extreme_finish(best, hull->vertex_count);
}

// As hull_support, but finds only the dot product.
INLINE float hull_reach(const Hull* hull, Vec3 direction) {
    Wide3 d = wide3(direction);
    F4 best = wide3_dot(vertex_group(hull->vertices), d);
    for (int32_t g = 1; g * LANES < hull->vertex_count; g++) {
        best = f4_max(best, wide3_dot(vertex_group(&hull->vertices[g]), d));
    }
    return f4_greatest(best);
}

// The face that both points are farthest above, and the lesser of their heights.
INLINE Extreme hull_highest_face(const Hull* hull, Vec3 p, Vec3 q) {
    ExtremeLanes best = {f4(-FLT_MAX), i4(0)};
    for (int32_t g = 0; g * LANES < hull->face_count; g++) {
        const PlaneGroup* planes = &hull->planes[g];
        extreme_offer(&best, f4_min(plane_group_heights(planes, wide3(p)), plane_group_heights(planes, wide3(q))), g);
    }
    return extreme_finish(best, hull->face_count);
}

// Of the faces at a vertex, the one whose normal is nearest to a direction.
INLINE Extreme hull_aligned_face(const Hull* hull, int32_t vertex, Vec3 direction) {
    Extreme best = {0, -FLT_MAX};
    for (int32_t i = hull->vertex_start[vertex]; i < hull->vertex_start[vertex + 1]; i++) {
        float alignment = vec3_dot(hull_normal(hull, hull->vertex_faces[i]), direction);
        if (alignment > best.value) best = (Extreme){hull->vertex_faces[i], alignment};
    }
    return best;
}
