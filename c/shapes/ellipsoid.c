// An ellipsoid is the unit ball under the map M = diag(half_extents). It is all core.
#include "shapes/convex.h"
#include "shapes/kinds.h"
#include "shapes/ray.h"

static const Shape UNIT_BALL = {.kind = SHAPE_SPHERE, .radius = 1, .inner_radius = 1, .volume = 4 * PI / 3};

cn_Result cn_shape_ellipsoid(float rx, float ry, float rz, cn_Shape** shape) {
    if (!size_is_valid("rx", rx) || !size_is_valid("ry", ry) || !size_is_valid("rz", rz)) return CN_INVALID_ARGUMENT;
    if (rx == ry && ry == rz) return cn_shape_sphere(rx, shape);
    Vec3d r = {rx, ry, rz};
    Shape draft = {
        .kind = SHAPE_ELLIPSOID,
        .inner_radius = min_f(rx, min_f(ry, rz)),
        .core_radius = max_f(rx, max_f(ry, rz)),
        .half_extents = {rx, ry, rz},
        .unit_inertia = inertia_from_spread(vec3d(r.x * r.x / 5, r.y * r.y / 5, r.z * r.z / 5)),
        .inertia_rotation = QUAT_IDENTITY,
        .volume = 4 * PI / 3 * r.x * r.y * r.z,
        .map = {{rx, 0, 0}, {0, ry, 0}, {0, 0, rz}},
        .sizes = {rx, ry, rz},
    };
    return shape_publish(&draft, shape);
}

static cn_Result ellipsoid_from_sizes(const float sizes[4], Shape** shape) {
    return cn_shape_ellipsoid(sizes[0], sizes[1], sizes[2], shape);
}

static cn_Result ellipsoid_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result) {
    Mat3 whole = mat3_after(map, &source->map);
    if (mat3_is_diagonal(&whole)) {
        if (turn != NULL) *turn = QUAT_IDENTITY;
        return cn_shape_ellipsoid(fabsf(whole.x.x), fabsf(whole.y.y), fabsf(whole.z.z), result);
    }
    Shape* ball;
    cn_Result made = cn_shape_sphere(1, &ball);
    if (made != CN_OK) return made;
    made = convex_mapped(ball, &whole, turn, result);
    cn_shape_release(ball);
    return made;
}

// M⁻¹ v
static Vec3d shrunk(const Shape* shape, Vec3d v) {
    return vec3d(v.x / shape->half_extents.x, v.y / shape->half_extents.y, v.z / shape->half_extents.z);
}

static bool ellipsoid_ray(const Shape* shape, const Ray* ray, double limit, RayHit* hit) {
    (void)limit;
    if (!hit_ball(shrunk(shape, ray->origin), shrunk(shape, ray->travel), 1, hit)) return false;
    hit->normal = vec3d_round(vec3d_normalize(shrunk(shape, vec3_widen(hit->normal))));
    return true;
}

// M (M d) / |M d|
static Vec3d ellipsoid_support(const Shape* shape, Vec3d direction) {
    return mat3_mul_wide(&shape->map, vec3d_normalize(mat3_mul_wide(&shape->map, direction)));
}

static Vec3d ellipsoid_support_change(const Shape* shape, Vec3d direction, Vec3d change) {
    const Mat3* map = &shape->map;
    return mat3_mul_wide(map, ball_support_change(mat3_mul_wide(map, direction), mat3_mul_wide(map, change), 1));
}

static Shape as_stretched_ball(const Shape* shape) {
    return (Shape){.kind = SHAPE_STRETCHED, .source = (Shape*)&UNIT_BALL, .map = shape->map};
}

static double ellipsoid_silhouette(const Shape* shape, Vec3d direction) {
    return 0.75 * shape->volume * vec3d_length(shrunk(shape, direction));
}

static Immersion ellipsoid_immersion(const Shape* shape, Vec3d up, double level) {
    Shape ball = as_stretched_ball(shape);
    return stretched_immersion(&ball, up, level);
}

static void ellipsoid_triangle_counts(const Shape* shape, uint32_t* vertex_count, uint32_t* triangle_count) {
    (void)shape;
    revolved_triangle_counts(&UNIT_BALL, vertex_count, triangle_count);
}

static void ellipsoid_triangles(const Shape* shape, float* vertices, uint32_t* indices) {
    Shape ball = as_stretched_ball(shape);
    stretched_triangles(&ball, vertices, indices);
}

static void ellipsoid_draw(Pen* pen, const Shape* shape, float unit) {
    Shape ball = as_stretched_ball(shape);
    stretched_draw(pen, &ball, unit);
}

const ShapeClass ELLIPSOID_CLASS = {
    .stored_number = 11,
    .maker = CN_SHAPE_ELLIPSOID,
    .traits = TRAIT_CONVEX | TRAIT_ROCKS,
    .from_sizes = ellipsoid_from_sizes,
    .mapped = ellipsoid_mapped,
    .extent = convex_extent,
    .nearest = convex_nearest,
    .ray = ellipsoid_ray,
    .support = ellipsoid_support,
    .support_change = ellipsoid_support_change,
    .silhouette = ellipsoid_silhouette,
    .immersion = ellipsoid_immersion,
    .triangle_counts = ellipsoid_triangle_counts,
    .triangles = ellipsoid_triangles,
    .draw = ellipsoid_draw,
};
