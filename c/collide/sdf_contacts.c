// The probes of a field (sdf.h) are tried against a *target* that tells how far away a point is: another field, a
// plane, a convex shape or one triangle. Each is followed along its path through the step, so none passes through
// unseen. A vertex counts only where the distance has a local minimum on its own surface, which is where the target's
// normal lies in the vertex's cone of normals. That keeps the touches few, and a flat face from catching on an edge.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/sdf_contacts.h"

#include "collide/gap.h"
#include "collide/sdf_patches.h"
#include "geometry/support.h"
#include "math/pose.h"
#include "shapes/sdf/wide_sample.h"
#include "shapes/triangle_shape.h"

// In cells: the shortest step along a path. It is well under the thinnest wall, so no step passes through one.
// Test: physics/sdf "does not tunnel".
#define LEAST_STEP 0.5F

// In steps along one path, and only a bound on the cost. Steps grow beyond LEAST_STEP to keep within it.
#define MAX_STEPS 512

// A cosine. A vertex that is over half a cell deep counts if it faces the target this much, whatever its cone. The
// deepest point may lie where the target's normal jumps, and then no vertex is a local minimum.
// Test: physics/sdf "made inside each other".
#define DEEP_COSINE 0.5F

// A sine. An edge of a mesh touches a field where it is this near to square to the field's normal. Its samples are half
// a cell apart, so with less it would miss a thin ring.
// Test: physics/sdf "hangs on the edge of a mesh".
#define EDGE_SINE 0.25F

// The cosine of about a quarter of a degree. Where its faces are this flat, a probe's own normal is used. The gradient
// near an edge of the target leans, and would trip an edge that slides over the face.
// Test: physics/sdf "slides over a field".
#define FLAT_COSINE 0.99999F

// The cosine of about 4 degrees. A gradient jumps from each cell to the next, and would rattle a nut on its thread. So
// where a probe's faces are this near to flat, it is taken over a cell's width, unless that turns it by more.
// Test: physics/sdf "runs down its bolt".
#define SMOOTH_COSINE 0.9975F

ASSERT_LANE(SdfCluster, center, 3, radius);
ASSERT_LANE(SdfVertex, normal, 3, wide_cone);

typedef enum TargetKind {
    TARGET_FIELD,
    TARGET_PLANE,
    TARGET_HULL,
    TARGET_CONVEX,
    TARGET_TRIANGLE
} TargetKind;

// Vectors are in the target's frame.
typedef struct Probing {
    Touches* touches;
    const Shape* field; // Whose vertices are tried.
    const Shape* target;
    TargetKind kind;
    bool target_is_b;
    Pose turn, place; // From the field's axes, and from its grid.
    F4 travel;        // Of the field.
    Vec3 own_travel, target_travel;
    float cell;  // The target's if it has any, and otherwise the field's.
    float reach; // No point farther than this from the target is a touch.
    float speed;
    Wide3 sides; // Of a triangle: the planes through its edges, and then its own.
    F4 offsets;
    int32_t material;
    bool near_edge; // Of a hull.
    // For a target that is a field, in its grid.
    WideSampler sampler;
    WideMat3 to_grid;
    Wide3 grid_origin, grid_travel;
    float growth, grid_reach; // The first is the ratio of the cells.
    // Sums over the vertices that are deeper in a field than its band reaches.
    F4 buried_places, buried_normals;
    float buried_count;
} Probing;

typedef struct Reading {
    float distance;
    Vec3 normal; // Of any length. Zero if the distance is only a bound.
    float inset; // How far a point is within the edges of the face of a hull that it is over.
} Reading;

static Reading read_hull(const Probing* probing, Vec3 point) {
    const Hull* hull = probing->target->hull;
    Extreme highest = {0, -FLT_MAX};
    float second = -FLT_MAX;
    for (int32_t i = 0; i < hull->face_count; i++) {
        float height = vec3_dot(hull_normal(hull, i), point) - hull_offset(hull, i);
        second = max_f(second, min_f(height, highest.value));
        if (height > highest.value) highest = (Extreme){i, height};
    }
    return (Reading){highest.value - probing->target->radius, hull_normal(hull, highest.index),
                     min_f(highest.value, 0) - second};
}

static Reading read_convex(const Probing* probing, Vec3 point) {
    Gap gap = gap_to_point(probing->target, point);
    return (Reading){.distance = gap.distance, .normal = gap.normal};
}

// A triangle is a prism that reaches as deep as the field is thick.
static Reading read_triangle(const Probing* probing, Vec3 point) {
    F4 heights = wide3_dot(probing->sides, wide3(point)) - probing->offsets;
    float height = heights[3];
    heights[3] = -height - probing->field->inner_radius;
    float outside = f4_greatest(heights);
    if (outside > 0) return (Reading){.distance = max_f(outside, height)};
    return (Reading){.distance = height, .normal = wide3_lane(&probing->sides, 3)};
}

INLINE Reading read_target(const Probing* probing, F4 point) {
    if (probing->kind == TARGET_FIELD) {
        SdfSample sample = sdf_sample(probing->target->sdf, point);
        return (Reading){.distance = sample.distance, .normal = sample.gradient};
    }
    if (probing->kind == TARGET_PLANE) return (Reading){.distance = point[1], .normal = {0, 1, 0}};
    if (probing->kind == TARGET_CONVEX) return read_convex(probing, vec3_from_row(point));
    return (probing->kind == TARGET_HULL ? read_hull : read_triangle)(probing, vec3_from_row(point));
}

// The time at which to read again, given the room that there is.
INLINE float step_on(const Probing* probing, float time, float room) {
    return time + max_f(max_f(room, LEAST_STEP * probing->cell) / probing->speed, 1.0F / MAX_STEPS);
}

// Whether a path is long enough that a plane from its start may miss what it meets.
INLINE bool is_swept(const Probing* probing) {
    return probing->speed > probing->cell;
}

// Whether any point of a ball in the field's grid may come within reach.
static bool may_reach(const Probing* probing, F4 center, float radius) {
    F4 start = pose_point(&probing->place, center);
    float size = radius * probing->field->sdf->cell;
    for (float time = 0;;) {
        float distance = read_target(probing, start + probing->travel * time).distance;
        if (distance < size + probing->reach) return true;
        if (!is_swept(probing) || time >= 1) return false;
        time = min_f(step_on(probing, time, distance - size), 1);
    }
}

// The normal points out of the target, and the distance is that of `point` after `time` of its travel.
static void add_touch(const Probing* probing, F4 point, float time, float distance, Vec3 normal, uint32_t feature) {
    const Transform* b_in_a = &probing->touches->approach->input.b_in_a;
    Touch touch = {vec3_add_scaled(vec3_from_row(point + probing->travel * time), normal, -distance),
                   distance - time * vec3_dot(normal, vec3_from_row(probing->travel)),
                   normal,
                   time,
                   feature << 1 | probing->target_is_b,
                   probing->material};
    if (probing->target_is_b) {
        touch.on_a = transform_point(b_in_a, vec3_from_row(point));
        touch.normal = vec3_neg(mat3_mul(&b_in_a->rotation, normal));
    }
    touches_add(probing->touches, &touch);
}

// Whether a point is near enough for a touch. Later on its path it must be about to hit, or a miss would be deflected.
INLINE bool is_in_reach(const Probing* probing, float time, float distance, Vec3 normal) {
    if (time > 0) {
        float closing = -vec3_dot(normal, vec3_from_row(probing->travel));
        return closing > 0 && distance < min_f(closing * (1 - time), probing->cell) && distance + closing * time > 0;
    }
    float closing = closing_travel(normal, probing->target_travel, probing->own_travel);
    return distance < probing->touches->approach->input.margin + min_f(closing, probing->cell);
}

static uint32_t feature_at(Vec3 in_grid) {
    I4 at = __builtin_convertvector(row_from_vec3(in_grid), I4) & 511;
    return (uint32_t)(at[0] | at[1] << 9 | at[2] << 18);
}

// Central differences, half a cell each way.
static Vec3 smoothed(Probing* probing, F4 point, Vec3 normal) {
    Wide3 middle = wide3(vec3_from_row((point - row_from_vec3(probing->target->sdf->offset)) / probing->cell));
    Wide3 steps = {{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0.5F, 0}};
    F4 change = f4(0);
    for (int32_t side = -1; side <= 1; side += 2) {
        F4 sign = f4((float)side);
        change += sign * sdf_sample_wide(&probing->sampler, wide3_add_scaled(middle, steps, sign)).distance;
    }
    Vec3 smooth = vec3_normalize_or(vec3_from_row(change), normal);
    return vec3_dot(smooth, normal) > SMOOTH_COSINE ? smooth : normal;
}

NOT_INLINED static void follow_probe(Probing* probing, const SdfVertex* vertex) {
    F4 start = pose_point(&probing->place, f4_load(&vertex->position));
    for (float time = 0;;) {
        Reading reading = read_target(probing, start + probing->travel * time);
        if (reading.distance < probing->reach) {
            if (time == 0 && reading.distance < (1 - SDF_BAND) * probing->cell && probing->kind == TARGET_FIELD) {
                probing->buried_places += start;
                probing->buried_normals += pose_rotate(&probing->turn, f4_load(&vertex->normal));
                probing->buried_count++;
                return;
            }
            float length = vec3_length(reading.normal);
            Vec3 inward = vec3_neg(pose_rotate_vec3(&probing->turn, vertex->normal));
            float facing = vec3_dot(reading.normal, inward);
            float cone =
                reading.distance < -0.5F * probing->cell ? min_f(vertex->wide_cone, DEEP_COSINE) : vertex->wide_cone;
            if (length > 0 && facing >= cone * length) {
                Vec3 normal = vec3_scale(reading.normal, 1 / length);
                if (probing->kind == TARGET_FIELD && vertex->cone > FLAT_COSINE && facing >= vertex->wide_cone * length)
                    normal = inward;
                else if (probing->kind == TARGET_FIELD && vertex->cone > SMOOTH_COSINE)
                    normal = smoothed(probing, start + probing->travel * time, normal);
                if (is_in_reach(probing, time, reading.distance, normal)) {
                    add_touch(probing, start, time, reading.distance, normal, feature_at(vertex->position));
                    return;
                }
            }
        }
        if (!is_swept(probing) || time >= 1 || reading.distance < -probing->cell) return;
        time = min_f(step_on(probing, time, reading.distance - LEAST_STEP * probing->cell), 1);
    }
}

// Whether a cluster is over one face of a hull, all along its path.
static bool is_over_face(const Probing* probing, const SdfCluster* cluster) {
    F4 center = (cluster->box.low + cluster->box.high) * 0.5F;
    float size = (vec3_length(vec3_from_row(cluster->box.high - center)) + 1) * probing->cell;
    F4 start = pose_point(&probing->place, center);
    Reading from = read_hull(probing, vec3_from_row(start));
    // The path counts only as far as the face.
    float closing = -vec3_dot(from.normal, vec3_from_row(probing->travel));
    float time = closing > max_f(from.distance, 0) ? max_f(from.distance, 0) / closing : 1;
    if (from.distance - max_f(closing, 0) > size + probing->reach) return true;
    Reading to = read_hull(probing, vec3_from_row(start + probing->travel * time));
    return min_f(from.inset, to.inset) > size;
}

static void try_cluster(Probing* probing, const SdfBrick* brick, const SdfCluster* cluster) {
    if (probing->kind == TARGET_HULL && cluster->first_triangle < cluster->end_triangle)
        probing->near_edge |= !is_over_face(probing, cluster);
    if (cluster->first_probe == cluster->end_probe || !may_reach(probing, f4_load(&cluster->center), cluster->radius))
        return;
    for (int32_t i = cluster->first_probe; i < cluster->end_probe; i++) follow_probe(probing, &brick->vertices[i]);
}

// A bit for each of four balls that comes within reach of a field. They are given by their middles and radii in the
// probing field's grid. If `facing` is given, they are probes with those normals and cones, and must face the target.
INLINE uint32_t sift(Probing* probing, Wide3 centers, F4 radii, const F4x4* facing) {
    Wide3 start = wide3_add(wide_mat3_mul(&probing->to_grid, centers), probing->grid_origin);
    F4 sizes = radii * probing->growth;
    F4 far = sizes + probing->grid_reach;
    far = f4_select(sizes < f4(SDF_BAND - 1), f4_min(far, f4(SDF_BAND - 0.25F)), far);
    Mask near = i4(0);
    for (float time = 0;;) {
        WideSample sample = sdf_sample_wide(&probing->sampler, wide3_add_scaled(start, probing->grid_travel, f4(time)));
        Mask within = sample.distance < far;
        if (facing != NULL && mask_bits(within) != 0) {
            F4 along = -wide3_dot(sample.gradient, wide_mat3_mul(&probing->to_grid, wide3_from(*facing)));
            within &= (along >= facing->row[3] * wide3_length(sample.gradient) * probing->growth) |
                      (sample.distance < f4(-0.5F));
        }
        near |= within;
        if (!is_swept(probing) || time >= 1 || mask_bits(near) == ALL_LANES) return mask_bits(near);
        float room = f4_least(f4_select(near, f4(SDF_BAND), sample.distance - sizes));
        time = min_f(step_on(probing, time, (room - LEAST_STEP) * probing->cell), 1);
    }
}

// As try_cluster for all of a brick, four at a time.
NOT_INLINED static void try_brick_on_field(Probing* probing, const SdfBrick* brick) {
    const SdfVertex* listed[LANES];
    const SdfCluster* clusters[8];
    int32_t count = 0;
    for (const SdfCluster* cluster = brick->clusters; cluster < brick->clusters + 8; cluster++) {
        clusters[count] = cluster;
        count += cluster->first_probe < cluster->end_probe;
    }
    for (int32_t i = count; i < 8; i++) clusters[i] = clusters[0];
    uint32_t near = 0;
    for (int32_t i = 0; i < count; i += LANES) {
        F4x4 balls = f4_gather(clusters + i, center);
        near |= sift(probing, wide3_from(balls), balls.row[3], NULL) << i;
    }
    for (near &= (1U << count) - 1; near != 0; near &= near - 1) {
        const SdfCluster* cluster = clusters[__builtin_ctz(near)];
        for (int32_t first = cluster->first_probe; first < cluster->end_probe; first += LANES) {
            int32_t left = cluster->end_probe - first;
            UNROLLED
            for (int32_t lane = 0; lane < LANES; lane++)
                listed[lane] = &brick->vertices[first + (lane < left ? lane : 0)];
            F4x4 facing = f4_gather(listed, normal);
            uint32_t bits = sift(probing, wide3_from(f4_gather(listed, position)), f4(0), &facing);
            for (bits &= left < LANES ? (1U << left) - 1 : ALL_LANES; bits != 0; bits &= bits - 1)
                follow_probe(probing, listed[__builtin_ctz(bits)]);
        }
    }
}

// Whether a node's box may come within reach. Another field tells little beyond its band, so its box is tried instead.
static bool node_may_reach(const Probing* probing, const SdfNode* node) {
    F4 center = (node->box.low + node->box.high) * 0.5F;
    F4 half = node->box.high - center;
    float radius = vec3_length(vec3_from_row(half));
    if (probing->kind != TARGET_FIELD) return may_reach(probing, center, radius);
    const Pose* place = &probing->place;
    F4 extent = f4_abs(place->x) * half[0] + f4_abs(place->y) * half[1] + f4_abs(place->z) * half[2];
    F4 middle = pose_point(place, center) - row_from_vec3(probing->target->box_center);
    Box box = box_swept((Box){middle - extent, middle + extent}, probing->travel);
    F4 target_half = row_from_vec3(probing->target->half_extents) + probing->reach;
    return boxes_overlap(&box, &(Box){-target_half, target_half});
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static void try_node(Probing* probing, const SdfNode* node) {
    if (!sdf_node_is_mixed(node) || node->vertex_count == 0 || probing->near_edge || !node_may_reach(probing, node))
        return;
    if (node->level == 0 && probing->kind == TARGET_FIELD) {
        try_brick_on_field(probing, (const SdfBrick*)node);
        return;
    }
    for (int32_t i = 0; i < 8; i++) {
        if (node->level > 0) {
            try_node(probing, node->children[i]);
        } else {
            try_cluster(probing, (const SdfBrick*)node, &((const SdfBrick*)node)->clusters[i]);
        }
    }
}

INLINE Wide3 in_cells(const Probing* probing, F4 row) {
    return wide3(vec3_from_row(row / probing->cell));
}

static Probing probing_of(Touches* touches, TargetKind kind, bool target_is_b) {
    const Approach* approach = touches->approach;
    const CollideInput* input = &approach->input;
    Probing probing = {.touches = touches,
                       .field = target_is_b ? input->a : input->b,
                       .target = target_is_b ? input->b : input->a,
                       .kind = kind,
                       .target_is_b = target_is_b,
                       .turn = pose_from_transform(&input->b_in_a),
                       .own_travel = approach->travel_b,
                       .target_travel = approach->travel_a,
                       .material = NONE};
    if (target_is_b) {
        F4 origin = probing.turn.origin;
        probing.turn = pose_turned_back(&probing.turn);
        probing.turn.origin = -pose_rotate(&probing.turn, origin);
        probing.own_travel = pose_rotate_vec3(&probing.turn, approach->travel_a);
        probing.target_travel = pose_rotate_vec3(&probing.turn, approach->travel_b);
    }
    const Sdf* sdf = probing.field->sdf;
    probing.place = (Pose){probing.turn.x * sdf->cell, probing.turn.y * sdf->cell, probing.turn.z * sdf->cell,
                           pose_point(&probing.turn, row_from_vec3(sdf->offset))};
    probing.travel = row_from_vec3(vec3_sub(probing.own_travel, probing.target_travel));
    probing.speed = vec3_length(vec3_from_row(probing.travel));
    probing.cell = kind == TARGET_FIELD ? probing.target->sdf->cell : sdf->cell;
    float moved = vec3_length(probing.own_travel) + vec3_length(probing.target_travel);
    probing.reach = input->margin + min_f(moved, probing.cell);
    if (kind != TARGET_FIELD) return probing;
    probing.reach = min_f(probing.reach, (SDF_BAND - 2) * probing.cell);
    probing.sampler = (WideSampler){probing.target->sdf->root, NONE, NULL};
    probing.growth = sdf->cell / probing.cell;
    probing.grid_reach = probing.reach / probing.cell;
    probing.to_grid = (WideMat3){in_cells(&probing, probing.place.x), in_cells(&probing, probing.place.y),
                                 in_cells(&probing, probing.place.z)};
    probing.grid_origin = in_cells(&probing, probing.place.origin - row_from_vec3(probing.target->sdf->offset));
    probing.grid_travel = in_cells(&probing, probing.travel);
    return probing;
}

static void try_probes(Touches* touches, TargetKind kind, bool target_is_b) {
    Probing probing = probing_of(touches, kind, target_is_b);
    try_node(&probing, probing.field->sdf->root);
    // The overlap shrinks fastest against the sum of the normals that are in it. Those of a whole shape add up to
    // nothing.
    Vec3 sum = vec3_from_row(probing.buried_normals);
    float length = vec3_length(sum);
    if (length > sqrtf(probing.buried_count)) {
        add_touch(&probing, probing.buried_places / probing.buried_count, 0, -SDF_BAND * probing.cell,
                  vec3_scale(sum, -1 / length), 0);
    }
}

// A ridge or a rim of a mesh may pass between a field's vertices, so points along it are tried against the field.
// `outward` is square to the edge, in its triangle's plane.
static void try_edge(const Probing* face, Vec3 from, Vec3 to, Vec3 outward, uint32_t number) {
    const CollideInput* input = &face->touches->approach->input;
    Probing probing = *face;
    probing.kind = TARGET_FIELD;
    probing.target = face->field;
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
            Reading reading = read_target(&probing, start + probing.travel * time);
            Vec3 normal = vec3_normalize_or(reading.normal, vec3(0, 0, 0));
            Vec3 push = vec3_neg(pose_rotate_vec3(&face->turn, normal));
            float lean = vec3_dot(push, along);
            if (!vec3_is_zero(normal) && reading.distance < (SDF_BAND - 2) * face->cell &&
                (lean < EDGE_SINE || at == length) && (lean > -EDGE_SINE || at == 0) &&
                vec3_dot(push, outward) > -EDGE_SINE && vec3_dot(push, wide3_lane(&face->sides, 3)) > -EDGE_SINE &&
                is_in_reach(&probing, time, reading.distance, normal)) {
                add_touch(&probing, start, time, reading.distance, normal, (number << 12) + (uint32_t)i % 4096);
                break;
            }
            if (!is_swept(&probing) || time >= 1 || reading.distance < 0) break;
            time = min_f(step_on(&probing, time, reading.distance - LEAST_STEP * face->cell), 1);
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
        try_node(probing, probing->field->sdf->root);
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
    add_touch(&probing, row_from_vec3(vec3_add_scaled(point, normal, -inner->inner_radius)), 0,
              -way_out.fraction - inner->inner_radius, normal, 0);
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
            Probing probing = probing_of(&touches, TARGET_HULL, true);
            try_node(&probing, a->sdf->root);
            if (probing.near_edge) return NONE;
        } else if (!try_escape(&touches, false, approach->slop)) {
            return NONE;
        }
    } else if (a->sdf != NULL) {
        try_probes(&touches, TARGET_FIELD, false);
        try_probes(&touches, TARGET_FIELD, true);
        if (touches.count == 0) try_escape(&touches, a->core_radius < b->core_radius, 0);
    } else if (a->kind == SHAPE_PLANE) {
        try_probes(&touches, TARGET_PLANE, false);
    } else {
        Probing probing = probing_of(&touches, TARGET_TRIANGLE, false);
        Box box = approach_box(approach);
        surface_visit_box(a, &box, try_triangle, &probing);
    }
    return touches_make_patches(&touches, patches);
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
