// Convex shapes under linear maps.
#include "shapes/convex.h"
#include "shapes/kinds.h"

// Lengths that differ by this share, and angles this far from square, are put down to the rounding of a map.
#define ROUNDING 2e-6

static bool same_length(float a, float b) {
    return fabsf(a - b) <= ROUNDING * max_f(a, b);
}

static bool are_square(Vec3 a, Vec3 b) {
    return fabs(vec3d_dot(vec3d_normalize(vec3_widen(a)), vec3d_normalize(vec3_widen(b)))) <= ROUNDING;
}

static bool is_diagonal(const Mat3* m) {
    return m->x.y == 0 && m->x.z == 0 && m->y.x == 0 && m->y.z == 0 && m->z.x == 0 && m->z.y == 0;
}

static float length_of(Vec3 v) {
    return (float)vec3d_length(vec3_widen(v));
}

// The rotation that takes y and z along the map's. Whether x is mirrored makes no difference to a box or a cone.
static Quat turn_of(const Mat3* map) {
    Vec3 y = vec3d_round(vec3d_normalize(vec3_widen(map->y)));
    Vec3 z = vec3d_round(vec3d_normalize(vec3_widen(map->z)));
    Vec3 x = vec3_cross(y, z);
    // Each is the quaternion times four of one of its components. The longest is the least spoilt by rounding.
    Quat choices[] = {
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
    };
    Quat best = choices[0];
    for (int32_t i = 1; i < 4; i++) {
        if (quat_dot(choices[i], choices[i]) > quat_dot(best, best)) best = choices[i];
    }
    quat_normalize(&best);
    return best;
}

static cn_Result scale_primitive(const Shape* source, Vec3 scale, bool upside_down, Shape** result) {
    float round = source->radius * min_f(scale.x, min_f(scale.y, scale.z));
    Vec3 core = vec3_mul(source->half_extents, scale);
    if (source->kind == SHAPE_SPHERE) return cn_shape_sphere(round, result);
    if (source->kind == SHAPE_CAPSULE) return cn_shape_capsule(core.y, round, result);
    if (source->kind == SHAPE_BOX) return cn_shape_box(core.x + round, core.y + round, core.z + round, round, result);
    if (round > 0) return cn_shape_cylinder(core.y + round, core.x + round, round, result);
    return cn_shape_cone(core.y, source->cap_radii[upside_down] * scale.x, source->cap_radii[!upside_down] * scale.x,
                         result);
}

static cn_Result map_hull(const Shape* source, const Mat3* map, Shape** result) {
    float points[HULL_MAX_VERTICES][3];
    Vec3 origin = mat3_mul(map, source->centroid);
    for (int32_t i = 0; i < source->hull->vertex_count; i++) {
        Vec3 p = mat3_mul(map, hull_vertex(source->hull, i));
        if (!vec3_within(vec3_add(origin, p), CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
        points[i][0] = p.x;
        points[i][1] = p.y;
        points[i][2] = p.z;
    }
    float radius = source->radius * length_of(map->x);
    if (!(radius <= CN_MAX_SIZE)) return CN_INVALID_ARGUMENT;
    Hull* hull;
    Vec3 center;
    cn_Result built = hull_build((const float*)points, source->hull->vertex_count, &hull, &center);
    return built == CN_OK ? shape_from_core(hull, vec3_add(origin, center), radius, result) : built;
}

// The second moments C become |det M| M C Mᵀ. Along a principal axis, C is half the other two moments of inertia less
// its own.
static Moments mapped_moments(const Shape* source, const Mat3* map) {
    Moments moments = {.volume = source->volume * fabs(mat3_volume(map))};
    Mat3 axes = mat3_from_quat(source->inertia_rotation);
    Vec3 columns[] = {axes.x, axes.y, axes.z};
    double inertia[] = {source->unit_inertia.x, source->unit_inertia.y, source->unit_inertia.z};
    for (int32_t i = 0; i < 3; i++) {
        double spread = (inertia[(i + 1) % 3] + inertia[(i + 2) % 3] - inertia[i]) / 2;
        // Rounding can take all of a very thin shape's spread. None has less than the ball inside it.
        spread = max_d(spread, (double)source->inner_radius * source->inner_radius / 5);
        Vec3d axis = mat3_mul_wide(map, vec3_widen(columns[i]));
        moments_add_product(&moments, axis, axis, spread * moments.volume);
    }
    return moments;
}

cn_Result shape_stretched(Shape* source, const Mat3* map, Shape** result) {
    Shape draft = {.kind = SHAPE_STRETCHED, .centroid = mat3_mul(map, source->centroid), .source = source, .map = *map};
    Mat3 identity = mat3_from_quat(QUAT_IDENTITY);
    Vec3 low;
    Vec3 high;
    convex_extent(&draft, &identity, &low, &high);
    Vec3 half = vec3_scale(vec3_sub(high, low), 0.5F);
    if (!size_is_valid(half.x) || !size_is_valid(half.y) || !size_is_valid(half.z) ||
        !vec3_within(draft.centroid, CN_MAX_SIZE)) {
        return CN_INVALID_ARGUMENT;
    }
    double least;
    double greatest;
    map_stretches(map, &least, &greatest);
    if (!(least > 0)) return CN_INVALID_ARGUMENT;
    draft.half_extents = half;
    draft.box_center = vec3_scale(vec3_add(high, low), 0.5F);
    draft.inner_radius = (float)(least * source->inner_radius);
    draft.core_radius =
        min_f((float)(greatest * (source->core_radius + source->radius)), length_of(vec3_max(vec3_neg(low), high)));
    shape_weigh(&draft, mapped_moments(source, map));
    cn_Result published = shape_publish(&draft, result);
    if (published == CN_OK) cn_shape_retain(source);
    return published;
}

cn_Result convex_mapped(Shape* source, const Mat3* map, Quat* turn, Shape** result) {
    Mat3 m = *map;
    if (source->kind == SHAPE_STRETCHED) {
        m = mat3_after(map, &source->map);
        source = source->source;
    }
    if (!in_range(fabs(mat3_volume(&m)), DBL_MIN, DBL_MAX)) return CN_INVALID_ARGUMENT;
    if (turn != NULL) *turn = QUAT_IDENTITY;
    Vec3 scale = {length_of(m.x), length_of(m.y), length_of(m.z)};
    bool square = are_square(m.x, m.y) && are_square(m.y, m.z) && are_square(m.z, m.x);
    bool circular = square && same_length(scale.x, scale.z);
    bool uniform = circular && same_length(scale.x, scale.y);
    if (source->radius > 0 && !uniform) return shape_stretched(source, &m, result);

    bool keeps_kind = source->kind == SHAPE_CONE ? circular : square && source->kind != SHAPE_HULL;
    if (keeps_kind && (is_diagonal(&m) || source->kind == SHAPE_SPHERE))
        return scale_primitive(source, scale, m.y.y < 0, result);
    if (keeps_kind && turn != NULL) {
        *turn = turn_of(&m);
        return scale_primitive(source, scale, false, result);
    }
    return source->hull != NULL ? map_hull(source, &m, result) : shape_stretched(source, &m, result);
}
