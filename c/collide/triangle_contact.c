#define CN_OPTIMIZE_FOR_SPEED

#include "collide/triangle_contact.h"

#include "collide/clip.h"
#include "collide/outline_clip.h"
#include "collide/pairings.h"
#include "collide/triangle_box.h"
#include "collide/triangle_cone.h"
#include "collide/triangle_line.h"
#include "collide/turning.h"
#include "shapes/convex.h"

// The cosine between a contact's normal and the triangle's. Below this, the contact would push a shape that has sunk
// into the triangle on through it, so the shape is lifted out at the front instead.
// Test: physics/fast "that pierce a fine mesh".
#define OPPOSING_COSINE (-0.25F)

// In slops. A point over the face that is this near in height to the shape's lowest point stands in for it. With a
// looser limit, the contact with a sharp edge that bears the shape could be missed.
// Test: physics/fine-ground "that has settled never falls or is kicked".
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

void triangle_pair_begin(TrianglePair* pair, const Approach* approach) {
    triangle_shape_begin(&pair->made);
    pair->surface_approach = approach;
    pair->shallow = -(approach->slop + approach->input.slop);
    COPY_STRUCT(&pair->approach, approach);
    pair->approach.size = 0; // A surface is seldom stopped, so toi_find need not ready a contact for that.
    pair->approach.input.a = &pair->made.shape;
}

INLINE Vec3 core_support(const Shape* shape, Vec3 direction) {
    if (!core_is_own_box(shape)) return convex_support(shape, direction);
    return vec3_from_row(f4_flip_sign(row_from_vec3(shape->half_extents), row_from_vec3(direction)));
}

// False if B is behind the triangle or cannot reach it.
static bool prepare_pair(TrianglePair* pair, const Triangle* triangle, Vec3 normal) {
    const Approach* approach = pair->surface_approach;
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
    pair->gap = height + vec3_dot(normal, lowest) - input->b->radius;
    if (pair->gap - closing_travel(normal, approach->travel_a, approach->travel_b) > input->margin) return false;

    // A shape that overlaps the triangle, is leaving by the front and was never in contact came from behind, and passes
    // through. The overlap must be more than rotation explains, since a rising shape may turn a corner down into the
    // triangle.
    bool leaving = vec3_dot(normal, vec3_sub(approach->travel_b, approach->travel_a)) > IMPACT_SLOPS * approach->slop;
    float passed = approach->resting_margin - input->margin;
    if (leaving && !approach->overlapped && pair->gap < passed && !surface_is_double_sided(input->a)) return false;

    triangle_shape_set(triangle, normal, &pair->made);
    Vec3 center = pair->made.center;
    pair->normal = normal;
    pair->sharp_edges = triangle->sharp_edges & 7;
    pair->crests = triangle->crests & 7;
    pair->approach.input.b_in_a.origin = vec3_sub(input->b_in_a.origin, center);
    pair->lowest = vec3_add(pair->approach.input.b_in_a.origin, vec3_add_scaled(lowest, normal, -input->b->radius));
    if (approach->swings) {
        pair->approach.turning_a.pivot = vec3_sub(approach->turning_a.pivot, center);
        pair->approach.turning_b.pivot = vec3_sub(approach->turning_b.pivot, center);
    }
    return true;
}

// Sets `swept` if B closes fast on the triangle's plane, and then returns the time at which B gets there. Otherwise
// returns 0.
static float time_to_plane(const TrianglePair* pair, float closing, ToiManifold* toi) {
    const Approach* approach = &pair->approach;
    toi->swept = approach->turning || closing > max_f(pair->gap - approach->slop, IMPACT_SLOPS * approach->slop);
    return toi->swept && closing > 0 ? clamp_f(pair->gap / closing, 0, 1) : 0;
}

// Makes one point against the triangle's whole plane.
static void find_plane_contact(const TrianglePair* pair, ToiManifold* toi) {
    Vec3 travel = vec3_sub(pair->approach.travel_b, pair->approach.travel_a);
    Vec3 ahead = vec3_scale(travel, time_to_plane(pair, -vec3_dot(pair->normal, travel), toi));
    float gap = pair->gap + vec3_dot(pair->normal, ahead);
    Vec3 midway = vec3_add_scaled(vec3_add(pair->lowest, ahead), pair->normal, -0.5F * gap);
    toi->manifold = (Manifold){pair->normal, gap, 0, 1, {{midway, gap, 0}}};
    toi_look_back(toi, ahead);
}

// False if no part of B is over the triangle. A shape that is over it may still get no points, if it only spans a
// valley.
static bool clip_to_triangle(const TrianglePair* pair, const CollideInput* input, Manifold* manifold) {
    const Axis axis = {.kind = AXIS_FACE_A, .normal = pair->normal};
    uint32_t crests = pair->gap > pair->shallow ? pair->crests : 7;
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
static bool find_face_contact(const TrianglePair* pair, ToiManifold* toi) {
    const Approach* approach = &pair->approach;
    CollideInput input = approach->input;
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float closing = -vec3_dot(pair->normal, travel);
    float time = time_to_plane(pair, closing, toi);
    bool over;
    for (;;) {
        input.b_in_a.origin = vec3_add_scaled(approach->input.b_in_a.origin, travel, time);
        input.margin = approach->input.margin + max_f(closing, 0) * (1 - time);
        over = clip_to_triangle(pair, &input, &toi->manifold);
        if (toi->manifold.count > 0 || !toi->swept || time == 1) break;
        time = 1;
    }
    toi_look_back(toi, vec3_scale(travel, time));
    return over;
}

// For a shape that has sunk through the triangle: the points stay, and push it out at the front.
static void lift_out(const TrianglePair* pair, ToiManifold* toi) {
    toi->manifold.normal = pair->normal;
    toi->manifold.headroom = 0;
}

static bool is_on_sharp_edge(const TrianglePair* pair, Vec3 point) {
    const Hull* hull = &pair->made.hull;
    float tolerance = pair->approach.input.slop;
    for (uint32_t edges = pair->sharp_edges; edges != 0; edges &= edges - 1) {
        int32_t edge = __builtin_ctz(edges);
        Segment line = {hull_vertex(hull, edge), hull_vertex(hull, (edge + 1) % 3)};
        Vec3 offset = vec3_sub(point, segment_at(line, segment_fraction_near(line, point)));
        if (vec3_length_squared(offset) < tolerance * tolerance) return true;
    }
    return false;
}

static bool touches_sharp_edge(const TrianglePair* pair, const ToiManifold* toi) {
    for (int32_t i = 0; pair->sharp_edges != 0 && i < toi->manifold.count; i++) {
        if (is_on_sharp_edge(pair, toi_point_on_a(toi, &toi->manifold.points[i]))) return true;
    }
    return false;
}

// Only a sharp edge may push a polyhedron along the polyhedron's own face normal, or along the axis of an edge pair. At
// any other edge the surface goes on, so the push is along the triangle's normal.
static bool find_polyhedron_contact(const TrianglePair* pair, ToiManifold* toi) {
    float shallow = pair->shallow;
    float tolerance = 0.5F * pair->approach.slop;
    if (pair->sharp_edges == 0 && !pair->approach.turning) {
        // A shape that reaches far behind the plane may pierce the triangle with no corner over it.
        bool over = find_face_contact(pair, toi);
        if (over ? toi->manifold.separation > shallow : pair->gap > shallow) return over;
    } else if (!pair->approach.turning && pair->gap > -tolerance) {
        // No axis parts them better than the normal if B's lowest point is over the triangle.
        if (find_face_contact(pair, toi) && !toi->swept && toi->manifold.separation < pair->gap + 0.1F * tolerance)
            return true;
    }
    if (!toi_find(&pair->approach, &(CollideCache){0}, toi)) return false;
    float cosine = vec3_dot(toi->manifold.normal, pair->normal);
    float depth = toi->manifold.separation;
    if (cosine > SAME_NORMAL_COSINE || (pair->approach.turning && depth > 0)) return true;
    if ((cosine > OPPOSING_COSINE || depth > shallow) && touches_sharp_edge(pair, toi)) return true;
    // A shape that only grazes the triangle's rim may still reach far behind its plane, as one on a ledge does.
    ToiManifold over_face;
    if (find_face_contact(pair, &over_face) &&
        (over_face.manifold.separation > 4 * min_f(depth, 0) + shallow || cosine <= OPPOSING_COSINE)) {
        *toi = over_face;
        return true;
    }
    lift_out(pair, toi);
    return depth < shallow;
}

// A capsule or cylinder that lies across an edge may get points on that edge, a little beside its lowest line. There
// they would brake its rolling, so they are moved under its axis.
static void move_under_axis(const TrianglePair* pair, ToiManifold* toi) {
    const CollideInput* input = &pair->approach.input;
    Vec3 across = vec3_cross(input->b_in_a.rotation.y, pair->normal);
    float squared = vec3_length_squared(across);
    bool rolls = input->b->kind == SHAPE_CAPSULE || input->b->kind == SHAPE_CONE;
    if (!rolls || squared < 0.9F || touches_sharp_edge(pair, toi)) return;
    Vec3 center = vec3_add(input->b_in_a.origin, toi->ahead);
    for (int32_t i = 0; i < toi->manifold.count; i++) {
        Vec3* position = &toi->manifold.points[i].position;
        *position = vec3_add_scaled(*position, across, vec3_dot(across, vec3_sub(center, *position)) / squared);
    }
}

// Whether a sphere can skip a triangle: it is not over the face, and all edges near it are valleys, so neighbouring
// triangles hold it first.
static bool spans_triangle(const TrianglePair* pair) {
    const Approach* approach = &pair->approach;
    const CollideInput* input = &approach->input;
    if (pair->crests != 0 || approach->turning || pair->gap < pair->shallow) return false;
    WideSegment sides = triangle_sides(&pair->made.hull);
    Wide3 outward = wide3_cross(sides.span, wide3(pair->normal));
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float swing = input->margin - approach->resting_margin;
    F4 allowance = (swing + input->slop) * wide3_length(outward) - f4_min(wide3_dot(outward, wide3(travel)), f4(0));
    float highest = core_margin(input) - min_f(vec3_dot(pair->normal, travel), 0);
    Vec3 center = input->b_in_a.origin;
    return mask_bits(wide3_dot(outward, wide3_sub(wide3(center), sides.start)) > allowance) != 0 ||
           vec3_dot(pair->normal, center) > highest;
}

// A curved shape has a true normal at any edge of a lone triangle. But past an edge that is not sharp the surface goes
// on, so a shape that hits such an edge from the side may have come through that surface.
static bool find_curved_contact(const TrianglePair* pair, TriangleContact* found) {
    ToiManifold* toi = &found->patch.toi;
    const Approach* approach = &pair->approach;
    bool at_edges =
        approach->input.b->kind == SHAPE_CONE && !approach->turning && find_cone_edge_contact(approach, toi);
    if (at_edges ? toi->manifold.count == 0 : !toi_find(approach, &(CollideCache){0}, toi)) return false;
    const Manifold* manifold = &toi->manifold;
    float cosine = vec3_dot(manifold->normal, pair->normal);
    bool sunk = manifold->separation < pair->shallow;
    if (cosine > SAME_NORMAL_COSINE) {
        move_under_axis(pair, toi);
        return true;
    }
    if ((cosine > OPPOSING_COSINE || !sunk) && touches_sharp_edge(pair, toi)) return true;
    if (sunk) {
        lift_out(pair, toi);
        return true;
    }
    // In shallow overlap the shortest way out of one triangle may be sideways, into the next.
    if (manifold->separation < 0 && cosine < SLOPE_COSINE) return false;
    if (pair->gap > pair->shallow && (toi->swept || approach->input.b->kind == SHAPE_SPHERE))
        find_plane_contact(pair, &found->plane);
    return true;
}

static void drop_points_on_sharp_edges(const TrianglePair* pair, ToiManifold* toi) {
    Manifold* manifold = &toi->manifold;
    int32_t count = manifold->count;
    manifold->count = 0;
    manifold->separation = FLT_MAX;
    for (int32_t i = 0; i < count; i++) {
        if (is_on_sharp_edge(pair, toi_point_on_a(toi, &manifold->points[i]))) continue;
        manifold->separation = min_f(manifold->separation, manifold->points[i].separation);
        manifold->points[manifold->count++] = manifold->points[i];
    }
}

// A curved shape with straight lines or flat faces may tip onto any part of the triangle, so it gets the points that a
// polyhedron would. Its nearest point is wanted as well where those do not stand for it: at a sharp edge, whose push is
// not along the normal, and in the wedge above a crest, which is over neither triangle.
static bool find_long_curved_contact(const TrianglePair* pair, TriangleContact* found) {
    if (pair->approach.turning) return find_curved_contact(pair, found);
    ToiManifold* face = &found->face.toi;
    bool over = find_face_contact(pair, face);
    if (face->manifold.count > 0 && !(face->manifold.separation > pair->shallow)) {
        face->manifold.count = 0;
        return find_curved_contact(pair, found);
    }
    if (pair->sharp_edges == 0) {
        bool is_nearest = over ? !face->swept || pair->crests == 0 : pair->crests == 0 && pair->gap > pair->shallow;
        return !is_nearest && find_curved_contact(pair, found);
    }
    if (over && !face->swept && face->manifold.separation < pair->gap + LOWEST_SLOPS * pair->approach.slop)
        return false;
    drop_points_on_sharp_edges(pair, face);
    return find_curved_contact(pair, found);
}

static void to_surface_frame(const TrianglePair* pair, int32_t triangle, Manifold* manifold) {
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i].position = vec3_add(manifold->points[i].position, pair->made.center);
        manifold->points[i].feature ^= (uint32_t)triangle * 0x9e3779b9U;
    }
}

static void finish_patch(const TrianglePair* pair, const Triangle* triangle, SurfacePatch* patch) {
    ToiManifold* toi = &patch->toi;
    patch->material = triangle->material;
    bool on_face = vec3_dot(toi->manifold.normal, pair->normal) > SAME_NORMAL_COSINE;
    patch->footprint = !on_face ? ON_EDGE : touches_sharp_edge(pair, toi) ? ON_FACE_AT_RIM : ON_FACE;
    if (on_face && pair->approach.swings && !pair->approach.turning) turning_clear_face(&pair->approach, toi);
    to_surface_frame(pair, triangle->index, &toi->manifold);
}

bool triangle_find_contact(TrianglePair* pair, const Triangle* triangle, Vec3 normal, TriangleContact* found) {
    found->plane.manifold.count = found->face.toi.manifold.count = 0;
    if (!prepare_pair(pair, triangle, normal)) return false;
    const Shape* shape = pair->approach.input.b;
    bool has_patch = shape->hull != NULL && shape->radius == 0 ? find_polyhedron_contact(pair, &found->patch.toi)
                     : shape->kind == SHAPE_SPHERE ? !spans_triangle(pair) && find_curved_contact(pair, found)
                                                   : find_long_curved_contact(pair, found);
    if (found->face.toi.manifold.count > 0) finish_patch(pair, triangle, &found->face);
    if (!has_patch) return false;
    found->is_sharp = touches_sharp_edge(pair, &found->patch.toi);
    finish_patch(pair, triangle, &found->patch);
    to_surface_frame(pair, triangle->index, &found->plane.manifold);
    return true;
}
