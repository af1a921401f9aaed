// Separating axes of two hulls: faces, then edge pairs whose arcs cross on the Gauss map (Gregorius, GDC 2013).
//
// A hull holds its inscribed ball, so along any axis it is no farther from a feature of the other hull than that ball
// is. Features that cannot beat the best axis so far on this bound, as Box3D has it, are never measured.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/axes.h"
#include "geometry/support.h"

// One hull, and the other shape in that hull's frame.
typedef struct HullView {
    const Hull* hull;
    const Shape* other;
    Transform other_in_own;
    _Alignas(16) float heights[HULL_MAX_FACES]; // Of the other's centroid above each face.
} HullView;

// Four edges of A, a lane each.
typedef struct HullEdgeGroup {
    Wide3 tail, direction, left, right;
    I4 index;
} HullEdgeGroup;

// An edge in the frame of A, with the normals of its faces.
typedef struct PlacedEdge {
    Vec3 tail, direction, left, right;
} PlacedEdge;

static float face_separation(const Hull* hull, int32_t face, const Hull* other, const Transform* other_in_own) {
    Vec3 normal = hull_normal(hull, face);
    float reach = hull_reach(other, mat3_transpose_mul(&other_in_own->rotation, vec3_neg(normal)));
    return vec3_dot(normal, other_in_own->origin) - hull_offset(hull, face) - reach;
}

// The side's best face, if any beats `to_beat`.
static Extreme best_face(HullView* side, float to_beat, float margin) {
    const Hull* hull = side->hull;
    ExtremeLanes highest = {f4(-FLT_MAX), i4(0)};
    for (int32_t g = 0; g * LANES < hull->face_count; g++) {
        F4 heights = plane_group_heights(&hull->planes[g], wide3(side->other_in_own.origin));
        f4_store(&side->heights[(ptrdiff_t)g * LANES], heights);
        extreme_offer(&highest, heights, g);
    }
    int32_t first = extreme_finish(highest, hull->face_count).index;
    Extreme best = {first, face_separation(hull, first, side->other->hull, &side->other_in_own)};
    for (int32_t face = 0; face < hull->face_count && best.value < margin; face++) {
        if (face == first || side->heights[face] - core_inner_radius(side->other) <= max_f(best.value, to_beat))
            continue;
        float separation = face_separation(hull, face, side->other->hull, &side->other_in_own);
        if (separation > best.value) best = (Extreme){face, separation};
    }
    return best;
}

// Whether the other's centroid is more than `needed` from an edge along some normal between those of its faces. With
// heights l and r above them and cosine c between them, the most is max(l, r), or if l > c r and r > c l,
// sqrt((l² + r² - 2 c l r) / (1 - c²)).
INLINE bool edge_can_win(const HullView* side, HullEdge edge, float needed) {
    float l = side->heights[edge.left];
    float r = side->heights[edge.right];
    if (max_f(l, r) > needed) return true;
    float c = vec3_dot(hull_normal(side->hull, edge.left), hull_normal(side->hull, edge.right));
    // On a knife edge c is nearly -1, and the quotient above is all rounding.
    if (c < -0.99F) return true;
    return (l > c * r) & (r > c * l) & (l * l + r * r - 2 * c * l * r > needed * fabsf(needed) * (1 - c * c));
}

static PlacedEdge edge_of(const Hull* hull, int32_t index) {
    HullEdge edge = hull->edges[index];
    Vec3 tail = hull_vertex(hull, edge.tail);
    Vec3 direction = vec3_normalize_or(vec3_sub(hull_vertex(hull, edge.head), tail), vec3(0, 0, 0));
    return (PlacedEdge){tail, direction, hull_normal(hull, edge.left), hull_normal(hull, edge.right)};
}

static PlacedEdge edge_of_b(const CollideInput* input, int32_t index) {
    PlacedEdge edge = edge_of(input->b->hull, index);
    const Mat3* rotation = &input->b_in_a.rotation;
    return (PlacedEdge){transform_point(&input->b_in_a, edge.tail), mat3_mul(rotation, edge.direction),
                        mat3_mul(rotation, edge.left), mat3_mul(rotation, edge.right)};
}

// Unused lanes stay zero, and a zero edge never passes the test for crossing arcs.
static void add_edge(HullEdgeGroup* groups, int32_t position, const Hull* hull, int32_t index) {
    HullEdgeGroup* group = &groups[position / LANES];
    int32_t lane = position % LANES;
    if (lane == 0) *group = (HullEdgeGroup){0};
    PlacedEdge edge = edge_of(hull, index);
    wide3_set_lane(&group->tail, lane, edge.tail);
    wide3_set_lane(&group->direction, lane, edge.direction);
    wide3_set_lane(&group->left, lane, edge.left);
    wide3_set_lane(&group->right, lane, edge.right);
    group->index[lane] = index;
}

// Arcs cross when each edge's direction parts the other's face normals, the same way round. The axis is then
// ± da x db, with the sign of left_a · db, since an edge runs along left x right.
INLINE void try_edges(const HullEdgeGroup* group, const PlacedEdge* b, int32_t index_b, Axis* best) {
    F4 left_a = wide3_dot(group->left, wide3(b->direction));
    F4 right_a = wide3_dot(group->right, wide3(b->direction));
    F4 left_b = wide3_dot(wide3(b->left), group->direction);
    F4 right_b = wide3_dot(wide3(b->right), group->direction);
    Mask cross = (left_a * right_a < f4(0)) & (left_b * right_b < f4(0)) & (left_a * left_b > f4(0));
    if (mask_bits(cross) == 0) return;

    Wide3 axis = wide3_cross(group->direction, wide3(b->direction));
    F4 sine = f4_sqrt(wide3_dot(axis, axis));
    axis = wide3_scale(axis, f4_select(left_a > f4(0), f4(1), f4(-1)) / sine);
    F4 gaps = wide3_dot(axis, wide3_sub(wide3(b->tail), group->tail));
    gaps = f4_select(cross & (sine > f4(PARALLEL_EDGE_SINE)), gaps, f4(-FLT_MAX));
    if (!(f4_greatest(gaps) > best->separation)) return;
    int32_t lane = f4_greatest_lane(gaps);
    *best = (Axis){AXIS_EDGES, group->index[lane], index_b, gaps[lane], wide3_lane(&axis, lane)};
}

static void find_best_edges(const CollideInput* input, const HullView* a, const HullView* b, Axis* best) {
    HullEdgeGroup groups[HULL_MAX_EDGES / LANES + 1];
    int32_t count = 0;
    for (int32_t i = 0; i < a->hull->edge_count; i++) {
        if (edge_can_win(a, a->hull->edges[i], best->separation + core_inner_radius(input->b))) {
            add_edge(groups, count++, a->hull, i);
        }
    }
    for (int32_t i = 0; i < b->hull->edge_count && count > 0 && best->separation < core_margin(input); i++) {
        if (!edge_can_win(b, b->hull->edges[i], best->separation + core_inner_radius(input->a))) continue;
        PlacedEdge edge = edge_of_b(input, i);
        for (int32_t g = 0; g * LANES < count; g++) try_edges(&groups[g], &edge, i, best);
    }
}

static void name_edges(const CollideInput* input, Axes* axes) {
    if (axes->best.kind != AXIS_EDGES) return;
    HullEdge a = input->a->hull->edges[axes->best.index_a];
    HullEdge b = input->b->hull->edges[axes->best.index_b];
    axes->edges[0] = (Segment){hull_vertex(input->a->hull, a.tail), hull_vertex(input->a->hull, a.head)};
    axes->edges[1] = (Segment){transform_point(&input->b_in_a, hull_vertex(input->b->hull, b.tail)),
                               transform_point(&input->b_in_a, hull_vertex(input->b->hull, b.head))};
}

static Axis face_a_axis(const CollideInput* input, Extreme face) {
    return (Axis){AXIS_FACE_A, face.index, 0, face.value, hull_normal(input->a->hull, face.index)};
}

static Axis face_b_axis(const CollideInput* input, Extreme face) {
    Vec3 outward = mat3_mul(&input->b_in_a.rotation, hull_normal(input->b->hull, face.index));
    return (Axis){AXIS_FACE_B, 0, face.index, face.value, vec3_neg(outward)};
}

NOT_INLINED void find_hull_axes(const CollideInput* input, Axes* axes) {
    HullView a;
    a.hull = input->a->hull;
    a.other = input->b;
    a.other_in_own = input->b_in_a;
    axes->best = axes->face = face_a_axis(input, best_face(&a, -FLT_MAX, core_margin(input)));
    if (axes->best.separation >= core_margin(input)) return;

    HullView b;
    b.hull = input->b->hull;
    b.other = input->a;
    b.other_in_own = transform_inverse(&input->b_in_a);
    float to_beat = axes->face.separation + FACE_B_BIAS * input->slop;
    Extreme face_b = best_face(&b, to_beat, core_margin(input));
    if (face_b.value > to_beat) axes->best = axes->face = face_b_axis(input, face_b);
    if (axes->best.separation >= core_margin(input)) return;

    find_best_edges(input, &a, &b, &axes->best);
    name_edges(input, axes);
}

NOT_INLINED bool find_cached_axis(const CollideInput* input, const CollideCache* cache, Axes* axes) {
    const Hull* a = input->a->hull;
    const Hull* b = input->b->hull;
    axes->best = (Axis){.kind = AXIS_NONE, .separation = -FLT_MAX};
    if (cache->kind == AXIS_FACE_A && cache->index_a < a->face_count) {
        axes->best =
            face_a_axis(input, (Extreme){cache->index_a, face_separation(a, cache->index_a, b, &input->b_in_a)});
    } else if (cache->kind == AXIS_FACE_B && cache->index_b < b->face_count) {
        Transform a_in_b = transform_inverse(&input->b_in_a);
        axes->best = face_b_axis(input, (Extreme){cache->index_b, face_separation(b, cache->index_b, a, &a_in_b)});
    } else if (cache->kind == AXIS_EDGES && cache->index_a < a->edge_count && cache->index_b < b->edge_count) {
        HullEdgeGroup group;
        add_edge(&group, 0, a, cache->index_a);
        PlacedEdge edge = edge_of_b(input, cache->index_b);
        try_edges(&group, &edge, cache->index_b, &axes->best);
        name_edges(input, axes);
    }
    axes->face = axes->best;
    return axes->best.kind != AXIS_NONE;
}
