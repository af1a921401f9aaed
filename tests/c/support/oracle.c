#include "oracle.h"

void solid_place(Solid* solid, const Shape* shape, const Basis* rotation, Vec3d centroid) {
    const Hull* hull = shape->hull;
    solid->radius = shape->radius;
    solid->triangle_count = 0;
    if (hull == NULL) {
        solid->vertex_count = 2;
        solid->vertices[0] = vec3d_add_scaled(centroid, rotation->y, -shape->half_extents.y);
        solid->vertices[1] = vec3d_add_scaled(centroid, rotation->y, shape->half_extents.y);
        solid->edge_count = 1;
        solid->edges[0][0] = 0;
        solid->edges[0][1] = 1;
        return;
    }
    solid->vertex_count = hull->vertex_count;
    for (int32_t i = 0; i < hull->vertex_count; i++) {
        solid->vertices[i] = vec3d_add(centroid, basis_apply(rotation, vec3_widen(hull_vertex(hull, i))));
    }
    solid->edge_count = hull->edge_count;
    for (int32_t i = 0; i < hull->edge_count; i++) {
        solid->edges[i][0] = hull->edges[i].tail;
        solid->edges[i][1] = hull->edges[i].head;
    }
    for (int32_t face = 0; face < hull->face_count; face++) {
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++) {
            int32_t* triangle = solid->triangles[solid->triangle_count++];
            triangle[0] = hull->face_vertices[hull->face_start[face]];
            triangle[1] = hull->face_vertices[i - 1];
            triangle[2] = hull->face_vertices[i];
        }
    }
}

Vec3d solid_support(const Solid* solid, Vec3d direction) {
    int32_t best = 0;
    double reach = -DBL_MAX;
    for (int32_t i = 0; i < solid->vertex_count; i++) {
        double along = vec3d_dot(solid->vertices[i], direction);
        if (along <= reach) continue;
        best = i;
        reach = along;
    }
    return solid->vertices[best];
}

double solids_gap_along(const Solid* a, const Solid* b, Vec3d axis) {
    Vec3d between = vec3d_sub(solid_support(b, vec3d_scale(axis, -1)), solid_support(a, axis));
    return vec3d_dot(between, axis) - a->radius - b->radius;
}

static Vec3d edge_span(const Solid* solid, int32_t edge) {
    return vec3d_sub(solid->vertices[solid->edges[edge][1]], solid->vertices[solid->edges[edge][0]]);
}

static Vec3d triangle_normal(const Solid* solid, int32_t index) {
    const int32_t* t = solid->triangles[index];
    Vec3d origin = solid->vertices[t[0]];
    return vec3d_normalize(
        vec3d_cross(vec3d_sub(solid->vertices[t[1]], origin), vec3d_sub(solid->vertices[t[2]], origin)));
}

static void keep_shorter(Vec3d* best, Vec3d candidate) {
    if (vec3d_length_squared(candidate) < vec3d_length_squared(*best)) *best = candidate;
}

// The shortest way to a point from any edge, or from within any triangle.
static Vec3d offset_from_core(const Solid* solid, Vec3d point) {
    Vec3d best = vec3d_sub(point, solid->vertices[0]);
    for (int32_t i = 0; i < solid->edge_count; i++) {
        Vec3d span = edge_span(solid, i);
        Vec3d offset = vec3d_sub(point, solid->vertices[solid->edges[i][0]]);
        double t = vec3d_dot(offset, span) / max_d(vec3d_length_squared(span), DBL_MIN);
        keep_shorter(&best, vec3d_add_scaled(offset, span, -min_d(max_d(t, 0), 1)));
    }
    for (int32_t i = 0; i < solid->triangle_count; i++) {
        const int32_t* t = solid->triangles[i];
        Vec3d normal = triangle_normal(solid, i);
        bool over = true;
        for (int32_t k = 0; k < 3 && over; k++) {
            Vec3d side = vec3d_sub(solid->vertices[t[(k + 1) % 3]], solid->vertices[t[k]]);
            // A little generous, so that no point slips between two triangles of one face.
            over = vec3d_dot(vec3d_cross(side, vec3d_sub(point, solid->vertices[t[k]])), normal) >
                   -1e-12 * vec3d_length_squared(side);
        }
        if (over) keep_shorter(&best, vec3d_scale(normal, vec3d_dot(normal, vec3d_sub(point, solid->vertices[t[0]]))));
    }
    return best;
}

// Inside, the triangles fill the whole sky: their solid angles (Van Oosterom and Strackee) add up to 4π, not zero.
static bool core_contains(const Solid* solid, Vec3d point) {
    double half_angles = 0;
    for (int32_t i = 0; i < solid->triangle_count; i++) {
        Vec3d a = vec3d_normalize(vec3d_sub(solid->vertices[solid->triangles[i][0]], point));
        Vec3d b = vec3d_normalize(vec3d_sub(solid->vertices[solid->triangles[i][1]], point));
        Vec3d c = vec3d_normalize(vec3d_sub(solid->vertices[solid->triangles[i][2]], point));
        half_angles += atan2(vec3d_dot(a, vec3d_cross(b, c)), 1 + vec3d_dot(a, b) + vec3d_dot(b, c) + vec3d_dot(c, a));
    }
    return half_angles > PI;
}

double solid_distance(const Solid* solid, Vec3d point) {
    double distance = vec3d_length(offset_from_core(solid, point));
    return (core_contains(solid, point) ? -distance : distance) - solid->radius;
}

// The shortest way from one core to the other, if they do not overlap: from a vertex, or between crossing edges.
static Vec3d offset_between_cores(const Solid* a, const Solid* b) {
    Vec3d best = vec3d_sub(b->vertices[0], a->vertices[0]);
    for (int32_t i = 0; i < b->vertex_count; i++) keep_shorter(&best, offset_from_core(a, b->vertices[i]));
    for (int32_t i = 0; i < a->vertex_count; i++) {
        keep_shorter(&best, vec3d_scale(offset_from_core(b, a->vertices[i]), -1));
    }
    for (int32_t i = 0; i < a->edge_count; i++) {
        for (int32_t j = 0; j < b->edge_count; j++) {
            Vec3d u = edge_span(a, i);
            Vec3d v = edge_span(b, j);
            Vec3d n = vec3d_cross(u, v);
            if (vec3d_length_squared(n) == 0) continue;
            Vec3d offset = vec3d_sub(b->vertices[b->edges[j][0]], a->vertices[a->edges[i][0]]);
            double s = vec3d_dot(vec3d_cross(offset, v), n) / vec3d_length_squared(n);
            double t = vec3d_dot(vec3d_cross(offset, u), n) / vec3d_length_squared(n);
            if (in_range(s, 0, 1) && in_range(t, 0, 1)) {
                keep_shorter(&best, vec3d_add_scaled(vec3d_add_scaled(offset, v, t), u, -s));
            }
        }
    }
    return best;
}

typedef struct AxisSearch {
    const Solid *a, *b;
    Vec3d direction;
    double cosine;
    Gap best;
} AxisSearch;

static void try_axis(AxisSearch* search, Vec3d axis) {
    if (vec3d_length_squared(axis) == 0 || vec3d_dot(axis, search->direction) < search->cosine) return;
    double separation = solids_gap_along(search->a, search->b, axis);
    if (separation > search->best.separation) search->best = (Gap){separation, separation, axis};
}

static Gap best_separating_axis(const Solid* a, const Solid* b, Vec3d direction, double cosine) {
    AxisSearch search = {a, b, direction, cosine, {.separation = -DBL_MAX}};
    for (int32_t i = 0; i < a->triangle_count; i++) try_axis(&search, triangle_normal(a, i));
    for (int32_t i = 0; i < b->triangle_count; i++) try_axis(&search, vec3d_scale(triangle_normal(b, i), -1));
    for (int32_t i = 0; i < a->edge_count; i++) {
        for (int32_t j = 0; j < b->edge_count; j++) {
            Vec3d axis = vec3d_normalize(vec3d_cross(edge_span(a, i), edge_span(b, j)));
            try_axis(&search, axis);
            try_axis(&search, vec3d_scale(axis, -1));
        }
    }
    return search.best;
}

double solids_separation_near(const Solid* a, const Solid* b, Vec3d direction, double cosine) {
    return best_separating_axis(a, b, direction, cosine).separation;
}

Gap solids_gap(const Solid* a, const Solid* b) {
    double radii = a->radius + b->radius;
    Gap gap = best_separating_axis(a, b, vec3d(0, 0, 0), -1);
    // Two segments enclose nothing, so they are never more than touching.
    if (a->triangle_count + b->triangle_count > 0 && gap.separation + radii <= 0) return gap;
    Vec3d offset = offset_between_cores(a, b);
    return (Gap){vec3d_length(offset) - radii, gap.separation, vec3d_normalize(offset)};
}
