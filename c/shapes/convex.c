#include "shapes/convex.h"

#include "geometry/support.h"
#include "shapes/kinds.h"

// A distance between unit normals, so about radians. Normals this near count as equal, or rounding would make a contact
// on a face pass for a contact on an edge. It would then hide no ghosts, and a ball would hop at the seams of a floor.
// Test: physics/seams "keeps its velocity within 1%".
#define SAME_NORMAL 4e-6F

Vec3d convex_support_wide(const Shape* shape, Vec3d d) {
    if (shape->kind == SHAPE_HULL)
        return vec3_widen(hull_vertex(shape->hull, hull_support(shape->hull, vec3d_round(d)).index));
    if (!core_is_own_box(shape)) return shape_class(shape)->support(shape, d);
    Vec3d half = vec3_widen(shape->half_extents);
    return vec3d(d.x < 0 ? -half.x : half.x, d.y < 0 ? -half.y : half.y, d.z < 0 ? -half.z : half.z);
}

Vec3 convex_support(const Shape* shape, Vec3 direction) {
    return vec3d_round(convex_support_wide(shape, vec3_widen(direction)));
}

Vec3d convex_support_change_wide(const Shape* shape, Vec3d direction, Vec3d change) {
    Vec3d slide = ball_support_change(direction, change, shape->radius);
    if (core_is_polytope(shape)) return slide;
    return vec3d_add(slide, shape_class(shape)->support_change(shape, direction, change));
}

static bool is_face_normal(const Shape* shape, Vec3 face, Vec3 normal) {
    if (shape->kind == SHAPE_STRETCHED) face = vec3d_round(convex_mapped_normal(&shape->map, vec3_widen(face)));
    return vec3_length_squared(vec3_sub(face, normal)) < SAME_NORMAL * SAME_NORMAL;
}

bool convex_has_face(const Shape* shape, F4 direction) {
    if (shape->kind == SHAPE_BOX) {
        F4 size = f4_abs(direction);
        F4 miss = f4_keep(size > f4(0.9F), f4(1)) - size;
        return vec3_length_squared(vec3_from_row(miss)) < SAME_NORMAL * SAME_NORMAL;
    }
    if (core_is_segment(shape)) return false;
    Vec3 normal = vec3_from_row(direction);
    const Shape* plain = unstretched(shape);
    for (int32_t face = 0; plain->hull != NULL && face < plain->hull->face_count; face++) {
        if (is_face_normal(shape, hull_normal(plain->hull, face), normal)) return true;
    }
    if (plain->cap_radii[0] > 0 && is_face_normal(shape, vec3(0, -1, 0), normal)) return true;
    return (plain->cap_radii[1] > 0 || plain->kind == SHAPE_PLANE) && is_face_normal(shape, vec3(0, 1, 0), normal);
}

static Vec3 reaches(const Shape* shape, const Mat3* rows, float sign) {
    return vec3(vec3_dot(convex_support(shape, vec3_scale(rows->x, sign)), rows->x),
                vec3_dot(convex_support(shape, vec3_scale(rows->y, sign)), rows->y),
                vec3_dot(convex_support(shape, vec3_scale(rows->z, sign)), rows->z));
}

void convex_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    if (shape->kind == SHAPE_HULL) {
        hull_extent(shape->hull, rotation, low, high);
    } else if (core_is_own_box(shape)) {
        // These cores are their own boxes, so the extent is |R| h.
        Mat3 reach = {vec3_abs(rotation->x), vec3_abs(rotation->y), vec3_abs(rotation->z)};
        *high = mat3_mul(&reach, shape->half_extents);
        *low = vec3_neg(*high);
    } else {
        Mat3 rows = mat3_transpose(rotation);
        *low = reaches(shape, &rows, -1);
        *high = reaches(shape, &rows, 1);
    }
    Vec3 radius = {shape->radius, shape->radius, shape->radius};
    *low = vec3_sub(*low, radius);
    *high = vec3_add(*high, radius);
}

Vec3d hull_vertex_normal(const Hull* hull, int32_t vertex) {
    Vec3d sum = {0, 0, 0};
    for (int32_t i = hull->vertex_start[vertex]; i < hull->vertex_start[vertex + 1]; i++) {
        sum = vec3d_add(sum, vec3_widen(hull_normal(hull, hull->vertex_faces[i])));
    }
    return vec3d_normalize(sum);
}
