#define CN_OPTIMIZE_FOR_SPEED

#include "collide/triangle_contact.h"

#include "collide/clip.h"
#include "collide/outline_clip.h"
#include "collide/pairings.h"
#include "collide/triangle_box.h"
#include "collide/triangle_cone.h"
#include "collide/triangle_line.h"
#include "shapes/convex.h"

// A normal that opposes the triangle's by more than this would push an overlapping shape on through it.
#define OPPOSING_COSINE (-0.25F)

// A point within this many slops of a shape's lowest is as good as that one.
#define LOWEST_SLOPS 0.002F

INLINE uint32_t edges_from_behind(uint32_t edges) {
    return (edges >> 5 & 1) | (edges >> 3 & 2) | (edges >> 1 & 4);
}

static Triangle turned_over(const Triangle* triangle) {
    return (Triangle){{triangle->vertices[0], triangle->vertices[2], triangle->vertices[1]},
                      triangle->index,
                      triangle->material,
                      edges_from_behind(triangle->sharp_edges),
                      edges_from_behind(triangle->crests)};
}

void facet_begin(Facet* facet, const Approach* approach) {
    triangle_shape_begin(&facet->made);
    facet->whole = approach;
    facet->shallow = -(approach->slop + approach->input.slop);
    facet->approach = *approach;
    facet->approach.size = 0; // A surface is seldom stopped, so nothing follows it.
    facet->approach.input.a = &facet->made.shape;
}

INLINE Vec3 core_support(const Shape* shape, Vec3 direction) {
    if (!core_is_own_box(shape)) return convex_support(shape, direction);
    return vec3_from_row(f4_flip_sign(row_from_vec3(shape->half_extents), row_from_vec3(direction)));
}

// False if B is behind the triangle or cannot reach it.
static bool prepare_facet(Facet* facet, const Triangle* triangle, Vec3 normal) {
    const Approach* approach = facet->whole;
    const CollideInput* input = &approach->input;
    Triangle behind;
    float height = vec3_dot(normal, vec3_sub(input->b_in_a.origin, triangle->vertices[0]));
    if (height < 0 && surface_is_double_sided(input->a)) {
        behind = turned_over(triangle);
        triangle = &behind;
        normal = vec3_neg(normal);
        height = -height;
    }
    if (vec3_is_zero(normal) || height < -input->slop) return false;

    const Mat3* rotation = &input->b_in_a.rotation;
    Vec3 lowest = mat3_mul(rotation, core_support(input->b, mat3_transpose_mul(rotation, vec3_neg(normal))));
    facet->gap = height + vec3_dot(normal, lowest) - input->b->radius;
    if (facet->gap - closing_travel(normal, approach->travel_a, approach->travel_b) > input->margin) return false;

    // What is on its way out at the front, and was never in contact, came from behind. But one that rises
    // may also have turned a corner down into it.
    bool leaving = vec3_dot(normal, vec3_sub(approach->travel_b, approach->travel_a)) > IMPACT_SLOPS * approach->slop;
    float passed = approach->resting_margin - input->margin;
    if (leaving && !approach->overlapped && facet->gap < passed && !surface_is_double_sided(input->a)) return false;

    triangle_shape_set(triangle, normal, &facet->made);
    Vec3 center = facet->made.center;
    facet->normal = normal;
    facet->sharp_edges = triangle->sharp_edges & 7;
    facet->crests = triangle->crests & 7;
    facet->approach.input.b_in_a.origin = vec3_sub(input->b_in_a.origin, center);
    facet->lowest = vec3_add(facet->approach.input.b_in_a.origin, vec3_add_scaled(lowest, normal, -input->b->radius));
    if (approach->turning) {
        facet->approach.turning_a.pivot = vec3_sub(approach->turning_a.pivot, center);
        facet->approach.turning_b.pivot = vec3_sub(approach->turning_b.pivot, center);
    }
    return true;
}

// Notes whether B closes fast on the triangle's plane, and returns the time at which it gets there.
static float time_to_plane(const Facet* facet, float closing, ToiManifold* toi) {
    const Approach* approach = &facet->approach;
    toi->swept = approach->turning || closing > max_f(facet->gap - approach->slop, IMPACT_SLOPS * approach->slop);
    return toi->swept && closing > 0 ? clamp_f(facet->gap / closing, 0, 1) : 0;
}

// Makes one point against the triangle's whole plane.
static void meet_plane(const Facet* facet, ToiManifold* toi) {
    Vec3 travel = vec3_sub(facet->approach.travel_b, facet->approach.travel_a);
    Vec3 ahead = vec3_scale(travel, time_to_plane(facet, -vec3_dot(facet->normal, travel), toi));
    float gap = facet->gap + vec3_dot(facet->normal, ahead);
    Vec3 midway = vec3_add_scaled(vec3_add(facet->lowest, ahead), facet->normal, -0.5F * gap);
    toi->manifold = (Manifold){facet->normal, gap, 0, 1, {{midway, gap, 0}}};
    toi_look_back(toi, ahead);
}

// False if no part of B is over the triangle. One that is may have no points, where it only spans a valley.
static bool clip_to_triangle(const Facet* facet, const CollideInput* input, Manifold* manifold) {
    const Axis axis = {.kind = AXIS_FACE_A, .normal = facet->normal};
    uint32_t crests = facet->gap > facet->shallow ? facet->crests : 7;
    const Shape* shape = input->b;
    if (shape->kind == SHAPE_CAPSULE) return clip_line_to_triangle(input, core_of_b(input), crests, manifold);
    if (shape->kind == SHAPE_CONE) return clip_cone_to_triangle(input, crests, manifold);
    if (shape->kind == SHAPE_BOX) {
        clip_box_to_triangle(input, crests, manifold);
    } else if (shape->hull != NULL) {
        clip_faces(input, &axis, manifold);
    } else {
        clip_outlines(input, &axis, manifold);
    }
    return manifold->count > 0;
}

// Makes the points that B has over the triangle, along its normal, when B reaches its plane or else at the step's end.
static bool meet_face(const Facet* facet, ToiManifold* toi) {
    const Approach* approach = &facet->approach;
    CollideInput input = approach->input;
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float closing = -vec3_dot(facet->normal, travel);
    float time = time_to_plane(facet, closing, toi);
    bool over;
    for (;;) {
        input.b_in_a.origin = vec3_add_scaled(approach->input.b_in_a.origin, travel, time);
        input.margin = approach->input.margin + max_f(closing, 0) * (1 - time);
        over = clip_to_triangle(facet, &input, &toi->manifold);
        if (toi->manifold.count > 0 || !toi->swept || time == 1) break;
        time = 1;
    }
    toi_look_back(toi, vec3_scale(travel, time));
    return over;
}

// For a shape that has sunk through the triangle: the points stay, and push it out at the front.
static void lift_out(const Facet* facet, ToiManifold* toi) {
    toi->manifold.normal = facet->normal;
    toi->manifold.headroom = 0;
}

static bool is_on_sharp_edge(const Facet* facet, Vec3 point) {
    const Hull* hull = &facet->made.hull;
    float tolerance = facet->approach.input.slop;
    for (uint32_t edges = facet->sharp_edges; edges != 0; edges &= edges - 1) {
        int32_t edge = __builtin_ctz(edges);
        Segment line = {hull_vertex(hull, edge), hull_vertex(hull, (edge + 1) % 3)};
        Vec3 offset = vec3_sub(point, segment_at(line, segment_fraction_near(line, point)));
        if (vec3_length_squared(offset) < tolerance * tolerance) return true;
    }
    return false;
}

static bool touches_sharp_edge(const Facet* facet, const ToiManifold* toi) {
    for (int32_t i = 0; facet->sharp_edges != 0 && i < toi->manifold.count; i++) {
        if (is_on_sharp_edge(facet, toi_point_on_a(toi, &toi->manifold.points[i]))) return true;
    }
    return false;
}

// A polyhedron may be pushed along its own face or an edge pair only by an edge that is sharp. At any other, the
// surface goes on, and the push is along the triangle's normal.
static bool meet_polyhedron(const Facet* facet, ToiManifold* toi) {
    float shallow = facet->shallow;
    float tolerance = 0.5F * facet->approach.slop;
    if (facet->sharp_edges == 0 && !facet->approach.turning) {
        // What reaches far behind the plane may pierce the triangle with no corner over it.
        bool over = meet_face(facet, toi);
        if (over ? toi->manifold.separation > shallow : facet->gap > shallow) return over;
    } else if (!facet->approach.turning && facet->gap > -tolerance) {
        // No axis parts them better than the normal if B's lowest point is over the triangle.
        if (meet_face(facet, toi) && !toi->swept && toi->manifold.separation < facet->gap + 0.1F * tolerance)
            return true;
    }
    if (!toi_find(&facet->approach, &(CollideCache){0}, toi)) return false;
    float cosine = vec3_dot(toi->manifold.normal, facet->normal);
    float depth = toi->manifold.separation;
    if (cosine > SAME_NORMAL_COSINE || (facet->approach.turning && depth > 0)) return true;
    if ((cosine > OPPOSING_COSINE || depth > shallow) && touches_sharp_edge(facet, toi)) return true;
    // A shape that only grazes the triangle's rim may still reach far behind its plane, as one on a ledge does.
    ToiManifold over_face;
    if (meet_face(facet, &over_face) &&
        (over_face.manifold.separation > 4 * min_f(depth, 0) + shallow || cosine <= OPPOSING_COSINE)) {
        *toi = over_face;
        return true;
    }
    lift_out(facet, toi);
    return depth < shallow;
}

// A capsule or cylinder that lies across an edge may get points on that edge, a little beside its lowest line. There
// they would brake its rolling, so they are moved under its axis.
static void move_under_axis(const Facet* facet, ToiManifold* toi) {
    const CollideInput* input = &facet->approach.input;
    Vec3 across = vec3_cross(input->b_in_a.rotation.y, facet->normal);
    float squared = vec3_length_squared(across);
    bool rolls = input->b->kind == SHAPE_CAPSULE || input->b->kind == SHAPE_CONE;
    if (!rolls || squared < 0.9F || touches_sharp_edge(facet, toi)) return;
    Vec3 center = vec3_add(input->b_in_a.origin, toi->ahead);
    for (int32_t i = 0; i < toi->manifold.count; i++) {
        Vec3* position = &toi->manifold.points[i].position;
        *position = vec3_add_scaled(*position, across, vec3_dot(across, vec3_sub(center, *position)) / squared);
    }
}

// Whether a sphere stays clear of a triangle that has only valleys near it, since other triangles hold it first.
static bool spans_triangle(const Facet* facet) {
    const Approach* approach = &facet->approach;
    const CollideInput* input = &approach->input;
    if (facet->crests != 0 || approach->turning || facet->gap < facet->shallow) return false;
    WideSegment sides = triangle_sides(&facet->made.hull);
    Wide3 outward = wide3_cross(sides.span, wide3(facet->normal));
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float swing = input->margin - approach->resting_margin;
    F4 allowance = (swing + input->slop) * wide3_length(outward) - f4_min(wide3_dot(outward, wide3(travel)), f4(0));
    float highest = core_margin(input) - min_f(vec3_dot(facet->normal, travel), 0);
    Vec3 center = input->b_in_a.origin;
    return mask_bits(wide3_dot(outward, wide3_sub(wide3(center), sides.start)) > allowance) != 0 ||
           vec3_dot(facet->normal, center) > highest;
}

// A curved shape has a true normal at any edge of one triangle. But past an edge that is not sharp the surface goes on,
// so a shape that meets such an edge from the side may have come through that surface.
static bool meet_curved(const Facet* facet, TriangleContact* found) {
    ToiManifold* toi = &found->patch.toi;
    const Approach* approach = &facet->approach;
    bool at_edges = approach->input.b->kind == SHAPE_CONE && !approach->turning && meet_cone_at_edges(approach, toi);
    if (at_edges ? toi->manifold.count == 0 : !toi_find(approach, &(CollideCache){0}, toi)) return false;
    const Manifold* manifold = &toi->manifold;
    float cosine = vec3_dot(manifold->normal, facet->normal);
    bool sunk = manifold->separation < facet->shallow;
    if (cosine > SAME_NORMAL_COSINE) {
        move_under_axis(facet, toi);
        return true;
    }
    if ((cosine > OPPOSING_COSINE || !sunk) && touches_sharp_edge(facet, toi)) return true;
    if (sunk) {
        lift_out(facet, toi);
        return true;
    }
    // In shallow overlap the shortest way out of one triangle may be sideways, into the next.
    if (manifold->separation < 0 && cosine < SLOPE_COSINE) return false;
    if (facet->gap > facet->shallow && (toi->swept || approach->input.b->kind == SHAPE_SPHERE))
        meet_plane(facet, &found->plane);
    return true;
}

static void drop_points_on_sharp_edges(const Facet* facet, ToiManifold* toi) {
    Manifold* manifold = &toi->manifold;
    int32_t count = manifold->count;
    manifold->count = 0;
    manifold->separation = FLT_MAX;
    for (int32_t i = 0; i < count; i++) {
        if (is_on_sharp_edge(facet, toi_point_on_a(toi, &manifold->points[i]))) continue;
        manifold->separation = min_f(manifold->separation, manifold->points[i].separation);
        manifold->points[manifold->count++] = manifold->points[i];
    }
}

// A curved shape with straight lines or flat faces may tip onto any part of the triangle, so it gets the points that a
// polyhedron would. Its nearest point is wanted as well where those do not stand for it: at a sharp edge, whose push is
// not along the normal, and in the wedge above a crest, which is over neither triangle.
static bool meet_long_curved(const Facet* facet, TriangleContact* found) {
    if (facet->approach.turning) return meet_curved(facet, found);
    ToiManifold* face = &found->face.toi;
    bool over = meet_face(facet, face);
    if (face->manifold.count > 0 && !(face->manifold.separation > facet->shallow)) {
        face->manifold.count = 0;
        return meet_curved(facet, found);
    }
    if (facet->sharp_edges == 0) {
        bool is_nearest = over ? !face->swept || facet->crests == 0 : facet->crests == 0 && facet->gap > facet->shallow;
        return !is_nearest && meet_curved(facet, found);
    }
    if (over && !face->swept && face->manifold.separation < facet->gap + LOWEST_SLOPS * facet->approach.slop)
        return false;
    drop_points_on_sharp_edges(facet, face);
    return meet_curved(facet, found);
}

static void leave_facet(const Facet* facet, int32_t triangle, Manifold* manifold) {
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].position = vec3_add(manifold->points[i].position, facet->made.center);
        manifold->points[i].feature ^= (uint32_t)triangle * 0x9e3779b9U;
    }
}

static void finish_patch(const Facet* facet, const Triangle* triangle, SurfacePatch* patch) {
    ToiManifold* toi = &patch->toi;
    patch->material = triangle->material;
    bool on_face = vec3_dot(toi->manifold.normal, facet->normal) > SAME_NORMAL_COSINE;
    patch->footprint = !on_face ? ON_EDGE : touches_sharp_edge(facet, toi) ? ON_FACE_AT_RIM : ON_FACE;
    leave_facet(facet, triangle->index, &toi->manifold);
}

bool triangle_find_contact(Facet* facet, const Triangle* triangle, Vec3 normal, TriangleContact* found) {
    found->plane.manifold.count = found->face.toi.manifold.count = 0;
    if (!prepare_facet(facet, triangle, normal)) return false;
    const Shape* shape = facet->approach.input.b;
    bool met = shape->hull != NULL && shape->radius == 0 ? meet_polyhedron(facet, &found->patch.toi)
               : shape->kind == SHAPE_SPHERE             ? !spans_triangle(facet) && meet_curved(facet, found)
                                                         : meet_long_curved(facet, found);
    if (found->face.toi.manifold.count > 0) finish_patch(facet, triangle, &found->face);
    if (!met) return false;
    found->is_sharp = touches_sharp_edge(facet, &found->patch.toi);
    finish_patch(facet, triangle, &found->patch);
    leave_facet(facet, triangle->index, &found->plane.manifold);
    return true;
}
