// The points of all triangles are gathered into patches by their normals. Points on faces are added at once. Points on
// edges and vertices are deferred, and then added nearest first unless a patch already covers them. That is what keeps
// bodies from catching on the seams between triangles.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/surface_contacts.h"

#include "collide/reduce.h"
#include "collide/sdf_contacts.h"
#include "collide/summit.h"
#include "collide/triangle_cone.h"
#include "collide/triangle_contact.h"
#include "collide/triangle_sieve.h"
#include "geometry/segment.h"
#include "geometry/support.h"
#include "shapes/sdf/sdf.h"

// The cosines of about 2.5 and 0.25 degrees. Normals this near share a patch, which keeps the contacts on fine ground
// few. The limit is tighter for a curved shape, because it rolls, and a point beside its true one would brake it.
// Test: physics/fine-ground "a cylinder that rolls in a trough".
#define FLAT_PATCH_COSINE 0.999F
#define CURVED_PATCH_COSINE 0.99999F

// In points. A patch that has gathered this many is reduced before it takes more. With fewer it would be reduced more
// often, and with more each new point would take longer to compare with the rest.
// Benchmark: terrain.
#define GATHERED_POINTS 24

// In contacts at edges. With more deferred than this, the farthest is dropped. With too few, a shape that lies across
// ridges would lose the support of some.
// Test: c/surface_contact_test "a_log_across_many_ridges".
#define MAX_WAITING 48

typedef struct Gathering {
    const Approach* approach;
    Sieve sieve;
    TrianglePair pair;
    SurfacePatch* patches;
    int32_t patch_count;
    ManifoldPoint points[MAX_PATCHES][GATHERED_POINTS];
    int32_t point_counts[MAX_PATCHES];
    TriangleContact found[MAX_WAITING + 1];
    // Deferred edges, nearest first, followed by a free record for the next triangle.
    TriangleContact* waiting[MAX_WAITING + 1];
    int32_t waiting_count;
} Gathering;

static float separation_of(const TriangleContact* contact) {
    return contact->patch.toi.manifold.separation;
}

// The patch that `found` should join, or NONE if it should start a new patch.
static int32_t patch_to_join(const Gathering* gathering, const SurfacePatch* found) {
    const Shape* shape = gathering->approach->input.b;
    bool full = gathering->patch_count == MAX_PATCHES;
    float best_cosine = full ? -FLT_MAX : shape->hull != NULL ? FLAT_PATCH_COSINE : CURVED_PATCH_COSINE;
    int32_t best = NONE;
    for (int32_t i = 0; i < gathering->patch_count; i++) {
        float cosine = vec3_dot(gathering->patches[i].toi.manifold.normal, found->toi.manifold.normal);
        if (cosine <= best_cosine || (gathering->patches[i].material != found->material && !full)) continue;
        best = i;
        best_cosine = cosine;
    }
    return best;
}

static int32_t farthest_from(const ManifoldPoint* points, int32_t count, Vec3 from) {
    Extreme best = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        float squared = vec3_length_squared(vec3_sub(points[i].position, from));
        if (squared > best.value) best = (Extreme){i, squared};
    }
    return best.index;
}

// An edge or a cylinder that lies across triangles has a point at each crossing. Only the ends matter, and the others
// come and go. Returns how many points are left.
static int32_t keep_ends_of_line(ManifoldPoint* points, int32_t count, float slop) {
    if (count <= 2) return count;
    ManifoldPoint first = points[farthest_from(points, count, points[0].position)];
    ManifoldPoint last = points[farthest_from(points, count, first.position)];
    Segment line = {first.position, last.position};
    ManifoldPoint ridge = first;
    float ridge_depth = 0.05F * slop;
    for (int32_t i = 0; i < count; i++) {
        float at = segment_fraction_near(line, points[i].position);
        if (vec3_length_squared(vec3_sub(points[i].position, segment_at(line, at))) > slop * slop) return count;
        float depth = first.separation + at * (last.separation - first.separation) - points[i].separation;
        if (depth <= ridge_depth) continue;
        ridge = points[i];
        ridge_depth = depth;
    }
    points[0] = first;
    points[1] = last;
    points[2] = ridge;
    return ridge_depth > 0.05F * slop ? 3 : 2;
}

static void thin_out(Gathering* gathering, int32_t index) {
    Manifold* manifold = &gathering->patches[index].toi.manifold;
    float headroom = manifold->headroom;
    int32_t count =
        keep_ends_of_line(gathering->points[index], gathering->point_counts[index], gathering->approach->slop);
    manifold_reduce(gathering->points[index], count, gathering->approach->input.slop, manifold);
    manifold->headroom = headroom;
}

// Neighbouring triangles give the same point at the edge that they share, and it should not be twice as stiff.
static void add_point(Gathering* gathering, int32_t index, ManifoldPoint point) {
    ManifoldPoint* points = gathering->points[index];
    Vec3 normal = gathering->patches[index].toi.manifold.normal;
    float slop = gathering->approach->slop;
    for (int32_t i = 0; i < gathering->point_counts[index]; i++) {
        bool same = vec3_length_squared(vec3_cross(vec3_sub(points[i].position, point.position), normal)) < slop * slop;
        if (!same && gathering->approach->input.b->kind != SHAPE_SPHERE) continue;
        if (point.separation < points[i].separation) points[i] = point;
        return;
    }
    if (gathering->point_counts[index] == GATHERED_POINTS) {
        thin_out(gathering, index);
        const Manifold* kept = &gathering->patches[index].toi.manifold;
        memcpy(points, kept->points, sizeof kept->points);
        gathering->point_counts[index] = kept->count;
    }
    points[gathering->point_counts[index]++] = point;
}

// Copies all but the points. A new patch has none, and WebAssembly would copy the whole struct by a slow call.
static void begin_patch(SurfacePatch* patch, const SurfacePatch* found) {
    ToiManifold* toi = &patch->toi;
    toi->manifold.normal = found->toi.manifold.normal;
    toi->manifold.separation = toi->manifold.headroom = FLT_MAX;
    toi->ahead = found->toi.ahead;
    toi->closed = found->toi.closed;
    toi->swept = false;
    patch->material = found->material;
    patch->footprint = found->footprint;
}

static void take(Gathering* gathering, const SurfacePatch* found) {
    int32_t index = patch_to_join(gathering, found);
    if (index == NONE) {
        index = gathering->patch_count++;
        begin_patch(&gathering->patches[index], found);
        gathering->point_counts[index] = 0;
    }
    ToiManifold* toi = &gathering->patches[index].toi;
    const Manifold* manifold = &found->toi.manifold;
    // Each triangle has its own time of impact. Its points are moved to where they are on B at the patch's time.
    Vec3 shift = vec3_add_scaled(vec3_sub(toi->ahead, found->toi.ahead), manifold->normal,
                                 0.5F * (toi->closed - found->toi.closed));
    for (int32_t i = 0; i < manifold->count; i++) {
        ManifoldPoint point = manifold->points[i];
        point.position = vec3_add(point.position, shift);
        add_point(gathering, index, point);
    }
    if (manifold->separation < toi->manifold.separation) {
        toi->manifold.normal = manifold->normal;
        toi->manifold.separation = manifold->separation;
    }
    toi->manifold.headroom = min_f(toi->manifold.headroom, manifold->headroom);
    if (found->footprint == ON_FACE) gathering->patches[index].footprint = ON_FACE;
    toi->swept |= found->toi.swept;
}

// Whether a patch covers an edge. A face, or a nearer edge, holds B above its plane, so B cannot reach an edge that
// lies in that plane or just under it. A ball cannot reach an edge at any depth under the plane, but a longer shape may
// overhang.
static bool lies_under_patch(const Gathering* gathering, const SurfacePatch* edge) {
    const Approach* approach = gathering->approach;
    const Manifold* manifold = &edge->toi.manifold;
    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    for (int32_t i = 0; i < gathering->patch_count; i++) {
        const ToiManifold* cover = &gathering->patches[i].toi;
        float cosine = vec3_dot(cover->manifold.normal, manifold->normal);
        if (cosine > SAME_NORMAL_COSINE ||
            !may_be_hidden(manifold->separation, cover->manifold.separation, cosine, approach->slop))
            continue;
        // Two edges may cradle a shape between them, and then neither is much nearer.
        if (gathering->patches[i].footprint == ON_EDGE &&
            manifold->separation < max_f(cover->manifold.separation, 0) + 0.02F * approach->slop)
            continue;

        Vec3 on_plane = toi_point_on_a(cover, &gathering->points[i][0]);
        float lowest = approach->input.b->kind == SHAPE_SPHERE
                           ? -FLT_MAX
                           : -hidden_depth(cover->manifold.separation, cover->manifold.normal, travel, approach->slop);
        bool covered = true;
        for (int32_t p = 0; p < manifold->count && covered; p++) {
            Vec3 offset = vec3_sub(toi_point_on_a(&edge->toi, &manifold->points[p]), on_plane);
            covered = in_range(vec3_dot(cover->manifold.normal, offset), lowest, FLUSH_SLOPS * approach->slop);
        }
        if (covered) return true;
    }
    return false;
}

// A long shape may rest on a ridge far from the patch in whose plane that ridge happens to lie.
static bool is_ridge(const Approach* approach, const TriangleContact* edge) {
    const ToiManifold* toi = &edge->patch.toi;
    return edge->is_sharp && approach->input.b->kind != SHAPE_SPHERE &&
           surface_has_summit(approach->input.a, toi_point_on_a(toi, &toi->manifold.points[0]), toi->manifold.normal,
                              approach->slop);
}

static bool is_covered(const Gathering* gathering, const TriangleContact* edge) {
    return lies_under_patch(gathering, &edge->patch) && !is_ridge(gathering->approach, edge);
}

// In a bowl, a straight sweep dives through the face that B is on, and hits the edges ahead from below. This detects
// such an edge: it is above the plane of a face that leans the same way as the edge's triangle.
static bool rises_from_face(const Gathering* gathering, const TriangleContact* edge) {
    if (edge->plane.manifold.count == 0) return false;
    Vec3 on_edge = toi_point_on_a(&edge->patch.toi, &edge->patch.toi.manifold.points[0]);
    for (int32_t i = 0; i < gathering->patch_count; i++) {
        const ToiManifold* face = &gathering->patches[i].toi;
        if (gathering->patches[i].footprint == ON_EDGE ||
            vec3_dot(face->manifold.normal, edge->plane.manifold.normal) < SLOPE_COSINE)
            continue;
        Vec3 offset = vec3_sub(on_edge, toi_point_on_a(face, &gathering->points[i][0]));
        if (vec3_dot(face->manifold.normal, offset) > 0) return true;
    }
    return false;
}

static void defer_edge(Gathering* gathering, TriangleContact* found) {
    TriangleContact** waiting = gathering->waiting;
    int32_t place = gathering->waiting_count;
    for (; place > 0 && separation_of(waiting[place - 1]) > separation_of(found); place--)
        waiting[place] = waiting[place - 1];
    waiting[place] = found;
    if (gathering->waiting_count == MAX_WAITING) return;
    gathering->waiting_count++;
    waiting[gathering->waiting_count] = &gathering->found[gathering->waiting_count];
}

static void visit_triangle(Gathering* gathering, const Triangle* triangle, Vec3 normal) {
    if (gathering->pair.surface_approach == NULL) triangle_pair_begin(&gathering->pair, gathering->approach);
    TriangleContact* found = gathering->waiting[gathering->waiting_count];
    bool has_patch = triangle_find_contact(&gathering->pair, triangle, normal, found);
    if (found->face.toi.manifold.count > 0) take(gathering, &found->face);
    if (!has_patch) return;
    if (found->patch.footprint != ON_EDGE) {
        take(gathering, &found->patch);
    } else if (!is_covered(gathering, found)) {
        defer_edge(gathering, found);
    }
}

static bool visit_group(void* context, const TriangleGroup* group) {
    Gathering* gathering = context;
    SieveResult result;
    uint32_t bits = sieve_test(&gathering->sieve, group, &result);
    // The box around a cone that lies on its side covers far more ground than the cone comes near.
    if (bits != 0 && gathering->approach->input.b->kind == SHAPE_CONE)
        bits &= cone_may_reach(gathering->approach, group);
    for (; bits != 0; bits &= bits - 1) {
        int32_t lane = __builtin_ctz(bits);
        Triangle triangle;
        if (!surface_fetch(gathering->approach->input.a, group, lane, &triangle)) continue;
        uint32_t near_sides = 011 * (uint32_t)result.sides[lane];
        triangle.sharp_edges &= near_sides;
        triangle.crests &= near_sides;
        visit_triangle(gathering, &triangle, wide3_lane(&result.normals, lane));
    }
    return true;
}

Box approach_box(const Approach* approach) {
    const CollideInput* input = &approach->input;
    Box extent = shape_turned_box(input->b, &input->b_in_a.rotation);
    F4 origin = row_from_vec3(input->b_in_a.origin);
    Box box = box_padded((Box){extent.low + origin, extent.high + origin}, input->margin);
    // Either body may be stopped during the step, so the box also covers each body's own travel, up to the smaller
    // inner radius.
    F4 travel = row_from_vec3(vec3_sub(approach->travel_b, approach->travel_a));
    F4 limit = f4(approach->size);
    F4 own = f4_min(limit, f4_max(-limit, row_from_vec3(approach->travel_b)));
    F4 other = f4_min(limit, f4_max(-limit, -row_from_vec3(approach->travel_a)));
    return (Box){box.low + f4_min(f4_min(travel, f4(0)), f4_min(own, other)),
                 box.high + f4_max(f4_max(travel, f4(0)), f4_max(own, other))};
}

static bool stays_clear(void* context, const TriangleGroup* group) {
    SieveResult result;
    return sieve_test(context, group, &result) == 0;
}

bool surface_triangles_are_clear(const Approach* approach) {
    Sieve sieve;
    sieve_begin(&sieve, approach);
    Box box = approach_box(approach);
    return surface_visit_groups(approach->input.a, &box, stays_clear, &sieve);
}

bool surface_is_clear(const Approach* approach) {
    bool has_field = approach->input.a->sdf != NULL || approach->input.b->sdf != NULL;
    return has_field ? sdf_is_clear(approach) : surface_triangles_are_clear(approach);
}

int32_t surface_find_patches(const Approach* approach, SurfacePatch patches[MAX_PATCHES]) {
    if (approach->input.a->sdf != NULL || approach->input.b->sdf != NULL) {
        int32_t count = sdf_find_patches(approach, patches);
        if (count != NONE) return count;
    }
    Gathering gathering;
    gathering.approach = approach;
    gathering.patches = patches;
    gathering.patch_count = gathering.waiting_count = 0;
    Box box = approach_box(approach);
    sieve_begin(&gathering.sieve, approach);
    gathering.pair.surface_approach = NULL;
    gathering.waiting[0] = gathering.found;
    surface_visit_groups(approach->input.a, &box, visit_group, &gathering);
    for (int32_t i = 0; i < gathering.waiting_count; i++) {
        const TriangleContact* edge = gathering.waiting[i];
        if (is_covered(&gathering, edge)) continue;
        if (!rises_from_face(&gathering, edge)) {
            take(&gathering, &edge->patch);
        } else if (approach->input.b->kind == SHAPE_SPHERE) {
            // A longer shape's lowest point may be far from the triangle, and it has its points on the face already.
            take(&gathering, &(SurfacePatch){edge->plane, edge->patch.material, ON_FACE});
        }
    }
    if (gathering.patch_count == MAX_PATCHES && approach->input.a->sdf != NULL &&
        approach->input.b->inner_radius > approach->input.a->sdf->cell) {
        SurfacePatch spread[MAX_PATCHES];
        int32_t count = sdf_find_spread_patches(approach, spread);
        memcpy(patches, spread, (size_t)count * sizeof *spread);
        if (count > 0) return count;
    }
    for (int32_t i = 0; i < gathering.patch_count; i++) thin_out(&gathering, i);
    return gathering.patch_count;
}
