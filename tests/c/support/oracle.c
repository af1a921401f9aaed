#include "oracle.h"

void solid_place(Solid* solid, const Shape* shape, const Basis* rotation, Vec3d centroid) {
    solid->is_curved = shape->kind >= SHAPE_CONE;
    solid->radius = shape->radius;
    solid->map = *rotation;
    solid->ball = 0;
    if (shape->kind == SHAPE_STRETCHED) {
        Basis map = basis_widen(&shape->map);
        solid->map = (Basis){basis_apply(rotation, map.x), basis_apply(rotation, map.y), basis_apply(rotation, map.z)};
        rotation = &solid->map;
        shape = shape->source;
        solid->ball = shape->radius;
    }
    const Hull* hull = shape->hull;
    solid->rims[0] = shape->cap_radii[0];
    solid->rims[1] = shape->cap_radii[1];
    solid->triangle_count = 0;
    if (hull == NULL) {
        solid->vertex_count = 2;
        solid->vertices[0] =
            vec3d_add_scaled(centroid, rotation->y, (double)shape->box_center.y - shape->half_extents.y);
        solid->vertices[1] =
            vec3d_add_scaled(centroid, rotation->y, (double)shape->box_center.y + shape->half_extents.y);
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
    Vec3d on_rim = {0, 0, 0};
    Vec3d on_ball = {0, 0, 0};
    if (solid->is_curved) {
        const Basis* map = &solid->map;
        Vec3d d = {vec3d_dot(map->x, direction), vec3d_dot(map->y, direction), vec3d_dot(map->z, direction)};
        on_rim = basis_apply(map, vec3d_normalize(vec3d(d.x, 0, d.z)));
        on_ball = basis_apply(map, vec3d_normalize(d));
    }
    Vec3d best = solid->vertices[0];
    double reach = -DBL_MAX;
    for (int32_t i = 0; i < solid->vertex_count; i++) {
        Vec3d point = i < 2 ? vec3d_add_scaled(solid->vertices[i], on_rim, solid->rims[i]) : solid->vertices[i];
        double along = vec3d_dot(point, direction);
        if (along <= reach) continue;
        best = point;
        reach = along;
    }
    return vec3d_add_scaled(best, on_ball, solid->ball);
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

static Vec3d offset_from_segment(Vec3d start, Vec3d span, Vec3d point) {
    Vec3d offset = vec3d_sub(point, start);
    double t = vec3d_dot(offset, span) / max_d(vec3d_length_squared(span), DBL_MIN);
    return vec3d_add_scaled(offset, span, -min_d(max_d(t, 0), 1));
}

// The shortest way to a point from any edge, or from within any triangle.
static Vec3d offset_from_core(const Solid* solid, Vec3d point) {
    Vec3d best = vec3d_sub(point, solid->vertices[0]);
    for (int32_t i = 0; i < solid->edge_count; i++) {
        keep_shorter(&best, offset_from_segment(solid->vertices[solid->edges[i][0]], edge_span(solid, i), point));
    }
    for (int32_t i = 0; i < solid->triangle_count; i++) {
        const int32_t* t = solid->triangles[i];
        Vec3d normal = triangle_normal(solid, i);
        bool over = true;
        for (int32_t k = 0; k < 3 && over; k++) {
            Vec3d side = vec3d_sub(solid->vertices[t[(k + 1) % 3]], solid->vertices[t[k]]);
            over = vec3d_dot(vec3d_cross(side, vec3d_sub(point, solid->vertices[t[k]])), normal) > 0;
        }
        // No point may slip between two triangles of one face.
        Vec3d first = solid->vertices[t[0]];
        keep_shorter(&best, offset_from_segment(first, vec3d_sub(solid->vertices[t[1]], first), point));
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

// Climbs by random steps, which grow when they help and shrink when they do not.
static Gap climb(const Solid* a, const Solid* b, Vec3d start, Random* random) {
    Gap best = {solids_gap_along(a, b, start), -DBL_MAX, start};
    for (double step = 0.1; step > 1e-6;) {
        Vec3d axis = vec3d_normalize(vec3d_add_scaled(best.normal, random_in_cube(random), step));
        double gap = solids_gap_along(a, b, axis);
        step = gap > best.distance ? min_d(1.5 * step, 0.5) : 0.9 * step;
        if (gap > best.distance) best = (Gap){gap, -DBL_MAX, axis};
    }
    return best;
}

// The directions within an angle of `center`, as a disc in the plane that touches the unit sphere there.
typedef struct Window {
    const Solid *a, *b;
    Vec3d center, u, v;
    double radius;
} Window;

typedef Gap Slice(const Window* window, double fixed, double x);

// Golden sections: they do not stall on a ridge, as a climb may.
static Gap golden_search(const Window* window, Slice* slice, double fixed, double reach) {
    const double ratio = 0.6180339887498949;
    double near = -reach;
    double far = reach;
    Gap best = slice(window, fixed, near + ratio * (far - near));
    for (int32_t i = 0; i < 26; i++) {
        double x = far + ratio * (near - far);
        Gap other = slice(window, fixed, x);
        if (other.distance > best.distance) {
            far = near + ratio * (far - near);
            best = other;
        } else {
            near = far;
            far = x;
        }
    }
    return best;
}

static Gap gap_at(const Window* window, double u, double v) {
    Vec3d axis = vec3d_normalize(vec3d_add_scaled(vec3d_add_scaled(window->center, window->u, u), window->v, v));
    return (Gap){solids_gap_along(window->a, window->b, axis), -DBL_MAX, axis};
}

static Gap best_on_chord(const Window* window, double unused, double u) {
    (void)unused;
    return golden_search(window, gap_at, u, sqrt(window->radius * window->radius - u * u));
}

static Gap search_near(const Solid* a, const Solid* b, Vec3d center, double cosine) {
    Vec3d u = vec3d_normalize(vec3d_cross(center, fabs(center.x) < 0.5 ? vec3d(1, 0, 0) : vec3d(0, 1, 0)));
    Window window = {a, b, center, u, vec3d_cross(center, u), sqrt(1 - cosine * cosine) / cosine};
    return golden_search(&window, best_on_chord, 0, window.radius);
}

static Gap wider(Gap a, Gap b) {
    return b.distance > a.distance ? b : a;
}

static Gap search_directions(const Solid* a, const Solid* b, Vec3d hint, int32_t samples) {
    Random random = {.state = 1};
    Gap best = {-DBL_MAX, -DBL_MAX, {0, 1, 0}};
    for (int32_t i = 0; i < samples; i++) {
        Vec3d axis = random_direction(&random);
        double gap = solids_gap_along(a, b, axis);
        if (gap > best.distance) best = (Gap){gap, -DBL_MAX, axis};
    }
    best = climb(a, b, best.normal, &random);
    return vec3d_length_squared(hint) > 0 ? wider(best, climb(a, b, vec3d_normalize(hint), &random)) : best;
}

static const Solid* solid_at(Vec3d point) {
    static Solid dot = {.vertex_count = 1};
    dot.vertices[0] = point;
    return &dot;
}

double solid_distance_from(const Solid* solid, Vec3d point, Vec3d hint, double enough) {
    if (!solid->is_curved) return solid_distance(solid, point);
    double rough = search_directions(solid, solid_at(point), hint, 30).distance;
    return rough >= enough ? rough : solids_gap_from(solid, solid_at(point), hint).distance;
}

double solid_distance(const Solid* solid, Vec3d point) {
    if (solid->is_curved) return solids_gap(solid, solid_at(point)).distance;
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
    if (a->is_curved || b->is_curved) return search_near(a, b, direction, cosine).distance;
    return best_separating_axis(a, b, direction, cosine).separation;
}

Gap solids_gap(const Solid* a, const Solid* b) {
    return solids_gap_from(a, b, vec3d(0, 0, 0));
}

Gap solids_gap_from(const Solid* a, const Solid* b, Vec3d hint) {
    if (a->is_curved || b->is_curved) {
        // The window follows a ridge for as long as the best is at its border.
        Gap best = search_directions(a, b, hint, 300);
        for (Vec3d last = {0, 0, 0}; vec3d_dot(last, best.normal) < 0.999;) {
            last = best.normal;
            best = wider(best, search_near(a, b, last, 0.998));
        }
        return best;
    }
    double radii = a->radius + b->radius;
    Gap gap = best_separating_axis(a, b, vec3d(0, 0, 0), -1);
    // Two segments enclose nothing, so they are never more than touching. Nor are a flat triangle and a segment in its
    // plane.
    bool flat = a->triangle_count + b->triangle_count == 2 && gap.separation + radii > -1e-12 * radii;
    if (a->triangle_count + b->triangle_count > 0 && !flat && gap.separation + radii <= 0) return gap;
    Vec3d offset = offset_between_cores(a, b);
    return (Gap){vec3d_length(offset) - radii, gap.separation, vec3d_normalize(offset)};
}
