// The areas of shapes as they are seen along a direction. Rounding, and the slant of a cone, are taken roughly.
#define CN_OPTIMIZE_FOR_SIZE

#include "shapes/compound.h"
#include "shapes/methods.h"

// The faces of a convex solid cover its silhouette twice.
static double hull_silhouette(const Hull* hull, Vec3d direction) {
    const uint16_t* corners = hull->face_vertices;
    double area = 0;
    for (int32_t face = 0; face < hull->face_count; face++) {
        Vec3d first = vec3_widen(hull_vertex(hull, corners[hull->face_start[face]]));
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++) {
            area +=
                fabs(vec3d_dot(direction, vec3d_cross(vec3d_sub(vec3_widen(hull_vertex(hull, corners[i - 1])), first),
                                                      vec3d_sub(vec3_widen(hull_vertex(hull, corners[i])), first))));
        }
    }
    return area / 4;
}

double polyhedron_silhouette(const Shape* shape, Vec3d direction) {
    double r = shape->radius;
    double area = hull_silhouette(shape->hull, direction);
    return area + 2 * sqrt(PI * area) * r + PI * r * r;
}

double box_silhouette(const Shape* shape, Vec3d direction) {
    double r = shape->radius;
    Vec3d half = vec3d_add(vec3_widen(shape->half_extents), vec3d(r, r, r));
    return 4 * vec3d_dot(vec3d_abs(direction), vec3d(half.y * half.z, half.z * half.x, half.x * half.y));
}

double revolved_silhouette(const Shape* shape, Vec3d direction) {
    double r = shape->radius;
    double side = 2 * shape->half_extents.y * vec3d_length(vec3d(direction.x, 0, direction.z));
    double bottom = shape->cap_radii[0];
    double top = shape->cap_radii[1];
    double end = PI * fabs(direction.y);
    double core =
        max_d((bottom + top) * side + end * (bottom * bottom + top * top) / 2, end * max_d(bottom * bottom, top * top));
    return core + r * (2 * side + (bottom + top) * (2 + (PI - 2) * fabs(direction.y))) + PI * r * r;
}

// The area is the source's along M⁻¹ d, times the length of det(M) M⁻¹ d.
double stretched_silhouette(const Shape* shape, Vec3d direction) {
    Vec3d x = vec3_widen(shape->map.x);
    Vec3d y = vec3_widen(shape->map.y);
    Vec3d z = vec3_widen(shape->map.z);
    Vec3d back = {vec3d_dot(vec3d_cross(y, z), direction), vec3d_dot(vec3d_cross(z, x), direction),
                  vec3d_dot(vec3d_cross(x, y), direction)};
    return vec3d_length(back) * shape_class(shape->source)->silhouette(shape->source, vec3d_normalize(back));
}

// The leaves' areas are summed, as if none hid another.
double compound_silhouette(const Shape* shape, Vec3d direction) {
    const Compound* compound = shape->compound;
    double sum = 0;
    for (int32_t n = 0; n < compound->leaf_count; n++) {
        const Leaf* leaf = compound_nth_leaf(compound, n);
        sum +=
            shape_class(leaf->shape)->silhouette(leaf->shape, mat3_transpose_mul_wide(&leaf->pose.rotation, direction));
    }
    return sum;
}
