#define CN_OPTIMIZE_FOR_SPEED

#include "geometry/simplex.h"

static void keep_nearer(Blend* best, const Blend* other) {
    if (other->distance_squared < best->distance_squared) *best = *other;
}

static void offer_segment(const SimplexCorner* corners, int i, int j, Blend* best) {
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

// A corner's weight is the signed area that the origin's projection makes with the opposite edge. If any weight is not
// positive, the nearest point is on an edge opposite such a corner.
static void offer_triangle(const SimplexCorner* corners, int i, int j, int k, Blend* best) {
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
static void offer_tetrahedron(const SimplexCorner* corners, Blend* best) {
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
    if (!inside) return;
    *best = (Blend){0};
    for (int i = 0; i < 4; i++) best->weight[i] = volumes[i] / total;
}

bool simplex_advance(Simplex* simplex, SimplexCorner corner) {
    SimplexCorner* corners = simplex->corners;
    int32_t count = simplex->count;
    corners[count] = corner;
    Blend next = {.distance_squared = DBL_MAX};
    if (count == 1) offer_segment(corners, 0, 1, &next);
    if (count == 2) offer_triangle(corners, 0, 1, 2, &next);
    if (count == 3) offer_tetrahedron(corners, &next);
    if (!(next.distance_squared < simplex->nearest.distance_squared)) return false;

    simplex->nearest = next;
    simplex->count = 0;
    for (int32_t i = 0; i <= count; i++) {
        if (next.weight[i] <= 0) continue;
        simplex->nearest.weight[simplex->count] = next.weight[i];
        corners[simplex->count++] = corners[i];
    }
    return true;
}

Vec3 simplex_point_on_a(const Simplex* simplex) {
    Vec3 point = {0, 0, 0};
    for (int32_t i = 0; i < simplex->count; i++) {
        point = vec3_add_scaled(point, simplex->corners[i].on_a, (float)simplex->nearest.weight[i]);
    }
    return point;
}
