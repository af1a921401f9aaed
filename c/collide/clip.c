#include "collide/clip.h"

#include "collide/pairings.h"
#include "collide/reduce.h"
#include "geometry/support.h"

// Each side of the reference face adds at most one corner to a convex polygon, and each vertex is used at most once.
#define MAX_CORNERS (2 * HULL_MAX_VERTICES + 2)

// An edge is labelled by the vertex that it leads to, plus this if it belongs to the reference face.
#define REFERENCE_LABEL HULL_MAX_VERTICES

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
    for (int32_t i = 0; i < count && kept + 2 <= MAX_CORNERS; i++) {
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

// The corners that are within the margin of the reference face. Positions and gaps are those of the cores.
typedef struct Patch {
    ManifoldPoint points[MAX_CORNERS];
    int32_t count;
} Patch;

INLINE void patch_add(Patch* patch, Corner corner, float gap) {
    patch->points[patch->count++] = (ManifoldPoint){corner.at, gap, corner.edge_in | (uint32_t)corner.edge_out << 10};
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

static void clip_opposed_face(const Facing* facing, Patch* patch) {
    Corner buffers[2][MAX_CORNERS];
    const Hull* reference = facing->reference;
    const Hull* incident = facing->incident;
    Corner* corners = buffers[0];
    const uint16_t* loop = &incident->face_vertices[incident->face_start[facing->opposed]];
    int32_t count = incident->face_start[facing->opposed + 1] - incident->face_start[facing->opposed];
    for (int32_t i = 0; i < count; i++) {
        Vec3 at = transform_point(&facing->incident_pose, hull_vertex(incident, loop[i]));
        corners[i] = (Corner){at, loop[i], loop[i + 1 < count ? i + 1 : 0]};
    }

    int32_t end = reference->face_start[facing->face + 1];
    Vec3 tail = hull_vertex(reference, reference->face_vertices[end - 1]);
    for (int32_t i = reference->face_start[facing->face]; i < end && count > 0; i++) {
        uint16_t vertex = reference->face_vertices[i];
        Vec3 head = hull_vertex(reference, vertex);
        Corner* out = corners == buffers[0] ? buffers[1] : buffers[0];
        count = clip_to_side(corners, count, tail, vec3_cross(vec3_sub(head, tail), facing->normal),
                             REFERENCE_LABEL + vertex, out);
        corners = out;
        tail = head;
    }

    patch->count = 0;
    for (int32_t i = 0; i < count; i++) {
        float gap = vec3_dot(facing->normal, corners[i].at) - facing->offset;
        if (gap < facing->margin) patch_add(patch, corners[i], gap);
    }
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

// A hull may stand on vertices of several faces that are nearly flat to each other. With those of one face alone it
// would sink at the others, be pushed out, and rock for ever. Returns the least gap of a vertex that is not added.
static float add_other_vertices(const Facing* facing, const CollideInput* input, Patch* patch) {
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
            if (patch->count == MAX_CORNERS || !is_over_face(facing, at)) {
                headroom = min_f(headroom, gaps[lane]);
                continue;
            }
            patch_add(patch, (Corner){at, vertex, vertex}, gaps[lane]);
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
    Patch patch;
    clip_opposed_face(&facing, &patch);
    manifold_begin(manifold, axis->normal);
    int32_t clipped = patch.count;
    // A box's other vertices are square behind the face.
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
    // Corners of one flat face sink together, but where there are others, any that was passed over may sink alone.
    for (int32_t i = 0; patch.count > clipped && i < patch.count; i++)
        headroom = min_f(headroom, patch.points[i].separation);
    manifold->headroom = max_f(headroom - pair_radius(input), 0);
}
