#include "collide/triangle_contact.h"

#include "collide/clip.h"

#include "collide/triangle_shape.h"
#include "shapes/convex.h"

// A normal that opposes the triangle's by more than this would push an overlapping shape on through it.
#define OPPOSING_COSINE (-0.25F)

// One triangle, facing B and about its own centroid.
typedef struct Facet {
    TriangleShape made;
    Approach approach;
    Vec3 normal;
    Vec3 lowest;   // The point of B that is farthest against the normal.
    float shallow; // A separation down to this is no more than sinking under load.
    float gap;     // Between B and the triangle's plane.
    uint32_t sharp_edges;
} Facet;

static Triangle turned_over(const Triangle* triangle) {
    uint32_t behind = triangle->sharp_edges >> 3;
    return (Triangle){{triangle->vertices[0], triangle->vertices[2], triangle->vertices[1]},
                      triangle->index,
                      triangle->material,
                      (behind >> 2 & 1) | (behind & 2) | (behind << 2 & 4)};
}

// Whether B stays clear of the triangle. Over the step, the box around its core keeps at least `above` over the plane
// and `beyond` outside a side, and those directions are square to each other.
static bool stays_clear(const Approach* approach, const Triangle* triangle, Vec3 normal, float above) {
    const CollideInput* input = &approach->input;
    float reach = input->b->radius + input->margin;
    float spare = reach * reach - max_f(above, 0) * above;
    if (spare < 0) return true;
    Vec3 center = transform_point(&input->b_in_a, input->b->box_center);
    for (int32_t i = 0; i < 3; i++) {
        Vec3 tail = triangle->vertices[i];
        Vec3 outward = vec3_cross(vec3_sub(triangle->vertices[i == 2 ? 0 : i + 1], tail), normal);
        float extent = vec3_dot(vec3_abs(mat3_transpose_mul(&input->b_in_a.rotation, outward)), input->b->half_extents);
        float beyond = vec3_dot(outward, vec3_sub(center, tail)) - extent -
                       closing_travel(outward, approach->travel_a, approach->travel_b);
        if (beyond > 0 && beyond * beyond > spare * vec3_length_squared(outward)) return true;
    }
    return false;
}

// False if B is behind the triangle or cannot reach it.
static bool prepare_facet(const Approach* approach, const Triangle* given, Facet* facet) {
    const CollideInput* input = &approach->input;
    Triangle triangle = *given;
    Vec3 normal = triangle_normal(given);
    float height = vec3_dot(normal, vec3_sub(input->b_in_a.origin, given->vertices[0]));
    if (height < 0 && surface_is_double_sided(input->a)) {
        triangle = turned_over(given);
        normal = vec3_neg(normal);
        height = -height;
    }
    if (vec3_is_zero(normal) || height < -input->slop) return false;

    const Mat3* rotation = &input->b_in_a.rotation;
    Vec3 lowest = mat3_mul(rotation, convex_support(input->b, mat3_transpose_mul(rotation, vec3_neg(normal))));
    float core_gap = height + vec3_dot(normal, lowest);
    facet->gap = core_gap - input->b->radius;
    if (stays_clear(approach, &triangle, normal,
                    core_gap - closing_travel(normal, approach->travel_a, approach->travel_b)))
        return false;

    // What is on its way out at the front, and was never in contact, came from behind.
    bool leaving = vec3_dot(normal, vec3_sub(approach->travel_b, approach->travel_a)) > IMPACT_SLOPS * approach->slop;
    if (leaving && !approach->overlapped && facet->gap < 0 && !surface_is_double_sided(input->a)) return false;

    triangle_shape_make(&triangle, normal, &facet->made);
    Vec3 center = facet->made.center;
    facet->normal = normal;
    facet->shallow = -(approach->slop + input->slop);
    facet->sharp_edges = triangle.sharp_edges & 7;
    facet->approach = *approach;
    facet->approach.size = 0; // A surface is seldom stopped, so nothing follows it.
    facet->approach.input.a = &facet->made.shape;
    facet->approach.input.b_in_a.origin = vec3_sub(input->b_in_a.origin, center);
    facet->lowest = vec3_add(facet->approach.input.b_in_a.origin, vec3_add_scaled(lowest, normal, -input->b->radius));
    if (approach->turning) {
        facet->approach.turning_a.pivot = vec3_sub(approach->turning_a.pivot, center);
        facet->approach.turning_b.pivot = vec3_sub(approach->turning_b.pivot, center);
    }
    return true;
}

// Notes whether B closes fast on the triangle's plane, and returns the time at which it gets there.
static float time_to_plane(const Facet* facet, float closing, Meeting* meeting) {
    const Approach* approach = &facet->approach;
    meeting->swept = approach->turning || closing > max_f(facet->gap - approach->slop, IMPACT_SLOPS * approach->slop);
    return meeting->swept && closing > 0 ? clamp_f(facet->gap / closing, 0, 1) : 0;
}

// Makes one point against the triangle's whole plane.
static void meet_plane(const Facet* facet, Meeting* meeting) {
    Vec3 travel = vec3_sub(facet->approach.travel_b, facet->approach.travel_a);
    Vec3 ahead = vec3_scale(travel, time_to_plane(facet, -vec3_dot(facet->normal, travel), meeting));
    float gap = facet->gap + vec3_dot(facet->normal, ahead);
    Vec3 midway = vec3_add_scaled(vec3_add(facet->lowest, ahead), facet->normal, -0.5F * gap);
    meeting->manifold = (Manifold){facet->normal, gap, 0, 1, {{midway, gap, 0}}};
    meeting_look_back(meeting, ahead);
}

// Makes the points that B has over the triangle, along its normal, when B reaches its plane or else at the step's end.
static bool meet_face(const Facet* facet, Meeting* meeting) {
    const Approach* approach = &facet->approach;
    CollideInput input = approach->input;
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float closing = -vec3_dot(facet->normal, travel);
    float time = time_to_plane(facet, closing, meeting);
    for (;;) {
        input.b_in_a.origin = vec3_add_scaled(approach->input.b_in_a.origin, travel, time);
        input.margin = approach->input.margin + max_f(closing, 0) * (1 - time);
        clip_faces(&input, &(Axis){.kind = AXIS_FACE_A, .normal = facet->normal}, &meeting->manifold);
        if (meeting->manifold.count > 0 || !meeting->swept || time == 1) break;
        time = 1;
    }
    meeting_look_back(meeting, vec3_scale(travel, time));
    return meeting->manifold.count > 0;
}

// For a shape that has sunk through the triangle: the points stay, and push it out at the front.
static void lift_out(const Facet* facet, Meeting* meeting) {
    meeting->manifold.normal = facet->normal;
    meeting->manifold.headroom = 0;
}

static bool touches_sharp_edge(const Facet* facet, const Meeting* meeting) {
    const Hull* hull = &facet->made.hull;
    float tolerance = facet->approach.input.slop;
    for (int32_t edge = 0; edge < 3; edge++) {
        if (!(facet->sharp_edges >> edge & 1)) continue;
        Segment line = {hull_vertex(hull, edge), hull_vertex(hull, (edge + 1) % 3)};
        for (int32_t i = 0; i < meeting->manifold.count; i++) {
            Vec3 point = meeting_point_on_a(meeting, &meeting->manifold.points[i]);
            Vec3 offset = vec3_sub(point, segment_at(line, segment_fraction_near(line, point)));
            if (vec3_length_squared(offset) < tolerance * tolerance) return true;
        }
    }
    return false;
}

// A polyhedron may be pushed along its own face or an edge pair only by an edge that is sharp. At any other, the
// surface goes on, and the push is along the triangle's normal.
static bool meet_polyhedron(const Facet* facet, Meeting* meeting) {
    float shallow = facet->shallow;
    if (facet->sharp_edges == 0 && !facet->approach.turning) {
        // What reaches far behind the plane may pierce the triangle with no corner over it.
        bool over = meet_face(facet, meeting);
        if (over ? meeting->manifold.separation > shallow : facet->gap > shallow) return over;
    }
    if (!meeting_find(&facet->approach, &(CollideCache){0}, meeting)) return false;
    float cosine = vec3_dot(meeting->manifold.normal, facet->normal);
    float depth = meeting->manifold.separation;
    if (cosine > SAME_NORMAL_COSINE || (facet->approach.turning && depth > 0)) return true;
    if ((cosine > OPPOSING_COSINE || depth > shallow) && touches_sharp_edge(facet, meeting)) return true;
    // A shape that only grazes the triangle's rim may still reach far behind its plane, as one on a ledge does.
    Meeting over_face;
    if (meet_face(facet, &over_face) &&
        (over_face.manifold.separation > 4 * min_f(depth, 0) + shallow || cosine <= OPPOSING_COSINE)) {
        *meeting = over_face;
        return true;
    }
    lift_out(facet, meeting);
    return depth < shallow;
}

// A capsule or cylinder that lies across an edge may get points on that edge, a little beside its lowest line. There
// they would brake its rolling, so they are moved under its axis.
static void move_under_axis(const Facet* facet, Meeting* meeting) {
    const CollideInput* input = &facet->approach.input;
    Vec3 across = vec3_cross(input->b_in_a.rotation.y, facet->normal);
    float squared = vec3_length_squared(across);
    bool rolls = input->b->kind == SHAPE_CAPSULE || input->b->kind == SHAPE_CONE;
    if (!rolls || squared < 0.9F || touches_sharp_edge(facet, meeting)) return;
    Vec3 center = vec3_add(input->b_in_a.origin, meeting->ahead);
    for (int32_t i = 0; i < meeting->manifold.count; i++) {
        Vec3* position = &meeting->manifold.points[i].position;
        *position = vec3_add_scaled(*position, across, vec3_dot(across, vec3_sub(center, *position)) / squared);
    }
}

// A curved shape has a true normal at any edge of one triangle. But past an edge that is not sharp the surface goes on,
// so a shape that meets such an edge from the side may have come through that surface.
static bool meet_curved(const Facet* facet, TriangleContact* found) {
    Meeting* meeting = &found->patch.meeting;
    if (!meeting_find(&facet->approach, &(CollideCache){0}, meeting)) return false;
    const Manifold* manifold = &meeting->manifold;
    float cosine = vec3_dot(manifold->normal, facet->normal);
    bool sunk = manifold->separation < facet->shallow;
    if (cosine > SAME_NORMAL_COSINE) {
        move_under_axis(facet, meeting);
        return true;
    }
    if ((cosine > OPPOSING_COSINE || !sunk) && touches_sharp_edge(facet, meeting)) return true;
    if (sunk) {
        lift_out(facet, meeting);
        return true;
    }
    // In shallow overlap the shortest way out of one triangle may be sideways, into the next.
    if (manifold->separation < 0 && cosine < SLOPE_COSINE) return false;
    if (facet->gap > facet->shallow) meet_plane(facet, &found->plane);
    return true;
}

static void leave_facet(const Facet* facet, int32_t triangle, Manifold* manifold) {
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].position = vec3_add(manifold->points[i].position, facet->made.center);
        manifold->points[i].feature ^= (uint32_t)triangle * 0x9e3779b9U;
    }
}

bool triangle_find_contact(const Approach* approach, const Triangle* triangle, TriangleContact* found) {
    Facet facet;
    SurfacePatch* patch = &found->patch;
    Meeting* meeting = &patch->meeting;
    if (!prepare_facet(approach, triangle, &facet)) return false;
    const Shape* shape = approach->input.b;
    found->plane.manifold.count = 0;
    if (!(shape->hull != NULL && shape->radius == 0 ? meet_polyhedron(&facet, meeting) : meet_curved(&facet, found)))
        return false;

    patch->material = triangle->material;
    bool on_face = vec3_dot(meeting->manifold.normal, facet.normal) > SAME_NORMAL_COSINE;
    patch->footprint = !on_face ? ON_EDGE : touches_sharp_edge(&facet, meeting) ? ON_FACE_AT_RIM : ON_FACE;
    leave_facet(&facet, triangle->index, &meeting->manifold);
    leave_facet(&facet, triangle->index, &found->plane.manifold);
    return true;
}
