#define CN_OPTIMIZE_FOR_SPEED

#include "collide/clip.h"

#include "collide/pairings.h"
#include "collide/reduce.h"
#include "geometry/support.h"

// An edge of the opposed face gives at most two corners, and a vertex of either hull one.
#define MAX_CORNERS (4 * HULL_MAX_VERTICES + LANES)
#define MAX_GROUPS (HULL_MAX_VERTICES / LANES + 1)

// A corner's feature id is the index of a vertex. These are added for the point where that vertex's edge leaves the
// reference face, and for a vertex of the reference face itself.
#define LEAVING_FEATURE HULL_MAX_VERTICES
#define REFERENCE_FEATURE (2 * HULL_MAX_VERTICES)

// The corners that are within the margin of the reference face. Positions and gaps are those of the cores.
typedef struct ClippedFace {
    ManifoldPoint points[MAX_CORNERS];
    int32_t count;
} ClippedFace;

// Every lane is written and only the wanted ones are kept, which leaves no branch to mispredict.
INLINE void patch_add(ClippedFace* patch, Mask wanted, Wide3 at, F4 gaps, I4 features) {
    F4x4 rows = f4_transpose(at.x, at.y, at.z, gaps);
    uint32_t bits = mask_bits(wanted);
    int32_t count = patch->count;
    UNROLLED
    for (int32_t lane = 0; lane < LANES; lane++) {
        f4_store(&patch->points[count], rows.row[lane]);
        patch->points[count].feature = (uint32_t)features[lane];
        count += (int32_t)(bits >> lane & 1);
    }
    patch->count = count;
}

// Four edges of a face, seen along the reference normal.
typedef struct FaceEdgeGroup {
    Wide3 tail, head;
    Wide3 across; // (head - tail) x normal
    F4 offset;    // The offset of the clipping line, along `across`.
    I4 vertices;  // The tails.
    Mask used;
} FaceEdgeGroup;

typedef struct Polygon {
    FaceEdgeGroup groups[MAX_GROUPS];
    int32_t count;
} Polygon;

INLINE F4 lanes_after(F4 these, F4 next) {
    return __builtin_shufflevector(these, next, 1, 2, 3, 4);
}

// Makes the polygon of a face, with each clipping line moved `beside` from its edge. `pose` may be null.
INLINE void polygon_of(const Hull* hull, int32_t face, const Transform* pose, Vec3 normal, float beside,
                       Polygon* polygon) {
    const uint16_t* loop = &hull->face_vertices[hull->face_start[face]];
    int32_t count = polygon->count = hull->face_start[face + 1] - hull->face_start[face];
    Wide3 next = WIDE3_ZERO;
    for (int32_t g = (count - 1) / LANES; g >= 0; g--) {
        FaceEdgeGroup* group = &polygon->groups[g];
        I4 vertices;
        Wide3 tail;
        UNROLLED
        for (int32_t lane = 0; lane < LANES; lane++) {
            int32_t vertex = vertices[lane] = loop[g * LANES + lane < count ? g * LANES + lane : 0];
            wide3_set_lane(&tail, lane, hull_vertex(hull, vertex));
        }
        if (pose != NULL) {
            WideMat3 axes = {wide3(pose->rotation.x), wide3(pose->rotation.y), wide3(pose->rotation.z)};
            tail = wide3_add(wide_mat3_mul(&axes, tail), wide3(pose->origin));
        }
        if (g == (count - 1) / LANES)
            next = g == 0 ? tail
                          : wide3(pose != NULL ? transform_point(pose, hull_vertex(hull, loop[0]))
                                               : hull_vertex(hull, loop[0]));
        Wide3 head = {lanes_after(tail.x, next.x), lanes_after(tail.y, next.y), lanes_after(tail.z, next.z)};
        Wide3 across = wide3_cross(wide3_sub(head, tail), wide3(normal));
        *group = (FaceEdgeGroup){tail,     head,
                                 across,   wide3_dot(across, tail) + beside * wide3_length(across),
                                 vertices, (I4){0, 1, 2, 3} < i4(count - g * LANES)};
        next = tail;
    }
}

// How far four points are beyond the line of one edge, times its length.
INLINE F4 beyond_line(const Polygon* polygon, int32_t edge, Wide3 points) {
    const FaceEdgeGroup* group = &polygon->groups[edge >> 2];
    return wide3_dot(wide3(wide3_lane(&group->across, edge & 3)), points) - group->offset[edge & 3];
}

// The two hulls, in the frame of the one that has the reference face.
typedef struct Facing {
    const Hull* reference;
    const Hull* incident;
    Transform incident_pose;
    int32_t face, opposed;
    Vec3 normal;
    float offset;
    float margin; // Between the cores.
} Facing;

// The part of each edge that lies over the reference face, by Liang and Barsky's method. True if any was cut.
INLINE bool clip_edges(const Facing* facing, const Polygon* reference, const FaceEdgeGroup* edges, ClippedFace* patch) {
    F4 enter = f4(0);
    F4 leave = f4(1);
    Mask over = edges->used;
    Mask cut = i4(0);
    for (int32_t side = 0; side < reference->count; side++) {
        F4 tail = beyond_line(reference, side, edges->tail);
        F4 head = beyond_line(reference, side, edges->head);
        F4 crossing = tail / (tail - head);
        enter = f4_max(enter, f4_keep(tail > f4(0), crossing));
        leave = f4_min(leave, f4_select(head > f4(0), crossing, leave));
        over &= f4_min(tail, head) <= f4(0);
        cut |= tail > f4(0);
    }
    over &= enter <= leave;
    Wide3 span = wide3_sub(edges->head, edges->tail);
    Wide3 at = wide3_add_scaled(edges->tail, span, enter);
    F4 gaps = wide3_dot(wide3(facing->normal), at) - facing->offset;
    patch_add(patch, over & (gaps < f4(facing->margin)), at, gaps, edges->vertices);
    at = wide3_add_scaled(edges->tail, span, leave);
    gaps = wide3_dot(wide3(facing->normal), at) - facing->offset;
    patch_add(patch, over & (leave < f4(1)) & (gaps < f4(facing->margin)), at, gaps, edges->vertices + LEAVING_FEATURE);
    return mask_bits(cut) != 0;
}

// Adds the corners of the reference face that lie under the opposed face, lifted to its plane. Seen along the reference
// normal, the opposed face runs clockwise, so its `across` points inward.
INLINE void add_covered_corners(const Facing* facing, const Polygon* opposed, const FaceEdgeGroup* corners,
                                ClippedFace* patch) {
    Mask under = corners->used;
    for (int32_t edge = 0; edge < opposed->count; edge++) under &= beyond_line(opposed, edge, corners->tail) >= f4(0);
    Vec3 normal = mat3_mul(&facing->incident_pose.rotation, hull_normal(facing->incident, facing->opposed));
    Wide3 to_plane = wide3_sub(wide3(wide3_lane(&opposed->groups[0].tail, 0)), corners->tail);
    F4 gaps = wide3_dot(wide3(normal), to_plane) / vec3_dot(normal, facing->normal);
    patch_add(patch, under & (gaps < f4(facing->margin)), wide3_add_scaled(corners->tail, wide3(facing->normal), gaps),
              gaps, corners->vertices + REFERENCE_FEATURE);
}

static void clip_opposed_face(const Facing* facing, float slop, ClippedFace* patch) {
    Polygon reference;
    Polygon opposed;
    polygon_of(facing->reference, facing->face, NULL, facing->normal, WIDENING_SLOPS * slop, &reference);
    // An edge that passes nearer than this to a corner is over the widened face there, and gives points of its own.
    polygon_of(facing->incident, facing->opposed, &facing->incident_pose, facing->normal, 0.5F * WIDENING_SLOPS * slop,
               &opposed);
    patch->count = 0;
    bool cut = false;
    for (int32_t g = 0; g * LANES < opposed.count; g++)
        cut |= clip_edges(facing, &reference, &opposed.groups[g], patch);
    for (int32_t g = 0; cut && g * LANES < reference.count; g++)
        add_covered_corners(facing, &opposed, &reference.groups[g], patch);
}

static bool is_over_face(const Facing* facing, Vec3 point) {
    const Hull* hull = facing->reference;
    int32_t end = hull->face_start[facing->face + 1];
    Vec3 tail = hull_vertex(hull, hull->face_vertices[end - 1]);
    for (int32_t i = hull->face_start[facing->face]; i < end; i++) {
        Vec3 head = hull_vertex(hull, hull->face_vertices[i]);
        if (signed_area(tail, head, point, facing->normal) < 0) return false;
        tail = head;
    }
    return true;
}

// A hull may stand on vertices of several faces that are nearly coplanar. With the vertices of one face alone, it would
// sink at the others, be pushed out, and rock for ever. Returns the least gap of a vertex that is not added.
static float add_other_vertices(const Facing* facing, const CollideInput* input, ClippedFace* patch) {
    const Hull* hull = facing->incident;
    Wide3 opposed_normal = wide3(hull_normal(hull, facing->opposed));
    F4 below_opposed = f4(hull_offset(hull, facing->opposed) - 0.01F * input->slop);
    Wide3 up = wide3(mat3_transpose_mul(&facing->incident_pose.rotation, facing->normal));
    float height = vec3_dot(facing->normal, facing->incident_pose.origin) - facing->offset;
    float headroom = FLT_MAX;
    for (int32_t g = 0; g * LANES < hull->vertex_count; g++) {
        Wide3 vertices = vertex_group(&hull->vertices[g]);
        F4 gaps = wide3_dot(vertices, up) + height;
        uint32_t near = mask_bits((wide3_dot(vertices, opposed_normal) < below_opposed) & (gaps < f4(facing->margin)));
        for (; near != 0; near &= near - 1) {
            int32_t lane = __builtin_ctz(near);
            uint16_t vertex = (uint16_t)(g * LANES + lane);
            if (vertex >= hull->vertex_count) break;
            Vec3 at = transform_point(&facing->incident_pose, hull_vertex(hull, vertex));
            if (!is_over_face(facing, at)) {
                headroom = min_f(headroom, gaps[lane]);
                continue;
            }
            patch->points[patch->count++] = (ManifoldPoint){at, gaps[lane], vertex};
        }
    }
    return headroom;
}

static Facing facing_for(const CollideInput* input, const Axis* axis) {
    Facing facing = {
        .reference = input->a->hull, .incident = input->b->hull, .incident_pose = input->b_in_a, .face = axis->index_a};
    if (axis->kind == AXIS_FACE_B) {
        facing = (Facing){.reference = input->b->hull,
                          .incident = input->a->hull,
                          .incident_pose = transform_inverse(&input->b_in_a),
                          .face = axis->index_b};
    }
    facing.margin = core_margin(input);
    facing.normal = hull_normal(facing.reference, facing.face);
    facing.offset = hull_offset(facing.reference, facing.face);
    Vec3 down = mat3_transpose_mul(&facing.incident_pose.rotation, vec3_neg(facing.normal));
    facing.opposed = hull_aligned_face(facing.incident, hull_support(facing.incident, down).index, down).index;
    return facing;
}

void clip_faces(const CollideInput* input, const Axis* axis, Manifold* manifold) {
    bool flipped = axis->kind == AXIS_FACE_B;
    Facing facing = facing_for(input, axis);
    ClippedFace patch;
    clip_opposed_face(&facing, input->slop, &patch);
    manifold_begin(manifold, axis->normal);
    int32_t clipped = patch.count;
    // A box's other vertices lie straight behind those of the opposed face, so they add nothing.
    bool box = (flipped ? input->a : input->b)->kind == SHAPE_BOX;
    float headroom = box ? FLT_MAX : add_other_vertices(&facing, input, &patch);

    int32_t chosen[MANIFOLD_MAX_POINTS];
    int32_t count = manifold_choose(patch.points, patch.count, facing.normal, input->slop, chosen);
    for (int32_t i = 0; i < count; i++) {
        ManifoldPoint* point = &patch.points[chosen[i]];
        float gap = point->separation;
        Vec3 on_b = flipped ? transform_point(&input->b_in_a, vec3_add_scaled(point->position, facing.normal, -gap))
                            : point->position;
        manifold_offer_cores(manifold, input, on_b, gap, point->feature | (uint32_t)flipped << 20);
        point->separation = FLT_MAX;
    }
    // The corners of one flat face sink together. But once vertices of other faces are involved, a point that was left
    // out may sink alone, so it limits the headroom.
    for (int32_t i = 0; patch.count > clipped && i < patch.count; i++)
        headroom = min_f(headroom, patch.points[i].separation);
    manifold->headroom = max_f(headroom - pair_radius(input), 0);
}
