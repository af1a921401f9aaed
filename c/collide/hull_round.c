// Boxes and hulls against spheres and capsules: GJK on the core while it is outside, separating axes once it is in.
#include "collide/pairings.h"
#include "geometry/gjk.h"
#include "geometry/support.h"

void collide_box_sphere(const CollideInput* input, Manifold* manifold) {
    Vec3 half = input->a->half_extents;
    Vec3 center = input->b_in_a.origin;
    Vec3 outside = vec3_sub(center, vec3_min(vec3_max(center, vec3_neg(half)), half));

    Vec3 heights = vec3_sub(vec3_abs(center), half);
    float height = max_f(heights.x, max_f(heights.y, heights.z));
    Vec3 way_out = height == heights.y   ? vec3(0, center.y < 0 ? -1.0F : 1.0F, 0)
                   : height == heights.x ? vec3(center.x < 0 ? -1.0F : 1.0F, 0, 0)
                                         : vec3(0, 0, center.z < 0 ? -1.0F : 1.0F);

    manifold_begin(manifold, vec3_normalize_or(outside, way_out));
    float gap = height > 0 ? vec3_length(outside) : height;
    manifold_offer_cores(manifold, input, center, gap, 0);
}

// Makes points at the ends of the part of the core that lies over a face. False if no part does.
static bool collide_over_face(const CollideInput* input, int32_t face, Manifold* manifold) {
    const Hull* hull = input->a->hull;
    Segment core = core_of_b(input);
    Vec3 normal = hull_normal(hull, face);
    float enter = 0;
    float leave = 1;
    Vec3 tail = hull_vertex(hull, hull->face_vertices[hull->face_start[face + 1] - 1]);
    for (int32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i++) {
        Vec3 head = hull_vertex(hull, hull->face_vertices[i]);
        Vec3 outward = vec3_cross(vec3_sub(head, tail), normal);
        // A core that lies along a side is over the face, whichever way it is rounded.
        float allowance = 0.01F * input->slop * vec3_length(outward);
        float start = vec3_dot(outward, vec3_sub(core.start, tail)) - allowance;
        float end = vec3_dot(outward, vec3_sub(core.end, tail)) - allowance;
        if (start > 0 && end > 0) return false;
        if (start > 0) enter = max_f(enter, start / (start - end));
        if (end > 0) leave = min_f(leave, start / (start - end));
        tail = head;
    }
    if (enter > leave) return false;

    manifold_begin(manifold, normal);
    uint32_t ends = input->b->core_radius > 0 && enter < leave ? 2 : 1;
    for (uint32_t end = 0; end < ends; end++) {
        Vec3 point = segment_at(core, end == 0 ? enter : leave);
        float height = vec3_dot(normal, point) - hull_offset(hull, face);
        manifold_offer_cores(manifold, input, point, height, 1 + end);
    }
    return true;
}

// Whether the points over a face tell the depth that is known to be true.
static bool face_will_do(const CollideInput* input, int32_t face, float core_gap, Manifold* manifold) {
    return collide_over_face(input, face, manifold) && manifold->count > 0 &&
           fabsf(manifold->separation + pair_radius(input) - core_gap) < 0.5F * input->slop;
}

// The point of the core that comes nearest to the rim of a face, once it is lifted clear by -gap.
static Vec3 core_near_rim(const Hull* hull, int32_t face, Segment core, float gap) {
    Vec3 lift = vec3_scale(hull_normal(hull, face), gap);
    Vec3 best = core.start;
    float least = FLT_MAX;
    Segment side = {.end = vec3_add(hull_vertex(hull, hull->face_vertices[hull->face_start[face + 1] - 1]), lift)};
    for (int32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i++) {
        side = (Segment){side.end, vec3_add(hull_vertex(hull, hull->face_vertices[i]), lift)};
        SegmentFractions at = segments_nearest(side, core);
        float squared = vec3_length_squared(vec3_sub(segment_at(core, at.b), segment_at(side, at.a)));
        if (squared >= least) continue;
        least = squared;
        best = segment_at(core, at.b);
    }
    return best;
}

static void collide_core_inside(const CollideInput* input, Extreme face, Manifold* manifold) {
    const Hull* hull = input->a->hull;
    Segment core = core_of_b(input);
    Vec3 span = segment_span(core);
    Vec3 normal = hull_normal(hull, face.index);
    float gap = face.value;
    Vec3 deepest = core.start;

    // An edge gives an axis if the core's direction parts the normals of its faces.
    for (int32_t i = 0; i < hull->edge_count; i++) {
        HullEdge edge = hull->edges[i];
        float left = vec3_dot(hull_normal(hull, edge.left), span);
        float right = vec3_dot(hull_normal(hull, edge.right), span);
        if (left * right >= 0) continue;
        Segment line = {hull_vertex(hull, edge.tail), hull_vertex(hull, edge.head)};
        Vec3 across = vec3_cross(vec3_normalize_or(segment_span(line), normal), span);
        if (vec3_length_squared(across) < 1e-6F * vec3_length_squared(span)) continue;
        Vec3 axis = vec3_normalize_or(left > 0 ? across : vec3_neg(across), normal);
        float edge_gap = vec3_dot(axis, vec3_sub(core.start, line.start));
        if (edge_gap <= gap) continue;
        gap = edge_gap;
        normal = axis;
        deepest = segment_at(core, segments_nearest(line, core).b);
    }
    bool near_face =
        face.value > gap - 0.5F * input->slop || vec3_dot(hull_normal(hull, face.index), normal) > FACE_COSINE;
    if (near_face && face_will_do(input, face.index, gap, manifold)) return;
    // The best face misses the core only by rounding, when the core passes over its very rim.
    if (gap == face.value) deepest = core_near_rim(hull, face.index, core, gap);
    manifold_begin(manifold, normal);
    manifold_offer_cores(manifold, input, deepest, gap, 0);
}

void collide_hull_round(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    const Hull* hull = input->a->hull;
    Segment core = core_of_b(input);

    // The highest face bounds the gap from below, so it settles both a clear miss and a shape lying on that face.
    Extreme face = hull_highest_face(hull, core.start, core.end);
    if (face.value >= core_margin(input)) {
        manifold_report_gap(manifold, input, hull_normal(hull, face.index), face.value);
        return;
    }
    if (face.value > 0 && face_will_do(input, face.index, face.value, manifold)) return;

    float half = input->b->half_extents.y;
    VertexGroup ends = {.y = {-half, half, half, half}};
    Nearest nearest = gjk_nearest(hull, &(Hull){.vertex_count = 2, .vertices = &ends}, &input->b_in_a, cache->index_a);
    // So small a distance is mostly rounding, and has no direction to trust.
    if (nearest.distance < 0.1F * input->slop) {
        collide_core_inside(input, face, manifold);
        return;
    }
    cache->index_a = (uint16_t)nearest.vertices_a[0];

    if (half > 0 && nearest.distance < core_margin(input)) {
        Extreme aligned = hull_aligned_face(hull, nearest.vertices_a[0], nearest.normal);
        if (aligned.value > FACE_COSINE && face_will_do(input, aligned.index, nearest.distance, manifold)) return;
        if (nearest.vertex_count_a == 2) {
            Segment edge = {hull_vertex(hull, nearest.vertices_a[0]), hull_vertex(hull, nearest.vertices_a[1])};
            collide_segments(edge, input->a->radius, core, input->b->radius, input, manifold);
            if (manifold->count == 2 && vec3_dot(manifold->normal, nearest.normal) > FACE_COSINE) return;
        }
    }
    manifold_begin(manifold, nearest.normal);
    Vec3 on_core = vec3_add_scaled(nearest.on_a, nearest.normal, nearest.distance);
    manifold_offer_cores(manifold, input, on_core, nearest.distance, 0);
}
