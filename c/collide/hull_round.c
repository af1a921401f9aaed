// Boxes and hulls against spheres and capsules: GJK on the core while it is outside, separating axes once it is in.
#include "collide/pairings.h"
#include "geometry/gjk.h"
#include "geometry/support.h"
#include "shapes/triangle_shape.h"

void collide_box_sphere(const CollideInput* input, Manifold* manifold) {
    Vec3 half = input->a->half_extents;
    Vec3 center = input->b_in_a.origin;
    Vec3 outside = vec3_sub(center, vec3_min(vec3_max(center, vec3_neg(half)), half));

    float distance = vec3_length(outside);
    if (distance > 1e-17F) {
        manifold_begin(manifold, vec3_from_row(row_from_vec3(outside) / distance));
        manifold_offer_cores(manifold, input, center, distance, 0);
        return;
    }
    Vec3 heights = vec3_sub(vec3_abs(center), half);
    float height = max_f(heights.x, max_f(heights.y, heights.z));
    Vec3 way_out = height == heights.y   ? vec3(0, center.y < 0 ? -1.0F : 1.0F, 0)
                   : height == heights.x ? vec3(center.x < 0 ? -1.0F : 1.0F, 0, 0)
                                         : vec3(0, 0, center.z < 0 ? -1.0F : 1.0F);

    manifold_begin(manifold, way_out);
    manifold_offer_cores(manifold, input, center, height, 0);
}

// Four sides of a face, from the side that starts at face vertex `first`. They wrap around at the end of the face.
INLINE WideSegment face_sides(const Hull* hull, int32_t face, int32_t first) {
    if (hull->face_count == 2 && face == 0) return triangle_sides(hull);
    F4 rows[LANES + 1];
    for (int32_t i = 0, at = first; i <= LANES; i++) {
        rows[i] = row_from_vec3(hull_vertex(hull, hull->face_vertices[at]));
        at = at + 1 < hull->face_start[face + 1] ? at + 1 : hull->face_start[face];
    }
    Wide3 tails = wide3_from(f4_transpose(rows[0], rows[1], rows[2], rows[3]));
    return (WideSegment){tails, wide3_sub(wide3_from(f4_transpose(rows[1], rows[2], rows[3], rows[4])), tails)};
}

// Makes points at the ends of the part of the core that lies over a face. False if no part does.
static bool collide_over_face(const CollideInput* input, int32_t face, Manifold* manifold) {
    const Hull* hull = input->a->hull;
    Segment core = core_of_b(input);
    Vec3 normal = hull_normal(hull, face);
    Cut cut = WHOLE_CUT;
    for (int32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i += LANES) {
        WideSegment sides = face_sides(hull, face, i);
        Wide3 outward = wide3_cross(sides.span, wide3(normal));
        // A core that lies along a side is over the face, whichever way it is rounded.
        F4 allowance = 0.01F * input->slop * wide3_length(outward);
        cut_behind(&cut, wide3_dot(outward, wide3_sub(wide3(core.start), sides.start)) - allowance,
                   wide3_dot(outward, wide3_sub(wide3(core.end), sides.start)) - allowance);
    }
    float enter = f4_greatest(cut.enter);
    float leave = f4_least(cut.leave);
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

INLINE bool matches_depth(const CollideInput* input, float core_gap, const Manifold* manifold) {
    return manifold->count > 0 && fabsf(manifold->separation + pair_radius(input) - core_gap) < 0.5F * input->slop;
}

// Makes the points over a face, and returns whether they agree with `core_gap`, the true gap between the cores.
static bool face_will_do(const CollideInput* input, int32_t face, float core_gap, Manifold* manifold) {
    return collide_over_face(input, face, manifold) && matches_depth(input, core_gap, manifold);
}

// The nearest point on a triangle's sides. The core must be clear of the triangle's plane, and its lower end must not
// be over the triangle.
INLINE Nearest nearest_on_sides(const Hull* triangle, Segment core) {
    WideSegment sides = triangle_sides(triangle);
    WideSegment cores = wide_segment(core);
    F4 on_sides;
    F4 on_core;
    wide_segments_nearest(&sides, &cores, &on_sides, &on_core);
    Wide3 points = wide_segment_at(&sides, on_sides);
    Wide3 offsets = wide3_sub(wide_segment_at(&cores, on_core), points);
    // Between a side's ends the offset is square to the side. That is enforced here, since rounding spoils it on a long
    // side.
    Mask between = (on_sides > f4(0)) & (on_sides < f4(1));
    F4 along = wide3_dot(offsets, sides.span) / wide3_dot(sides.span, sides.span);
    offsets = wide3_add_scaled(offsets, sides.span, f4_keep(between, -along));
    F4 distances = wide3_length(offsets);
    int32_t side = f4_greatest_lane(-distances) % 3;
    int32_t next = (side + 1) % 3;
    return (Nearest){distances[side],
                     vec3_scale(wide3_lane(&offsets, side), 1 / distances[side]),
                     wide3_lane(&points, side),
                     {on_sides[side] < 1 ? side : next, next},
                     between[side] ? 2 : 1};
}

INLINE bool nearly_parallel(Vec3 span, Vec3 direction) {
    return vec3_length_squared(vec3_cross(span, direction)) < PARALLEL_SINE * PARALLEL_SINE * vec3_length_squared(span);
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

NOT_INLINED void collide_hull_round(const CollideInput* input, CollideCache* cache, Manifold* manifold) {
    const Hull* hull = input->a->hull;
    Segment core = core_of_b(input);

    // The highest face bounds the gap from below, so it settles both a clear miss and a shape lying on that face.
    Extreme face = hull_highest_face(hull, core.start, core.end);
    if (face.value >= core_margin(input)) {
        manifold_report_gap(manifold, input, hull_normal(hull, face.index), face.value);
        return;
    }
    bool over = face.value > 0 && collide_over_face(input, face.index, manifold);
    if (over && matches_depth(input, face.value, manifold)) return;

    float half = input->b->half_extents.y;
    VertexGroup ends = {.y = {-half, half, half, half}};
    Nearest nearest = hull->face_count == 2 && face.value > input->slop
                          ? nearest_on_sides(hull, core)
                          : gjk_nearest(hull, &(Hull){.vertex_count = 2, .vertices = &ends}, &input->b_in_a,
                                        cache->index_a < hull->vertex_count ? cache->index_a : 0);
    // So small a distance is mostly rounding, and has no direction to trust.
    if (nearest.distance < 0.1F * input->slop) {
        collide_core_inside(input, face, manifold);
        return;
    }
    cache->index_a = (uint16_t)nearest.vertices_a[0];

    if (half > 0 && nearest.distance < core_margin(input)) {
        Extreme aligned = hull_aligned_face(hull, nearest.vertices_a[0], nearest.normal);
        if (aligned.value > FACE_COSINE) {
            if (aligned.index != face.index || face.value <= 0)
                over = collide_over_face(input, aligned.index, manifold);
            if (over && matches_depth(input, nearest.distance, manifold)) return;
        }
        Segment edge = {hull_vertex(hull, nearest.vertices_a[0]), hull_vertex(hull, nearest.vertices_a[1])};
        if (nearest.vertex_count_a == 2 && nearly_parallel(segment_span(edge), input->b_in_a.rotation.y)) {
            collide_segments(edge, input->a->radius, core, input->b->radius, input, manifold);
            if (manifold->count == 2 && vec3_dot(manifold->normal, nearest.normal) > FACE_COSINE) return;
        }
    }
    manifold_begin(manifold, nearest.normal);
    Vec3 on_core = vec3_add_scaled(nearest.on_a, nearest.normal, nearest.distance);
    manifold_offer_cores(manifold, input, on_core, nearest.distance, 0);
}
