// A line passes through a triangle if it goes the same way round all three edges: if d · (a × e) has one sign, where e
// is an edge from a, and a is taken from the line's origin. In exact arithmetic that leaves no gap at a shared edge or
// vertex. The two tests here, a rough one in lanes and a final one in doubles, allow for all of their rounding, so they
// leave no gap either.
#define CN_OPTIMIZE_FOR_SPEED

#include "shapes/surface_data.h"

// A share of a triangle's size, by which it counts as larger. Otherwise rays would slip through the cracks that
// rounding leaves at T-junctions. This closes most of them.
// Test: c/surface_contact_test "hardly_a_ray_slips_through_a_t_junction".
#define OVERLAP (1.0 * FLT_EPSILON)

// The squared cosine between a ray and a triangle's normal, and a guard on dividing by that cosine. Below this the ray
// lies in the triangle's plane and misses. At a cosine of 1e-11, the rounding of doubles is 2e-5 of the fraction.
#define EDGE_ON 1e-22

// In the frame of the data.
typedef struct RaySearch {
    Vec3d origin, travel;
    Wide3 rough_origin, direction; // The direction's components sum to 1 in size.
    float origin_size;             // Zero if the rough origin is exact.
    double fraction;               // Of the nearest hit so far.
    int32_t slot;
    Vec3d normal; // Facing the ray.
} RaySearch;

INLINE F4 wide3_size(Wide3 v) {
    return f4_abs(v.x) + f4_abs(v.y) + f4_abs(v.z);
}

INLINE double vec3d_size(Vec3d v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

// A bit for each triangle that the line may pass through.
INLINE uint32_t sieve(const RaySearch* ray, const TriangleGroup* group) {
    Wide3 ab = wide3_sub(group->b, group->a);
    Wide3 ca = wide3_sub(group->a, group->c);
    Wide3 a = wide3_sub(group->a, ray->rough_origin);
    Wide3 moment = wide3_cross(ray->direction, a);
    F4 u = wide3_dot(moment, ab);
    F4 v = wide3_dot(moment, ca);
    F4 w = wide3_dot(ray->direction, wide3_cross(ca, ab)) - u - v;
    F4 size = wide3_size(ab) + wide3_size(ca);
    F4 error = 8 * FLT_EPSILON * size * (wide3_size(a) + size + ray->origin_size);
    return group->lanes & ~mask_bits((f4_min(u, f4_min(v, w)) < -error) & (f4_max(u, f4_max(v, w)) > error));
}

INLINE void test_triangle(const Surface* surface, const TriangleGroup* group, int32_t lane, RaySearch* ray) {
    int32_t slot = group->slots[lane];
    if (surface->flags[slot] & FLAG_HOLE) return;
    Vec3d corner = vec3_widen(wide3_lane(&group->a, lane));
    Vec3d ab = vec3d_sub(vec3_widen(wide3_lane(&group->b, lane)), corner);
    Vec3d ca = vec3d_sub(corner, vec3_widen(wide3_lane(&group->c, lane)));
    Vec3d normal = vec3d_cross(ca, ab);
    double approach = vec3d_dot(normal, ray->travel);
    if (!surface->data.double_sided && (approach > 0) != surface->data.clockwise) return;
    if (approach * approach <= EDGE_ON * vec3d_length_squared(normal) * vec3d_length_squared(ray->travel)) return;

    Vec3d a = vec3d_sub(corner, ray->origin);
    Vec3d moment = vec3d_cross(ray->travel, a);
    double sign = approach > 0 ? 1 : -1;
    double u = sign * vec3d_dot(moment, ab);
    double v = sign * vec3d_dot(moment, ca);
    double size = vec3d_size(ab) + vec3d_size(ca);
    double error = 8 * DBL_EPSILON * size * (vec3d_size(a) + size) * vec3d_size(ray->travel);
    if (min_d(min_d(u, v), fabs(approach) - u - v) < -(error + OVERLAP * fabs(approach))) return;

    double fraction = vec3d_dot(normal, a) / approach;
    if (fraction < 0 || fraction > ray->fraction) return;
    if (fraction == ray->fraction && ray->slot != NONE &&
        slot_index(&surface->data, slot) > slot_index(&surface->data, ray->slot)) {
        return;
    }
    ray->fraction = fabs(fraction);
    ray->slot = slot;
    ray->normal = vec3d_scale(normal, -sign);
}

bool surface_ray_cast(const Shape* shape, Vec3 origin, Vec3 travel, float limit, SurfaceHit* hit) {
    if (vec3_is_zero(travel) || shape->rest_mesh != NULL) return false;
    const Surface* surface = shape->surface;
    bool mapped = surface->original != NULL;
    RaySearch ray = {.origin = vec3_widen(origin), .travel = vec3_widen(travel), .fraction = limit, .slot = NONE};
    F4 rounding = f4(0);
    if (mapped) {
        ray.origin = mat3d_mul(&surface->inverse, ray.origin);
        ray.travel = mat3d_mul(&surface->inverse, ray.travel);
        origin = vec3d_round(ray.origin);
        ray.origin_size = (float)vec3d_size(ray.origin);
        rounding = f4_abs(row_from_vec3(origin)) * (2 * FLT_EPSILON);
    }
    ray.rough_origin = wide3(origin);
    ray.direction = wide3(vec3d_round(vec3d_scale(ray.travel, 1 / vec3d_size(ray.travel))));

    PackedSweep sweep;
    Box start = {row_from_vec3(origin) - rounding, row_from_vec3(origin) + rounding};
    packed_sweep_begin(&sweep, surface->data.nodes, &start, vec3d_round(ray.travel));
    TrieSearch tiles;
    if (surface->data.tiles != NULL)
        trie_search_begin(&tiles, surface->data.tiles, TRIE_SWEEP, &start, vec3d_round(ray.travel));
    for (int32_t leaf; (leaf = surface_sweep_next(&surface->data, &sweep, &tiles, (float)ray.fraction)) != NONE;) {
        for (int32_t which = 0; which < groups_per_leaf(&surface->data); which++) {
            TriangleGroup group;
            leaf_group(&surface->data, leaf, which, &group);
            for (uint32_t bits = sieve(&ray, &group); bits != 0; bits &= bits - 1) {
                test_triangle(surface, &group, __builtin_ctz(bits), &ray);
            }
        }
    }
    if (ray.slot == NONE) return false;
    if (mapped) {
        // Normals go by the inverse transpose.
        Mat3d rows = mat3d_transpose(&surface->inverse);
        ray.normal = mat3d_mul(&rows, ray.normal);
    }
    *hit = (SurfaceHit){(float)ray.fraction, vec3d_round(vec3d_normalize(ray.normal)),
                        slot_index(&surface->data, ray.slot), slot_material(surface, ray.slot)};
    return true;
}
