#include "shapes/convex.h"

#include "geometry/support.h"
#include "shapes/kinds.h"

// Unit normals this near each other differ only by rounding.
#define SAME_NORMAL 4e-6F

// A cone that is tilted by less than this stands on its cap, rather than rolls on its rim.
#define FLAT_CAP_SLOPE 0.5

static Vec3d plain_support(const Shape* shape, Vec3d d) {
    Vec3d half = vec3_widen(shape->half_extents);
    if (shape->kind == SHAPE_HULL) {
        return vec3_widen(hull_vertex(shape->hull, hull_support(shape->hull, vec3d_round(d)).index));
    }
    if (shape->kind != SHAPE_CONE) {
        return vec3d(d.x < 0 ? -half.x : half.x, d.y < 0 ? -half.y : half.y, d.z < 0 ? -half.z : half.z);
    }
    double sideways = sqrt(d.x * d.x + d.z * d.z);
    bool top = 2 * half.y * d.y + ((double)shape->cap_radii[1] - shape->cap_radii[0]) * sideways >= 0;
    double scale = sideways > 0 ? shape->cap_radii[top] / sideways : 0;
    return vec3d(d.x * scale, shape->box_center.y + (top ? half.y : -half.y), d.z * scale);
}

// The support of M S along d is M times that of S along Mᵀ d.
Vec3d convex_support_wide(const Shape* shape, Vec3d direction) {
    if (shape->kind != SHAPE_STRETCHED) return plain_support(shape, direction);
    Vec3d d = vec3d_normalize(mat3_transpose_mul_wide(&shape->map, direction));
    return mat3_mul_wide(&shape->map, vec3d_add_scaled(plain_support(shape->source, d), d, shape->source->radius));
}

Vec3 convex_support(const Shape* shape, Vec3 direction) {
    return vec3d_round(convex_support_wide(shape, vec3_widen(direction)));
}

// The change in r v / |v| is r / |v| times the part of the change in v that is square to it.
static Vec3d swing(Vec3d v, Vec3d change, double radius) {
    double squared = vec3d_length_squared(v);
    return vec3d_scale(vec3d_add_scaled(change, v, -vec3d_dot(change, v) / squared), radius / sqrt(squared));
}

Vec3 convex_support_change(const Shape* shape, Vec3 direction, Vec3 change) {
    bool stretched = shape->kind == SHAPE_STRETCHED;
    const Shape* plain = stretched ? shape->source : shape;
    const Mat3* map = stretched ? &shape->map : &TRANSFORM_IDENTITY.rotation;
    Vec3d d = mat3_transpose_mul_wide(map, vec3_widen(direction));
    Vec3d step = mat3_transpose_mul_wide(map, vec3_widen(change));
    Vec3d slide = swing(d, step, plain->radius);
    Vec3d sideways = {d.x, 0, d.z};
    if (plain->kind == SHAPE_CONE && vec3d_length(sideways) > FLAT_CAP_SLOPE * fabs(d.y)) {
        slide = vec3d_add(slide,
                          swing(sideways, vec3d(step.x, 0, step.z), (plain->cap_radii[0] + plain->cap_radii[1]) / 2));
    }
    return vec3d_round(mat3_mul_wide(map, slide));
}

static bool is_face_normal(const Shape* shape, Vec3 face, Vec3 normal) {
    if (shape->kind == SHAPE_STRETCHED) face = vec3d_round(convex_mapped_normal(&shape->map, vec3_widen(face)));
    return vec3_length_squared(vec3_sub(face, normal)) < SAME_NORMAL * SAME_NORMAL;
}

bool convex_has_face(const Shape* shape, Vec3 normal) {
    if (shape->kind == SHAPE_BOX) {
        Vec3 size = vec3_abs(normal);
        return is_face_normal(shape, vec3(size.x > 0.9F, size.y > 0.9F, size.z > 0.9F), size);
    }
    const Shape* plain = shape->kind == SHAPE_STRETCHED ? shape->source : shape;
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
    } else if (shape->kind < SHAPE_HULL) {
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

Vec3d hull_crown(const Hull* hull, int32_t vertex) {
    Vec3d sum = {0, 0, 0};
    for (int32_t i = hull->vertex_start[vertex]; i < hull->vertex_start[vertex + 1]; i++) {
        sum = vec3d_add(sum, vec3_widen(hull_normal(hull, hull->vertex_faces[i])));
    }
    return vec3d_normalize(sum);
}
