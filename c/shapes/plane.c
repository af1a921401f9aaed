#include "shapes/kinds.h"

cn_Result cn_shape_plane(cn_Shape** shape) {
    Shape draft = {.kind = SHAPE_PLANE, .inner_radius = FLT_MAX, .inertia_rotation = QUAT_IDENTITY};
    return shape_publish(&draft, shape);
}

// A half-space is bounded only along its normal, when that is exactly an axis.
static void plane_extent(const Shape* shape, const Mat3* rotation, Vec3* low, Vec3* high) {
    (void)shape;
    Vec3 n = rotation->y;
    bool x = n.y == 0 && n.z == 0;
    bool y = n.z == 0 && n.x == 0;
    bool z = n.x == 0 && n.y == 0;
    *low = vec3(x && n.x < 0 ? 0 : -PLANE_EXTENT, y && n.y < 0 ? 0 : -PLANE_EXTENT, z && n.z < 0 ? 0 : -PLANE_EXTENT);
    *high = vec3(x && n.x > 0 ? 0 : PLANE_EXTENT, y && n.y > 0 ? 0 : PLANE_EXTENT, z && n.z > 0 ? 0 : PLANE_EXTENT);
}

static cn_Result plane_from_sizes(const float sizes[4], Shape** shape) {
    (void)sizes;
    return cn_shape_plane(shape);
}

static void plane_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    (void)shape;
    *vertex_count = 4;
    *triangle_count = 2;
}

const ShapeClass PLANE_CLASS = {
    .stored_number = 6,
    .maker = CN_SHAPE_PLANE,
    .from_sizes = plane_from_sizes,
    .extent = plane_extent,
    .nearest = convex_nearest,
    .ray = plane_ray,
    .triangle_counts = plane_triangle_counts,
    .triangles = plane_triangles,
    .draw = plane_draw,
};
