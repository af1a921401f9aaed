// Chooses how a field meets each kind of shape.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/sdf_contacts.h"

#include "collide/sdf_probing.h"
#include "shapes/convex.h"
#include "shapes/triangle_shape.h"

// A sine. An edge of a mesh touches a field where it is this near to square to the field's normal. Its samples are half
// a cell apart, so with less it would miss a thin ring.
// Test: physics/sdf "hangs on the edge of a mesh".
#define EDGE_SINE 0.25F

// A ratio of radii. A shape that is this much longer than thick can be deep in a field while its middle is outside.
// Test: physics/sdf "stays on a pole".
#define SLENDER_RATIO 3.0F

// In cells. An edge that is this deep is pushed out by the field's gradient. With less, the difference between the
// samples and the triangles would pass for depth. With more, the triangles would have let go.
// Test: physics/sdf "stays on a pole".
#define SUNK_DEPTH 0.3F

// Whether two shapes' boxes stay apart along an axis of the first. The pose and the travel are those of the second.
INLINE bool boxes_stay_apart(const Shape* first, const Shape* second, const Pose* pose, F4 travel, float reach) {
    Vec3 half = second->half_extents;
    F4 sum = f4_abs(pose->x) * half.x + f4_abs(pose->y) * half.y + f4_abs(pose->z) * half.z +
             row_from_vec3(first->half_extents) + reach;
    F4 offset = pose_point(pose, row_from_vec3(second->box_center)) - row_from_vec3(first->box_center);
    return (mask_bits(f4_abs(offset + travel * 0.5F) > sum + f4_abs(travel) * 0.5F) & 7) != 0;
}

// A quick test, which most pairs of fields in a pile pass.
static bool fields_stay_apart(const Approach* approach) {
    const CollideInput* input = &approach->input;
    float reach = input->margin + max_f(input->a->sdf->cell, input->b->sdf->cell);
    F4 travel = row_from_vec3(vec3_sub(approach->travel_b, approach->travel_a));
    Pose pose = pose_from_transform(&input->b_in_a);
    Pose back = pose_turned_back(&pose);
    back.origin = -pose_rotate(&back, pose.origin);
    return boxes_stay_apart(input->a, input->b, &pose, travel, reach) ||
           boxes_stay_apart(input->b, input->a, &back, -pose_rotate(&back, travel), reach);
}

static void try_probes(Touches* touches, TargetKind kind, bool target_is_b) {
    Probing probing;
    probing_begin(&probing, touches, kind, target_is_b);
    probing_run(&probing);
    // The overlap shrinks fastest against the sum of the normals that are in it. Those of a whole shape add up to
    // nothing.
    Vec3 sum = vec3_from_row(probing.buried_normals);
    float length = vec3_length(sum);
    if (length > sqrtf(probing.buried_count)) {
        probing_add_touch(&probing, probing.buried_places / probing.buried_count, 0, -SDF_BAND * probing.cell,
                          vec3_scale(sum, -1 / length), 0, 0);
    }
}

// A ridge or a rim of a mesh may pass between a field's vertices, so points along it are tried against the field.
// `outward` is square to the edge, in its triangle's plane.
static void try_edge(const Probing* face, Vec3 from, Vec3 to, Vec3 outward, uint32_t number) {
    const CollideInput* input = &face->touches->approach->input;
    Probing probing = *face;
    probing.target_is_b = true;
    Pose back = pose_turned_back(&face->turn);
    probing.own_travel = pose_rotate_vec3(&back, face->target_travel);
    probing.target_travel = pose_rotate_vec3(&back, face->own_travel);
    probing.travel = -pose_rotate(&back, face->travel);
    float length = vec3_length(vec3_sub(to, from));
    Vec3 along = vec3_scale(vec3_sub(to, from), 1 / length);
    float middle = vec3_dot(along, vec3_sub(input->b_in_a.origin, from));
    float span = face->field->core_radius + face->reach + face->speed;
    float step = max_f(LEAST_STEP * face->cell, min_f(span, length) / MAX_STEPS);
    float first = max_f(floorf((middle - span) / step), 0);
    for (int32_t i = 0; i <= 2 * MAX_STEPS + 2 && (first + (float)i - 1) * step < min_f(length, middle + span); i++) {
        float at = min_f((first + (float)i) * step, length);
        F4 start = pose_rotate(&back, row_from_vec3(vec3_add_scaled(from, along, at)) - face->turn.origin);
        for (float time = 0;;) {
            SdfSample reading = sdf_sample(face->field->sdf, start + probing.travel * time);
            Vec3 normal = vec3_normalize_or(reading.gradient, vec3(0, 0, 0));
            Vec3 push = vec3_neg(pose_rotate_vec3(&face->turn, normal));
            float lean = vec3_dot(push, along);
            // Deeper in a thin part, the normal turns more from each sample to the next.
            float most = EDGE_SINE + max_f(-reading.distance / face->cell, 0);
            if (!vec3_is_zero(normal) && reading.distance < (SDF_BAND - 2) * face->cell &&
                (lean < most || at == length) && (lean > -most || at == 0) && vec3_dot(push, outward) > -EDGE_SINE &&
                vec3_dot(push, wide3_lane(&face->sides, 3)) > -EDGE_SINE &&
                probing_reaches(&probing, f4(time), f4(reading.distance), wide3(normal))[0]) {
                probing_add_touch(&probing, start, time, reading.distance, normal, (number << 12) + (uint32_t)i % 4096,
                                  0);
                break;
            }
            if (!probing_is_swept(&probing) || time >= 1 || reading.distance < 0) break;
            float room = max_f(reading.distance - LEAST_STEP * face->cell, LEAST_STEP * face->cell);
            time = min_f(time + max_f(room / face->speed, 1.0F / MAX_STEPS), 1);
        }
    }
}

static bool try_triangle(void* context, const Triangle* triangle) {
    Probing* probing = context;
    const Vec3* v = triangle->vertices;
    Vec3 front = triangle_normal(triangle);
    if (vec3_is_zero(front)) return true;
    // A point over a ridge lies in the prism of neither triangle, unless they are widened.
    float widening = probing->touches->approach->slop;
    for (int32_t k = 0; k < 3; k++) {
        Vec3 outward = vec3_normalize_or(vec3_cross(vec3_sub(v[(k + 1) % 3], v[k]), front), front);
        wide3_set_lane(&probing->sides, k, outward);
        probing->offsets[k] = vec3_dot(outward, v[k]) + widening;
    }
    probing->material = triangle->material;
    for (int32_t side = 0; side <= surface_is_double_sided(probing->target); side++) {
        Vec3 normal = side == 0 ? front : vec3_neg(front);
        wide3_set_lane(&probing->sides, 3, normal);
        probing->offsets[3] = vec3_dot(normal, v[0]);
        probing_run(probing);
        for (int32_t k = 0; k < 3; k++) {
            if (triangle->sharp_edges >> (k + 3 * side) & 1)
                try_edge(probing, v[k], v[(k + 1) % 3], wide3_lane(&probing->sides, k),
                         (3 * (uint32_t)triangle->index + (uint32_t)k) & 0xffff);
        }
    }
    return true;
}

// A shape that lies deep in a field meets neither its triangles nor its band. It is sent to the nearest way out.
static bool try_escape(Touches* touches, bool field_is_b, float least_depth) {
    const CollideInput* input = &touches->approach->input;
    const Shape* field = field_is_b ? input->b : input->a;
    const Shape* inner = field_is_b ? input->a : input->b;
    Vec3 own = shape_inner_point(inner);
    Vec3 point = field_is_b ? transform_point_back(&input->b_in_a, own) : transform_point(&input->b_in_a, own);
    if (!(sdf_sample(field->sdf, row_from_vec3(point)).distance < -least_depth)) return false;
    ShapeHit way_out = surface_nearest(field, point, FLT_MAX);
    if (!(way_out.fraction > 0 && way_out.fraction < FLT_MAX)) return false;
    Vec3 normal = vec3_neg(way_out.normal);
    Probing probing = {.touches = touches, .target_is_b = field_is_b, .material = NONE};
    probing_add_touch(&probing, row_from_vec3(vec3_add_scaled(point, normal, -inner->inner_radius)), 0,
                      -way_out.fraction - inner->inner_radius, normal, 0, 0);
    return true;
}

// Adds the places along a segment of B's core where the distance has a local minimum that is under `limit`.
static void try_segment(Touches* touches, Vec3 from, Vec3 to, float limit, uint32_t feature) {
    const CollideInput* input = &touches->approach->input;
    const Sdf* sdf = input->a->sdf;
    float radius = input->b->radius;
    from = transform_point(&input->b_in_a, from);
    Vec3 span = vec3_sub(transform_point(&input->b_in_a, to), from);
    Vec3 along = vec3_normalize_or(span, vec3(0, 0, 0));
    float first = max_f(-vec3_dot(along, from) - input->a->core_radius - radius, 0);
    float last = min_f(-vec3_dot(along, from) + input->a->core_radius + radius, vec3_length(span));
    if (!(first <= last)) return;
    Probing probing = {.touches = touches, .material = NONE};
    SdfSample before = {.distance = FLT_MAX};
    bool fell = false;
    for (float at = 0, previous = 0; previous < FLT_MAX;) {
        Vec3 point = vec3_add_scaled(from, along, first + min_f(at, last - first));
        SdfSample sample = at < FLT_MAX ? sdf_sample(sdf, row_from_vec3(point)) : (SdfSample){.distance = FLT_MAX};
        bool inner = previous > 0 && at < FLT_MAX;
        Vec3 normal = vec3_add_scaled(before.gradient, along, inner ? -vec3_dot(before.gradient, along) : 0);
        if (fell && sample.distance >= before.distance && before.distance - radius < limit && !vec3_is_zero(normal)) {
            normal = vec3_normalize_or(normal, along);
            point = vec3_add_scaled(vec3_add_scaled(from, along, first + previous), normal, -radius);
            probing_add_touch(&probing, row_from_vec3(point), 0, before.distance - radius, normal, feature++, 0);
        }
        fell = sample.distance <= before.distance;
        before = sample;
        previous = at;
        float step = max_f(max_f(sample.distance - radius - limit, LEAST_STEP * sdf->cell), (last - first) / MAX_STEPS);
        at = at < last - first ? min_f(at + step, last - first) : FLT_MAX;
    }
}

// Those of a hull, or else the core's longest line.
static void try_segments(Touches* touches, float limit) {
    const Shape* shape = touches->approach->input.b;
    const Hull* hull = shape->hull;
    for (int32_t i = 0; hull != NULL && i < hull->edge_count; i++) {
        try_segment(touches, hull_vertex(hull, hull->edges[i].tail), hull_vertex(hull, hull->edges[i].head), limit,
                    (uint32_t)i << 12);
    }
    if (hull != NULL) return;
    int32_t longest = f4_greatest_lane(row_from_vec3(shape->half_extents));
    Vec3 axis = vec3(longest == 0, longest == 1, longest == 2);
    try_segment(touches, convex_support(shape, vec3_neg(axis)), convex_support(shape, axis), limit, 0);
}

// A pole or a blade that has sunk past a field's triangles runs through them, and they cannot tell the way out.
static bool try_sunk_edges(Touches* touches) {
    const CollideInput* input = &touches->approach->input;
    float cell = input->a->sdf->cell;
    if (input->b->core_radius < SLENDER_RATIO * input->b->inner_radius || input->b->radius > (SDF_BAND - 2) * cell)
        return false;
    try_segments(touches, -SUNK_DEPTH * cell);
    if (touches->count == 0) return false;
    touches->count = 0;
    try_segments(touches, min_f(input->margin, cell));
    try_probes(touches, TARGET_CONVEX, true);
    return true;
}

NOT_INLINED int32_t sdf_find_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]) {
    const Shape* a = approach->input.a;
    const Shape* b = approach->input.b;
    Touches touches;
    touches.approach = approach;
    touches.count = 0;
    if (a->sdf == NULL && b->sdf == NULL) return NONE;
    if (b->sdf == NULL) {
        if (b->hull != NULL && b->core_radius > a->core_radius) {
            Probing probing;
            probing_begin(&probing, &touches, TARGET_HULL, true);
            probing_run(&probing);
            if (probing.near_edge) touches.count = 0;
            if (probing.near_edge && !try_sunk_edges(&touches)) return NONE;
        } else if (!try_sunk_edges(&touches) && !try_escape(&touches, false, approach->slop)) {
            return NONE;
        }
    } else if (a->sdf != NULL) {
        if (fields_stay_apart(approach)) return 0;
        try_probes(&touches, TARGET_FIELD, false);
        try_probes(&touches, TARGET_FIELD, true);
        if (touches.count == 0) try_escape(&touches, a->core_radius < b->core_radius, 0);
    } else if (a->kind == SHAPE_PLANE) {
        try_probes(&touches, TARGET_PLANE, false);
    } else {
        Probing probing;
        probing_begin(&probing, &touches, TARGET_TRIANGLE, false);
        Box box = approach_box(approach);
        surface_visit_box(a, &box, try_triangle, &probing);
    }
    return touches.count > 0 ? touches_make_patches(&touches, patches) : 0;
}

int32_t sdf_find_spread_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]) {
    Touches touches;
    touches.approach = approach;
    touches.count = 0;
    try_probes(&touches, TARGET_CONVEX, true);
    return touches_make_patches(&touches, patches);
}

bool sdf_is_clear(const Approach* approach) {
    const CollideInput* input = &approach->input;
    if (input->a->sdf != NULL && input->b->sdf != NULL &&
        input->margin > (SDF_BAND - 2) * min_f(input->a->sdf->cell, input->b->sdf->cell))
        return false;
    SurfacePatch patches[MAX_PATCHES];
    int32_t count = sdf_find_patches(approach, patches);
    return count == NONE ? surface_triangles_are_clear(approach) : count == 0;
}
