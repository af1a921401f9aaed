// A swollen hull is its core, a slab on each face, a wedge of a cylinder on each edge and a sector of a ball at each
// vertex (Steiner's decomposition). Each has its moments in closed form.
#define CN_OPTIMIZE_FOR_SIZE

#include "math/trig.h"
#include "shapes/kinds.h"

EdgeArc hull_edge_arc(const Hull* hull, HullEdge edge) {
    Vec3d left = vec3_widen(hull_normal(hull, edge.left));
    Vec3d right = vec3_widen(hull_normal(hull, edge.right));
    Vec3d along =
        vec3d_normalize(vec3d_sub(vec3_widen(hull_vertex(hull, edge.head)), vec3_widen(hull_vertex(hull, edge.tail))));
    // Both terms point to the middle; one vanishes on a knife edge and the other on a flat one.
    Vec3d middle = vec3d_normalize(vec3d_add(vec3d_add(left, right), vec3d_cross(along, vec3d_sub(left, right))));
    double angle = trig_atan2(vec3d_length(vec3d_cross(left, right)), vec3d_dot(left, right));
    return (EdgeArc){along, middle, vec3d_cross(along, middle), angle};
}

// A piece whose points are p + q, from the integrals of 1 and q. That of q qᵀ is left to the caller.
static void add_piece(Moments* moments, Vec3d p, double volume, Vec3d first) {
    moments->volume += volume;
    moments->first = vec3d_add(moments->first, vec3d_add_scaled(first, p, volume));
    moments_add_product(moments, p, vec3d_add_scaled(vec3d_scale(first, 2), p, volume), 1);
}

// The mean of p pᵀ over a simplex of n corners, with sum s, is (Σ v vᵀ + s sᵀ) / n (n + 1). The triangle is the base of
// a tetrahedron from the origin, and of a slab.
static void add_triangle(Moments* moments, Vec3d a, Vec3d b, Vec3d c, Vec3d normal, double r) {
    Vec3d twice_area = vec3d_cross(vec3d_sub(b, a), vec3d_sub(c, a));
    double inner = vec3d_dot(a, twice_area) / 6;
    double slab = vec3d_dot(normal, twice_area) / 2 * r;
    Vec3d sum = vec3d_add(a, vec3d_add(b, c));
    Vec3d terms[] = {a, b, c, sum};
    for (int32_t k = 0; k < 4; k++) moments_add_product(moments, terms[k], terms[k], inner / 20 + slab / 12);
    moments_add_product(moments, normal, vec3d_add_scaled(sum, normal, r), slab * r / 3);
    moments->volume += inner + slab;
    moments->first =
        vec3d_add_scaled(vec3d_add_scaled(moments->first, sum, inner / 4 + slab / 3), normal, slab * r / 2);
}

// The wedge, and what the edge adds to the sectors at its ends: over a patch of the unit sphere, by the divergence
// theorem, ∫ n = Σ θ m / 2 and ∫ n nᵀ = (Ω I + Σ m sᵀ) / 3, for sides of angle θ, inward normal m and s = ∫ n dθ.
static void add_edge(Moments* moments, const Hull* hull, HullEdge edge, double r) {
    Vec3d tail = vec3_widen(hull_vertex(hull, edge.tail));
    Vec3d head = vec3_widen(hull_vertex(hull, edge.head));
    double length = vec3d_length(vec3d_sub(head, tail));
    EdgeArc arc = hull_edge_arc(hull, edge);
    SinCos half = trig_sin_cos(arc.angle / 2);
    double volume = length * arc.angle * r * r / 2;
    add_piece(moments, vec3d_scale(vec3d_add(tail, head), 0.5), volume,
              vec3d_scale(arc.middle, length * 2 * half.sin * r * r * r / 3));
    double r4 = r * r * r * r;
    moments_add_product(moments, arc.along, arc.along, volume * length * length / 12);
    moments_add_product(moments, arc.middle, arc.middle, length * r4 / 4 * (arc.angle / 2 + half.sin * half.cos));
    moments_add_product(moments, arc.across, arc.across, length * r4 / 4 * (arc.angle / 2 - half.sin * half.cos));
    // The terms in m sᵀ of the two ends cancel.
    add_piece(moments, head, 0, vec3d_scale(arc.along, r4 / 8 * arc.angle));
    add_piece(moments, tail, 0, vec3d_scale(arc.along, -r4 / 8 * arc.angle));
}

// A sector's solid angle Ω is 2π less the angles of the faces at its vertex, and the sectors make one ball.
static void add_sectors(Moments* moments, const Hull* hull, double r) {
    Vec3d zero = {0, 0, 0};
    double per_angle = r * r * r / 3;
    for (int32_t v = 0; v < hull->vertex_count; v++)
        add_piece(moments, vec3_widen(hull_vertex(hull, v)), 2 * PI * per_angle, zero);
    for (int32_t face = 0; face < hull->face_count; face++) {
        const uint16_t* loop = &hull->face_vertices[hull->face_start[face]];
        int32_t count = hull->face_start[face + 1] - hull->face_start[face];
        for (int32_t i = 0; i < count; i++) {
            Vec3d at = vec3_widen(hull_vertex(hull, loop[i]));
            Vec3d next = vec3d_sub(vec3_widen(hull_vertex(hull, loop[(i + 1) % count])), at);
            Vec3d previous = vec3d_sub(vec3_widen(hull_vertex(hull, loop[(i + count - 1) % count])), at);
            double turn = trig_atan2(vec3d_dot(vec3d_cross(previous, next), vec3_widen(hull_normal(hull, face))),
                                     -vec3d_dot(previous, next));
            add_piece(moments, at, -(PI + turn) * per_angle, zero);
        }
    }
    for (int32_t i = 0; i < 3; i++) moments->second[i][i] += 4 * PI / 5 * per_angle * r * r;
}

Moments hull_moments(const Hull* hull, double radius) {
    Moments moments = {0};
    for (int32_t face = 0; face < hull->face_count; face++) {
        Vec3d a = vec3_widen(hull_vertex(hull, hull->face_vertices[hull->face_start[face]]));
        for (int32_t i = hull->face_start[face] + 2; i < hull->face_start[face + 1]; i++) {
            add_triangle(&moments, a, vec3_widen(hull_vertex(hull, hull->face_vertices[i - 1])),
                         vec3_widen(hull_vertex(hull, hull->face_vertices[i])), vec3_widen(hull_normal(hull, face)),
                         radius);
        }
    }
    if (radius == 0) return moments;
    for (int32_t i = 0; i < hull->edge_count; i++) add_edge(&moments, hull, hull->edges[i], radius);
    add_sectors(&moments, hull, radius);
    return moments;
}
