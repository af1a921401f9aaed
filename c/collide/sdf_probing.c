// Goes down a field's octree with four nodes, clusters or probes in the lanes, each at its own time along its path.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/sdf_probing.h"

#include "collide/gap.h"
#include "geometry/support.h"
#include "shapes/sdf/wide_sample.h"

// A cosine. A vertex that is over half a cell deep counts if it faces the target this much, whatever its cone. The
// deepest point may lie where the target's normal jumps, and then no vertex is a local minimum.
// Test: physics/sdf "made inside each other".
#define DEEP_COSINE 0.5F

// In cells. If a probe is this much deeper than any touch, the cones have missed the deepest point, as they may on a
// coarse target. With less, the edge of a target would catch a flat face that has sunk a little.
// Test: physics/sdf "stays on a pole".
#define MISSED_DEPTH 0.1F

// The cosine of about 4 degrees. A gradient that smoothing would turn by more is near an edge, and is left as it is.
// Test: physics/sdf-curves "runs down its bolt".
#define SMOOTH_COSINE 0.9975F

// A distance has a slope of 1, which sampling lowers near an edge. A gradient whose length is off by this much may be
// off by about as many radians.
// Test: physics/sdf-curves "runs down its bolt".
#define SURE_SLOPE 0.005F

ASSERT_LANE(SdfCluster, center, 3, radius);
ASSERT_LANE(SdfVertex, position, 3, form);
ASSERT_LANE(SdfVertex, normal, 3, cone);

// In items, and no tuning. Clusters and probes wait until there are about this many, so that lanes are full.
#define QUEUED 256

// The most probes that a cluster has.
#define CLUSTER_CELLS 64

// A cluster or a probe, and a time before which it is not in reach.
typedef struct Waiting {
    union {
        const SdfCluster* cluster;
        const SdfVertex* probe;
    };
    float time;
} Waiting;

// A pass over a queue does not branch on what it reads, so the readings overlap.
typedef struct Queue {
    int32_t count;
    Waiting items[QUEUED + CLUSTER_CELLS + LANES];
} Queue;

// What the lanes need of a Probing, which is spread over them once.
typedef struct Descent {
    Probing* probing;
    WideMat3 place;
    WideMat3 turn_inward; // Takes a vertex's normal to its opposite in the target's frame.
    Wide3 origin, travel;
    // For a target that is a field. Its box, with all that may come within reach of it, in its own frame and in the
    // grid.
    Box target_box, box_in_grid;
    Wide3 target_offset;
    F4 per_cell;
    float deep;                   // See DEEP_COSINE.
    float farthest;               // No probe that is farther counts.
    F4 least_read, least_touched; // Distances at the start of the step.
    Queue clusters, probes;
} Descent;

typedef struct Reading {
    F4 distance;
    Wide3 normal; // Of any length. Zero if the distance is only a bound.
} Reading;

// `inset` gets how far each point is within the edges of the face that it is over.
static Reading read_hull(const Shape* target, Wide3 points, F4* inset) {
    const Hull* hull = target->hull;
    Reading highest = {f4(-FLT_MAX), WIDE3_ZERO};
    F4 second = f4(-FLT_MAX);
    for (int32_t i = 0; i < hull->face_count; i++) {
        Wide3 normal = wide3(hull_normal(hull, i));
        F4 height = wide3_dot(normal, points) - hull_offset(hull, i);
        second = f4_max(second, f4_min(height, highest.distance));
        highest.normal = wide3_select(height > highest.distance, normal, highest.normal);
        highest.distance = f4_max(highest.distance, height);
    }
    *inset = f4_min(highest.distance, f4(0)) - second;
    highest.distance -= target->radius;
    return highest;
}

// A triangle is a prism that reaches as deep as the field is thick.
static Reading read_triangle(const Probing* probing, Wide3 points) {
    Wide3 normal = wide3(wide3_lane(&probing->sides, 3));
    F4 height = wide3_dot(normal, points) - probing->offsets[3];
    F4 outside = -height - probing->field->inner_radius;
    for (int32_t k = 0; k < 3; k++)
        outside = f4_max(outside, wide3_dot(wide3(wide3_lane(&probing->sides, k)), points) - probing->offsets[k]);
    Mask over = outside <= f4(0);
    return (Reading){f4_select(over, height, f4_max(outside, height)), wide3_keep(over, normal)};
}

NOT_INLINED static void read_other(const Probing* probing, const Wide3* points, uint32_t lanes, Reading* reading) {
    F4 inset;
    if (probing->kind == TARGET_PLANE) {
        *reading = (Reading){points->y, wide3(vec3(0, 1, 0))};
    } else if (probing->kind == TARGET_HULL) {
        *reading = read_hull(probing->target, *points, &inset);
    } else if (probing->kind == TARGET_TRIANGLE) {
        *reading = read_triangle(probing, *points);
    } else {
        *reading = (Reading){f4(0), WIDE3_ZERO};
        for (; lanes != 0; lanes &= lanes - 1) {
            int32_t lane = __builtin_ctz(lanes);
            Gap gap = gap_to_point(probing->target, wide3_lane(points, lane));
            reading->distance[lane] = gap.distance;
            wide3_set_lane(&reading->normal, lane, gap.normal);
        }
    }
}

INLINE Wide3 in_target_grid(const Descent* descent, Wide3 points) {
    return wide3_scale(wide3_sub(points, descent->target_offset), descent->per_cell);
}

// Also writes the most by which the distance can fall in a whole step. For a convex target that is what its tangent
// plane says.
INLINE Reading read_target(const Descent* descent, Wide3 points, Mask wanted, F4* rate) {
    const Probing* probing = descent->probing;
    *rate = f4(probing->speed);
    if (probing->kind == TARGET_FIELD) {
        WideSample sample = sdf_sample_wide(probing->target->sdf, in_target_grid(descent, points));
        return (Reading){sample.distance * probing->cell, sample.gradient};
    }
    Wide3 copy = points;
    Reading reading;
    read_other(probing, &copy, mask_bits(wanted), &reading);
    if (probing->kind >= TARGET_PLANE) *rate = -wide3_dot(reading.normal, descent->travel);
    return reading;
}

INLINE Wide3 placed(const Descent* descent, Wide3 in_grid) {
    return wide3_add(wide_mat3_mul(&descent->place, in_grid), descent->origin);
}

INLINE Mask first_lanes(int32_t count) {
    return (I4){0, 1, 2, 3} < i4(count);
}

INLINE F4 reach_at(const Probing* probing, F4 time) {
    return f4_select(time > f4(0), f4(probing->cell), f4(probing->reach));
}

// Whether a gap may close in the rest of a path that is long enough to be followed.
INLINE Mask may_hit(const Probing* probing, F4 time, F4 gap, F4 rate) {
    return i4(-probing_is_swept(probing)) & (time < f4(1)) & (rate > f4(0)) & (gap < rate * (1 - time));
}

// The time at which to read again, which is a little before the gap can have closed.
INLINE F4 step_on(const Probing* probing, F4 time, F4 gap, F4 rate) {
    F4 least = f4(LEAST_STEP * probing->cell);
    return f4_min(f4(1), time + f4_max(f4_max(gap - least, least) / rate, f4(1.0F / MAX_STEPS)));
}

// Fills the last lanes with copies of the last item, and leaves the queue empty for the next pass. Returns its count.
INLINE int32_t begin_pass(Queue* queue) {
    int32_t count = queue->count;
    for (int32_t i = 0; i < LANES - 1; i++) queue->items[count + i] = queue->items[count - 1];
    queue->count = 0;
    return count;
}

INLINE F4 times_of(const Waiting* items) {
    return (F4){items[0].time, items[1].time, items[2].time, items[3].time};
}

// The items may be later ones of the same queue.
INLINE void enqueue(Queue* queue, const Waiting* items, Mask lanes, F4 times) {
    uint32_t bits = mask_bits(lanes);
    int32_t count = queue->count;
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        queue->items[count].probe = items[lane].probe;
        queue->items[count].time = times[lane];
        count += (int32_t)(bits >> lane & 1);
    }
    queue->count = count;
}

// Reads four balls in the grid, and returns those that may have a point within reach. It leaves in `going` those that
// may have one later, and moves their times on.
INLINE Mask sift_balls(const Descent* descent, const F4x4* balls, Mask* going, F4* times) {
    const Probing* probing = descent->probing;
    F4 sizes = balls->row[3] * probing->field->sdf->cell;
    F4 cell = f4(probing->cell);
    // A field tells little beyond its band, so a ball that fits in that is not taken to reach farther.
    F4 most = f4_select((sizes < (SDF_BAND - 1) * cell) & i4(-(probing->kind == TARGET_FIELD)),
                        (SDF_BAND - 0.25F) * cell, f4(FLT_MAX));
    F4 rate;
    Wide3 centers = wide3_add_scaled(placed(descent, wide3_from(*balls)), descent->travel, *times);
    F4 distance = read_target(descent, centers, *going, &rate).distance;
    Mask near = *going & (distance < f4_min(sizes + reach_at(probing, *times), most));
    *going &= ~near & may_hit(probing, *times, distance - sizes, rate);
    *times = f4_select(*going, step_on(probing, *times, distance - sizes, rate), *times);
    return near;
}

void probing_add_touch(const Probing* probing, F4 point, float time, float distance, Vec3 normal, uint32_t feature,
                       int32_t flags) {
    const Transform* b_in_a = &probing->touches->approach->input.b_in_a;
    Touch touch = {vec3_add_scaled(vec3_from_row(point + probing->travel * time), normal, -distance),
                   distance - time * vec3_dot(normal, vec3_from_row(probing->travel)),
                   normal,
                   time,
                   feature << 1 | probing->target_is_b,
                   probing->material,
                   flags};
    if (probing->target_is_b) {
        touch.on_a = transform_point(b_in_a, vec3_from_row(point));
        touch.normal = vec3_neg(mat3_mul(&b_in_a->rotation, normal));
    }
    touches_add(probing->touches, &touch);
}

// Central differences, half a cell each way. Returns the lanes whose normals are sure.
NOT_INLINED static Mask smooth_normals(const Descent* descent, const Wide3* points, Mask wanted, Wide3* normals) {
    Wide3 middle = in_target_grid(descent, *points);
    F4 changes[3] = {0};
    for (int32_t i = 0; i < 6; i++) {
        float sign = i < 3 ? 1 : -1;
        Vec3 step = vec3_scale(vec3(i % 3 == 0, i % 3 == 1, i % 3 == 2), sign / 2);
        changes[i % 3] +=
            sign * sdf_sample_wide(descent->probing->target->sdf, wide3_add(middle, wide3(step))).distance;
    }
    Wide3 change = {changes[0], changes[1], changes[2]};
    F4 length = wide3_length(change);
    wanted &= wide3_dot(change, *normals) > SMOOTH_COSINE * length;
    *normals = wide3_select(wanted, wide3_scale(change, 1 / length), *normals);
    return wanted & (f4_abs(length - 1) < f4(SURE_SLOPE));
}

// Four probes, and what the target says at their times.
typedef struct Probes {
    F4x4 positions; // In the grid, and then the forms.
    Wide3 start, inward;
    F4 cones, time, rate;
    Reading reading;
    Mask facing; // In reach of the target, and facing it.
    Mask buried;
} Probes;

INLINE void read_probes(const Descent* descent, const Waiting* items, Mask used, Probes* probes) {
    const Probing* probing = descent->probing;
    const SdfVertex* listed[LANES] = {items[0].probe, items[1].probe, items[2].probe, items[3].probe};
    F4x4 own = f4_gather(listed, normal);
    probes->positions = f4_gather(listed, position);
    probes->start = placed(descent, wide3_from(probes->positions));
    probes->inward = wide_mat3_mul(&descent->turn_inward, wide3_from(own));
    probes->cones = own.row[3];
    probes->time = times_of(items);
    Reading reading =
        read_target(descent, wide3_add_scaled(probes->start, descent->travel, probes->time), used, &probes->rate);
    F4 length = wide3_length(reading.normal);
    F4 cones = f4_select(reading.distance < f4(descent->deep), f4_min(own.row[3], f4(DEEP_COSINE)), own.row[3]);
    probes->reading = reading;
    probes->buried = used & i4(-(probing->kind == TARGET_FIELD)) & (probes->time == f4(0)) &
                     (reading.distance < f4((1 - SDF_BAND) * probing->cell));
    probes->facing = used & ~probes->buried &
                     (reading.distance < f4_min(reach_at(probing, probes->time), f4(descent->farthest))) &
                     (length > f4(0)) & (wide3_dot(reading.normal, probes->inward) >= cones * length);
}

// Queues those of four probes that may yet hit.
INLINE void follow_probes(Descent* descent, const Waiting* items, Mask lanes, const Probes* probes) {
    const Probing* probing = descent->probing;
    if (!probing_is_swept(probing)) return;
    F4 distance = probes->reading.distance;
    lanes &= may_hit(probing, probes->time, distance, probes->rate) & (distance >= f4(-probing->cell));
    enqueue(&descent->probes, items, lanes, step_on(probing, probes->time, distance, probes->rate));
}

static uint32_t feature_at(F4 in_grid) {
    I4 at = __builtin_convertvector(in_grid, I4) & 511;
    return (uint32_t)(at[0] | at[1] << 9 | at[2] << 18);
}

// Adds the touches of the probes that face the target and may meet it, and returns them.
INLINE Mask take_touches(const Descent* descent, const Probes* probes) {
    F4 time = probes->time;
    Reading reading = probes->reading;
    Mask facing = probes->facing;
    const Probing* probing = descent->probing;
    I4 forms = (I4)probes->positions.row[3];
    Wide3 normals = wide3_normalize(reading.normal);
    I4 flags = i4(0);
    if (probing->kind == TARGET_FIELD) {
        Mask flat = ((forms & VERTEX_FLAT) != 0) & (wide3_dot(normals, probes->inward) >= probes->cones);
        Mask smooth = facing & ~flat & ((forms & VERTEX_GENTLE) != 0);
        flags = ~flat & TOUCH_ROUGH;
        if (mask_bits(smooth) != 0) {
            Wide3 points = wide3_add_scaled(probes->start, descent->travel, time);
            flags = i4_select(smooth_normals(descent, &points, smooth, &normals), i4(TOUCH_SURE), flags);
        }
        normals = wide3_select(flat, probes->inward, normals);
    }
    facing &= probing_reaches(probing, time, reading.distance, normals);
    if (probing->kind != TARGET_CONVEX) flags |= ((forms & VERTEX_ROUND) != 0) & (time == f4(0)) & TOUCH_ON_CURVE;
    F4x4 starts = wide3_rows(probes->start);
    F4x4 rows = wide3_rows(normals);
    F4x4 in_grid = wide3_rows(wide3_from(probes->positions));
    for (uint32_t bits = mask_bits(facing); bits != 0; bits &= bits - 1) {
        int32_t lane = __builtin_ctz(bits);
        probing_add_touch(probing, starts.row[lane], time[lane], reading.distance[lane], vec3_from_row(rows.row[lane]),
                          feature_at(in_grid.row[lane]), flags[lane]);
    }
    return facing;
}

INLINE F4 sum_of(Mask lanes, Wide3 vectors) {
    F4x4 rows = wide3_rows(wide3_keep(lanes, vectors));
    return (rows.row[0] + rows.row[1]) + (rows.row[2] + rows.row[3]);
}

NOT_INLINED static void try_found(Descent* descent, Queue* found) {
    Probing* probing = descent->probing;
    for (int32_t i = 0, count = begin_pass(found); i < count; i += LANES) {
        Probes probes;
        read_probes(descent, found->items + i, first_lanes(count - i), &probes);
        if (mask_bits(probes.buried) != 0) {
            probing->buried_places += sum_of(probes.buried, probes.start);
            probing->buried_normals -= sum_of(probes.buried, probes.inward);
            probing->buried_count += (float)__builtin_popcount(mask_bits(probes.buried));
        }
        Mask touched = take_touches(descent, &probes);
        descent->least_touched =
            f4_min(descent->least_touched, f4_keep(touched | probes.buried, probes.reading.distance));
        follow_probes(descent, found->items + i, probes.facing & ~touched, &probes);
    }
}

// Few probes face the target, so those are set aside and read again.
NOT_INLINED static void try_probes(Descent* descent) {
    Queue found;
    found.count = 0;
    while (descent->probes.count > 0) {
        for (int32_t i = 0, count = begin_pass(&descent->probes); i < count; i += LANES) {
            const Waiting* items = descent->probes.items + i;
            Mask used = first_lanes(count - i);
            Probes probes;
            read_probes(descent, items, used, &probes);
            descent->least_read = f4_min(descent->least_read, f4_keep(probes.time == f4(0), probes.reading.distance));
            enqueue(&found, items, probes.facing | probes.buried, probes.time);
            follow_probes(descent, items, used & ~probes.facing, &probes);
        }
        if (found.count > 0) try_found(descent, &found);
    }
}

NOT_INLINED static void try_clusters(Descent* descent) {
    Queue near;
    near.count = 0;
    while (descent->clusters.count > 0) {
        for (int32_t i = 0, count = begin_pass(&descent->clusters); i < count; i += LANES) {
            const Waiting* items = descent->clusters.items + i;
            const SdfCluster* listed[LANES] = {items[0].cluster, items[1].cluster, items[2].cluster, items[3].cluster};
            F4x4 balls = f4_gather(listed, center);
            F4 times = times_of(items);
            Mask going = first_lanes(count - i);
            Mask within = sift_balls(descent, &balls, &going, &times);
            enqueue(&near, items, within, times);
            if (probing_is_swept(descent->probing)) enqueue(&descent->clusters, items, going, times);
        }
    }
    Queue* probes = &descent->probes;
    for (const Waiting* item = near.items; item < near.items + near.count; item++) {
        Waiting* next = probes->items + probes->count;
        for (int32_t i = 0; i < item->cluster->probe_count; i++)
            next[i] = (Waiting){.probe = item->cluster->probes + i, .time = item->time};
        probes->count += item->cluster->probe_count;
        if (probes->count > QUEUED) try_probes(descent);
    }
}

// Balls around four boxes.
INLINE F4x4 balls_around(const Box* const boxes[LANES]) {
    Wide3 low = wide3_from(f4_gather(boxes, low));
    Wide3 half = wide3_scale(wide3_sub(wide3_from(f4_gather(boxes, high)), low), f4(0.5F));
    return (F4x4){{low.x + half.x, low.y + half.y, low.z + half.z, wide3_length(half)}};
}

// A bit for each of four boxes that is over one face of a hull all along its path, or is out of reach.
NOT_INLINED static uint32_t over_faces(const Descent* descent, const Box* const boxes[LANES]) {
    const Probing* probing = descent->probing;
    F4x4 balls = balls_around(boxes);
    F4 sizes = (balls.row[3] + 1) * probing->cell;
    Wide3 start = placed(descent, wide3_from(balls));
    F4 insets[2];
    Reading from = read_hull(probing->target, start, &insets[0]);
    // The path counts only as far as the face.
    F4 closing = -wide3_dot(from.normal, descent->travel);
    F4 gap = f4_max(from.distance, f4(0));
    F4 time = f4_select(closing > gap, gap / closing, f4(1));
    read_hull(probing->target, wide3_add_scaled(start, descent->travel, time), &insets[1]);
    return mask_bits((from.distance - f4_max(closing, f4(0)) > sizes + probing->reach) |
                     (f4_min(insets[0], insets[1]) > sizes));
}

static bool meets_edge(const Descent* descent, const SdfBrick* brick) {
    for (const SdfCluster* cluster = brick->clusters; cluster < brick->clusters + 8; cluster++) {
        const Box* box = &cluster->box;
        if (cluster->first_triangle < cluster->end_triangle &&
            over_faces(descent, (const Box*[]){box, box, box, box}) == 0)
            return true;
    }
    return false;
}

INLINE void try_brick(Descent* descent, const SdfBrick* brick, float from) {
    Queue* queue = &descent->clusters;
    int32_t count = queue->count;
    for (int32_t i = 0; i < 8; i++) {
        queue->items[count] = (Waiting){.cluster = &brick->clusters[i], .time = from};
        count += brick->clusters[i].probe_count > 0;
    }
    queue->count = count;
    if (count > QUEUED) try_clusters(descent);
}

INLINE F4 turned_half(const Pose* pose, F4 half) {
    return f4_abs(pose->x) * half[0] + f4_abs(pose->y) * half[1] + f4_abs(pose->z) * half[2];
}

INLINE Box turned_box(const Pose* pose, const Box* box) {
    F4 middle = pose_point(pose, (box->low + box->high) * 0.5F);
    F4 half = turned_half(pose, (box->high - box->low) * 0.5F);
    return (Box){middle - half, middle + half};
}

// Another field tells little beyond its band, so nodes are tried against its box.
// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static void try_node_on_field(Descent* descent, const SdfNode* node) {
    Box box = turned_box(&descent->probing->place, &node->box);
    if (!boxes_overlap(&box, &descent->target_box)) return;
    if (node->level == 0) {
        try_brick(descent, (const SdfBrick*)node, 0);
        return;
    }
    for (uint32_t bits = node->surfaced; bits != 0; bits &= bits - 1) {
        const SdfNode* child = node->children[__builtin_ctz(bits)];
        if (boxes_overlap(&child->box, &descent->box_in_grid)) try_node_on_field(descent, child);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): at most SDF_MAX_LEVEL deep
static void try_nodes(Descent* descent, SdfNode* const* nodes, uint32_t bits, float from, bool may_meet_edge) {
    while (bits != 0 && !descent->probing->near_edge) {
        const SdfNode* listed[LANES];
        const Box* boxes[LANES];
        int32_t count = 0;
        for (int32_t lane = 0; lane < LANES; lane++, bits &= bits - 1) {
            listed[lane] = bits != 0 ? nodes[__builtin_ctz(bits)] : listed[0];
            boxes[lane] = &listed[lane]->box;
            count += bits != 0;
        }
        F4x4 balls = balls_around(boxes);
        F4 times = f4(from);
        uint32_t near = 0;
        for (Mask going = first_lanes(count); mask_bits(going) != 0;)
            near |= mask_bits(sift_balls(descent, &balls, &going, &times));
        uint32_t at_edges = near != 0 && may_meet_edge ? ~over_faces(descent, boxes) : 0;
        for (; near != 0; near &= near - 1) {
            int32_t lane = __builtin_ctz(near);
            const SdfNode* node = listed[lane];
            if (node->level > 0) {
                try_nodes(descent, node->children, node->surfaced, times[lane], at_edges >> lane & 1);
            } else if ((at_edges >> lane & 1) && meets_edge(descent, (const SdfBrick*)node)) {
                descent->probing->near_edge = true;
            } else {
                try_brick(descent, (const SdfBrick*)node, times[lane]);
            }
        }
    }
}

static void try_on_field(Descent* descent) {
    const Probing* probing = descent->probing;
    const Sdf* sdf = probing->field->sdf;
    descent->target_offset = wide3(probing->target->sdf->offset);
    descent->per_cell = f4(1 / probing->cell);
    F4 middle = row_from_vec3(probing->target->box_center);
    F4 half = row_from_vec3(probing->target->half_extents);
    Box box = {middle - half, middle + half};
    descent->target_box = box_swept(box_padded(box, probing->reach), -probing->travel);
    Pose back = pose_turned_back(&probing->turn);
    back.origin = -pose_rotate(&back, probing->place.origin);
    box = box_swept(box_padded(turned_box(&back, &box), probing->reach), -pose_rotate(&back, probing->travel));
    descent->box_in_grid = (Box){box.low / sdf->cell, box.high / sdf->cell};
    try_node_on_field(descent, sdf->root);
}

INLINE WideMat3 wide_axes(const Pose* pose, float scale) {
    return (WideMat3){wide3(vec3_from_row(pose->x * scale)), wide3(vec3_from_row(pose->y * scale)),
                      wide3(vec3_from_row(pose->z * scale))};
}

static void descend(Descent* descent) {
    const Probing* probing = descent->probing;
    if (probing->kind == TARGET_FIELD) {
        try_on_field(descent);
    } else {
        try_nodes(descent, &probing->field->sdf->root, 1, 0, probing->kind == TARGET_HULL);
    }
    if (probing->near_edge) return;
    try_clusters(descent);
    try_probes(descent);
}

void probing_run(Probing* probing) {
    Descent descent;
    descent.probing = probing;
    descent.place = wide_axes(&probing->place, 1);
    descent.turn_inward = wide_axes(&probing->turn, -1);
    descent.origin = wide3(vec3_from_row(probing->place.origin));
    descent.travel = wide3(vec3_from_row(probing->travel));
    descent.clusters.count = descent.probes.count = 0;
    descent.deep = -0.5F * probing->cell;
    descent.farthest = FLT_MAX;
    descent.least_read = descent.least_touched = f4(0);
    descend(&descent);
    float missed = f4_least(descent.least_touched) - MISSED_DEPTH * probing->cell;
    if (probing->kind != TARGET_FIELD || !(f4_least(descent.least_read) < missed) || missed < descent.deep) return;
    // Sure touches tell the depth better than a probe that lies by a crease.
    for (int32_t i = 0; i < probing->touches->count; i++) {
        if (probing->touches->items[i].flags & TOUCH_SURE) return;
    }
    descent.deep = descent.farthest = missed;
    descend(&descent);
}

void probing_begin(Probing* probing, Touches* touches, TargetKind kind, bool target_is_b) {
    const Approach* approach = touches->approach;
    const CollideInput* input = &approach->input;
    probing->touches = touches;
    probing->field = target_is_b ? input->a : input->b;
    probing->target = target_is_b ? input->b : input->a;
    probing->kind = kind;
    probing->target_is_b = target_is_b;
    Pose turn = pose_from_transform(&input->b_in_a);
    probing->own_travel = approach->travel_b;
    probing->target_travel = approach->travel_a;
    if (target_is_b) {
        F4 origin = turn.origin;
        turn = pose_turned_back(&turn);
        turn.origin = -pose_rotate(&turn, origin);
        probing->own_travel = pose_rotate_vec3(&turn, approach->travel_a);
        probing->target_travel = pose_rotate_vec3(&turn, approach->travel_b);
    }
    const Sdf* sdf = probing->field->sdf;
    probing->turn = turn;
    probing->place = (Pose){turn.x * sdf->cell, turn.y * sdf->cell, turn.z * sdf->cell,
                            pose_point(&turn, row_from_vec3(sdf->offset))};
    probing->travel = row_from_vec3(vec3_sub(probing->own_travel, probing->target_travel));
    probing->speed = vec3_length(vec3_from_row(probing->travel));
    probing->cell = kind == TARGET_FIELD ? probing->target->sdf->cell : sdf->cell;
    float moved = vec3_length(probing->own_travel) + vec3_length(probing->target_travel);
    probing->reach = input->margin + min_f(moved, probing->cell);
    if (kind == TARGET_FIELD) probing->reach = min_f(probing->reach, (SDF_BAND - 2) * probing->cell);
    probing->material = NONE;
    probing->near_edge = false;
    probing->buried_places = probing->buried_normals = f4(0);
    probing->buried_count = 0;
}
