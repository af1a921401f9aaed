#include "geometry/gjk.h"

#include "geometry/support.h"
#include "math/vector_double.h"

// Distance falls at every iteration, so this only bounds the cost.
#define MAX_ITERATIONS 48

// The simplex is kept in doubles: a pebble against a cliff makes triangles too thin for floats.
typedef struct Corner {
    Vec3d at; // A vertex of B less a vertex of A.
    int32_t a, b;
} Corner;

// Weights that place a point in the simplex; a corner whose weight is zero is not needed.
typedef struct Blend {
    double weight[4];
    Vec3d at;
    double distance_squared;
} Blend;

static void keep_nearer(Blend* best, const Blend* other) {
    if (other->distance_squared < best->distance_squared) *best = *other;
}

static void offer_segment(const Corner* corners, int i, int j, Blend* best) {
    Vec3d p = corners[i].at;
    Vec3d span = vec3d_sub(corners[j].at, p);
    double along = -vec3d_dot(p, span);
    double squared = vec3d_dot(span, span);
    double t = along <= 0 ? 0 : along >= squared ? 1 : along / squared;
    Blend blend = {.at = vec3d_add_scaled(p, span, t)};
    blend.weight[i] = 1 - t;
    blend.weight[j] = t;
    blend.distance_squared = vec3d_dot(blend.at, blend.at);
    keep_nearer(best, &blend);
}

// A corner's weight is the signed area that the origin's shadow makes with the opposite edge. If one is not positive,
// the nearest point is on such an edge.
static void offer_triangle(const Corner* corners, int i, int j, int k, Blend* best) {
    Vec3d p = corners[i].at;
    Vec3d q = corners[j].at;
    Vec3d r = corners[k].at;
    Vec3d n = vec3d_cross(vec3d_sub(q, p), vec3d_sub(r, p));
    double u = vec3d_dot(vec3d_cross(q, r), n);
    double v = vec3d_dot(vec3d_cross(r, p), n);
    double w = vec3d_dot(vec3d_cross(p, q), n);
    if (u <= 0) offer_segment(corners, j, k, best);
    if (v <= 0) offer_segment(corners, k, i, best);
    if (w <= 0) offer_segment(corners, i, j, best);
    if (u <= 0 || v <= 0 || w <= 0) return;

    double height = vec3d_dot(p, n) / vec3d_dot(n, n);
    Blend blend = {.at = vec3d_scale(n, height)};
    blend.weight[i] = u / (u + v + w);
    blend.weight[j] = v / (u + v + w);
    blend.weight[k] = w / (u + v + w);
    blend.distance_squared = vec3d_dot(blend.at, blend.at);
    keep_nearer(best, &blend);
}

// The same with signed volumes. If all are positive the origin is inside.
static void offer_tetrahedron(const Corner* corners, Blend* best) {
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    double volumes[4];
    double total = 0;
    for (int i = 0; i < 4; i++) {
        volumes[i] = vec3d_dot(corners[faces[i][0]].at, vec3d_cross(corners[faces[i][1]].at, corners[faces[i][2]].at));
        total += volumes[i];
    }
    bool inside = true;
    for (int i = 0; i < 4; i++) {
        if (volumes[i] * total > 0) continue;
        inside = false;
        offer_triangle(corners, faces[i][0], faces[i][1], faces[i][2], best);
    }
    if (inside) best->distance_squared = 0;
}

static Vec3 direction_of(const Blend* blend) {
    return vec3d_round(vec3d_scale(blend->at, 1 / sqrt(blend->distance_squared)));
}

static Corner make_corner(const Hull* a, const Hull* b, const Transform* b_in_a, int32_t index_a, int32_t index_b) {
    Vec3 p = hull_vertex(a, index_a);
    Vec3 q = transform_point(b_in_a, hull_vertex(b, index_b));
    return (Corner){vec3d_sub(vec3_widen(q), vec3_widen(p)), index_a, index_b};
}

static Nearest describe(const Hull* a, const Corner* corners, int count, const Blend* blend) {
    Nearest nearest = {.distance = (float)sqrt(blend->distance_squared), .normal = direction_of(blend)};
    nearest.vertices_a[0] = corners[0].a;
    for (int i = 0; i < count; i++) {
        nearest.on_a = vec3_add_scaled(nearest.on_a, hull_vertex(a, corners[i].a), (float)blend->weight[i]);
        if (i > 0 && (corners[i].a == corners[0].a || corners[i].a == corners[i - 1].a)) continue;
        nearest.vertices_a[1] = corners[i].a;
        nearest.vertex_count_a++;
    }
    return nearest;
}

Nearest gjk_nearest(const Hull* a, const Hull* b, const Transform* b_in_a, int32_t start_a) {
    Corner corners[4] = {make_corner(a, b, b_in_a, start_a, 0)};
    int count = 1;
    Blend blend = {{1}, corners[0].at, vec3d_dot(corners[0].at, corners[0].at)};
    for (int iteration = 0; iteration < MAX_ITERATIONS && blend.distance_squared > 0; iteration++) {
        Vec3 toward_b = direction_of(&blend);
        int32_t index_b = hull_support(b, mat3_transpose_mul(&b_in_a->rotation, vec3_neg(toward_b))).index;
        corners[count] = make_corner(a, b, b_in_a, hull_support(a, toward_b).index, index_b);
        // Done when no point of the difference is nearer along this direction than the one in hand.
        if (vec3d_dot(corners[count].at, blend.at) >= blend.distance_squared * (1 - 1e-7)) break;

        Blend next = {.distance_squared = DBL_MAX};
        if (count == 1) offer_segment(corners, 0, 1, &next);
        if (count == 2) offer_triangle(corners, 0, 1, 2, &next);
        if (count == 3) offer_tetrahedron(corners, &next);
        if (!(next.distance_squared < blend.distance_squared)) break;

        blend = next;
        int kept = 0;
        for (int i = 0; i <= count; i++) {
            if (next.weight[i] <= 0) continue;
            blend.weight[kept] = next.weight[i];
            corners[kept++] = corners[i];
        }
        count = kept;
    }
    return blend.distance_squared > 0 ? describe(a, corners, count, &blend) : (Nearest){0};
}
