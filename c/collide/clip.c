#include "collide/clip.h"

#include "collide/pairings.h"
#include "geometry/support.h"

// Each side of the reference face adds at most one corner to a convex polygon.
#define MAX_CORNERS (2 * HULL_MAX_VERTICES)

// An edge is labelled by the vertex that it leads to, plus this if it belongs to the reference face.
#define REFERENCE_LABEL HULL_MAX_VERTICES

// When points are thinned out a later one must be this much better, so that rounding does not choose between equals.
#define CHALLENGE 1.05F

// A corner is named by the edges that meet at it.
typedef struct Corner {
    Vec3 at;
    uint16_t edge_in, edge_out;
} Corner;

// One pass of Sutherland and Hodgman's clipping: keeps what lies behind the plane through `origin`.
static int32_t clip_to_side(const Corner* in, int32_t count, Vec3 origin, Vec3 outward, uint16_t label, Corner* out) {
    int32_t kept = 0;
    const Corner* from = &in[count - 1];
    float from_height = vec3_dot(outward, vec3_sub(from->at, origin));
    // Rounding can bend a sliver so that it crosses more than twice, hence the check for room.
    for (int32_t i = 0; i < count && kept + 2 <= MAX_CORNERS + 1; i++) {
        const Corner* to = &in[i];
        float to_height = vec3_dot(outward, vec3_sub(to->at, origin));
        if ((from_height > 0) != (to_height > 0)) {
            Vec3 at = vec3_add_scaled(from->at, vec3_sub(to->at, from->at), from_height / (from_height - to_height));
            out[kept++] = to_height > 0 ? (Corner){at, to->edge_in, label} : (Corner){at, label, to->edge_in};
        }
        if (!(to_height > 0)) out[kept++] = *to;
        from = to;
        from_height = to_height;
    }
    return kept;
}

// Twice the area of a triangle, positive if it is counter-clockwise about the normal.
INLINE float signed_area(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

INLINE void challenge(Extreme* best, int32_t index, float value) {
    if (value > CHALLENGE * best->value) *best = (Extreme){index, value};
}

// Picks the deepest corner, the farthest from it, and the farthest on each side of the line between them. If that line
// is a side of the polygon, the last is the corner that adds most to the triangle.
static int32_t choose_corners(const Corner* corners, const float* gaps, int32_t count, Vec3 normal, float slop,
                              int32_t chosen[MANIFOLD_MAX_POINTS]) {
    int32_t first = 0;
    for (int32_t i = 1; i < count; i++) {
        if (gaps[i] < gaps[first] - 0.05F * slop) first = i;
    }
    Vec3 a = corners[first].at;
    Extreme second = {NONE, 0};
    for (int32_t i = 0; i < count; i++) challenge(&second, i, vec3_length_squared(vec3_sub(corners[i].at, a)));
    chosen[0] = first;
    if (second.index == NONE) return 1;

    Vec3 b = corners[second.index].at;
    Extreme third = {NONE, 0};
    for (int32_t i = 0; i < count; i++) challenge(&third, i, fabsf(signed_area(a, b, corners[i].at, normal)));
    chosen[1] = second.index;
    if (third.index == NONE) return 2;

    Vec3 c = corners[third.index].at;
    Vec3 inside_out = signed_area(a, b, c, normal) > 0 ? vec3_neg(normal) : normal;
    Extreme fourth = {NONE, 0};
    for (int32_t i = 0; i < count; i++) {
        Vec3 p = corners[i].at;
        float added = max_f(signed_area(a, b, p, inside_out), signed_area(b, c, p, inside_out));
        challenge(&fourth, i, max_f(added, signed_area(c, a, p, inside_out)));
    }
    chosen[2] = third.index;
    chosen[3] = fourth.index;
    return fourth.index == NONE ? 3 : 4;
}

// How far along `up` the lowest vertex that is not on `face` lies.
static float lowest_off_face(const Hull* hull, int32_t face, Vec3 up, float slop) {
    Wide3 normal = wide3(hull_normal(hull, face));
    F4 below_face = f4(hull_offset(hull, face) - 0.05F * slop);
    F4 lowest = f4(FLT_MAX);
    for (int32_t g = 0; g * LANES < hull->vertex_count; g++) {
        Wide3 vertices = vertex_group(&hull->vertices[g]);
        lowest =
            f4_min(lowest, f4_select(wide3_dot(vertices, normal) < below_face, wide3_dot(vertices, wide3(up)), lowest));
    }
    return f4_least(lowest);
}

void clip_faces(const CollideInput* input, const Axis* axis, Manifold* manifold) {
    // The work is done in the frame of the hull that has the reference face.
    bool flipped = axis->kind == AXIS_FACE_B;
    const Hull* reference = flipped ? input->b->hull : input->a->hull;
    const Hull* incident = flipped ? input->a->hull : input->b->hull;
    Transform incident_pose = flipped ? transform_inverse(&input->b_in_a) : input->b_in_a;
    int32_t face = flipped ? axis->index_b : axis->index_a;
    Vec3 normal = hull_normal(reference, face);
    float offset = hull_offset(reference, face);

    Vec3 down = mat3_transpose_mul(&incident_pose.rotation, vec3_neg(normal));
    int32_t opposed = hull_aligned_face(incident, hull_support(incident, down).index, down).index;
    Corner buffers[2][MAX_CORNERS + 1];
    Corner* corners = buffers[0];
    const uint16_t* loop = &incident->face_vertices[incident->face_start[opposed]];
    int32_t count = incident->face_start[opposed + 1] - incident->face_start[opposed];
    for (int32_t i = 0; i < count; i++) {
        Vec3 at = transform_point(&incident_pose, hull_vertex(incident, loop[i]));
        corners[i] = (Corner){at, loop[i], loop[i + 1 < count ? i + 1 : 0]};
    }

    Vec3 tail = hull_vertex(reference, reference->face_vertices[reference->face_start[face + 1] - 1]);
    for (int32_t i = reference->face_start[face]; i < reference->face_start[face + 1] && count > 0; i++) {
        uint16_t vertex = reference->face_vertices[i];
        Vec3 head = hull_vertex(reference, vertex);
        Corner* out = corners == buffers[0] ? buffers[1] : buffers[0];
        count =
            clip_to_side(corners, count, tail, vec3_cross(vec3_sub(head, tail), normal), REFERENCE_LABEL + vertex, out);
        corners = out;
        tail = head;
    }

    float gaps[MAX_CORNERS + 1];
    int32_t near = 0;
    for (int32_t i = 0; i < count; i++) {
        gaps[near] = vec3_dot(normal, corners[i].at) - offset;
        corners[near] = corners[i];
        near += gaps[near] < input->margin;
    }
    int32_t chosen[MANIFOLD_MAX_POINTS] = {0, 1, 2, 3};
    if (near > MANIFOLD_MAX_POINTS) near = choose_corners(corners, gaps, near, normal, input->slop, chosen);

    manifold_begin(manifold, axis->normal);
    for (int32_t i = 0; i < near; i++) {
        const Corner* corner = &corners[chosen[i]];
        float gap = gaps[chosen[i]];
        Vec3 on_b = flipped ? transform_point(&input->b_in_a, vec3_add_scaled(corner->at, normal, -gap)) : corner->at;
        manifold_offer(manifold, on_b, gap, input->margin, corner->edge_in | corner->edge_out << 10 | flipped << 20);
    }
    float lowest = lowest_off_face(incident, opposed, vec3_neg(down), input->slop);
    manifold->headroom = max_f(lowest + vec3_dot(normal, incident_pose.origin) - offset, 0);
}
