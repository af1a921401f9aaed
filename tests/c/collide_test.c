// Random pairs of shapes near contact, against the brute-force oracle.
#include "collide/collide.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/oracle.h"

#define KINDS (SHAPE_HULL + 1)

// With 16 pairings and 5 arrangements, 6,000 in all.
#define PAIRS_PER_PAIRING 75

// A face within about 3 degrees of an axis that gives the depth may stand in for it, since it makes more points.
#define STAND_IN_COSINE 0.9985

typedef enum Arrangement {
    ANY_WAY,
    FACE_ON,
    PARALLEL_EDGES,
    CROSSING_EDGES,
    CORES_MEETING,
} Arrangement;

typedef struct Pair {
    Shape *a, *b;
    Basis rotation; // B's pose in the frame of A.
    Vec3d origin;
    double size; // The larger distance from a centroid to the surface.
    double slop, margin;
    Solid solid_a, solid_b;
} Pair;

static double outer_radius(const Shape* shape) {
    return shape->core_radius + shape->radius;
}

static void make_shapes(Random* random, Pair* pair, ShapeKind kind_a, ShapeKind kind_b) {
    double size_a = random_scale(random, 0.005, 50);
    double size_b = random_scale(random, 0.005, 50);
    if (random_chance(random, 0.6)) size_b = size_a * random_scale(random, 0.5, 2);
    pair->a = random_shape(random, kind_a, size_a);
    pair->b = random_shape(random, kind_b, size_b);
    pair->size = max_d(outer_radius(pair->a), outer_radius(pair->b));
    pair->slop = max_d(min_d(0.02 * min_f(pair->a->inner_radius, pair->b->inner_radius), 0.005), 2e-6 * pair->size);
    pair->margin = pair->slop * (random_chance(random, 0.8) ? 4 : random_between(random, 4, 40));
    solid_place(&pair->solid_a, pair->a, &BASIS_IDENTITY, vec3d(0, 0, 0));
}

// Places B where the engine will see it, after rounding.
static Transform settle(Pair* pair) {
    Transform pose = {basis_round(&pair->rotation), vec3d_round(pair->origin)};
    Basis rounded = basis_widen(&pose.rotation);
    solid_place(&pair->solid_b, pair->b, &rounded, vec3_widen(pose.origin));
    return pose;
}

// A point of the core, and a frame there: x along an edge, and y outward from a face or from between two.
typedef struct Feature {
    Vec3d point;
    Basis frame;
} Feature;

static Feature random_feature(Random* random, const Shape* shape, bool on_face) {
    double fraction = random_chance(random, 0.2) ? 0 : random_between(random, 0, 1);
    const Hull* hull = shape->hull;
    if (hull == NULL) {
        Basis frame = {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}};
        return (Feature){vec3d(0, (2 * fraction - 1) * shape->half_extents.y, 0), frame};
    }
    HullEdge edge = hull->edges[random_below(random, hull->edge_count)];
    Vec3d tail = vec3_widen(hull_vertex(hull, edge.tail));
    Vec3d span = vec3d_sub(vec3_widen(hull_vertex(hull, edge.head)), tail);
    double lean = on_face ? 0 : random_between(random, 0, 1);
    Vec3d out = vec3d_add_scaled(vec3d_scale(vec3_widen(hull_normal(hull, edge.left)), 1 - lean),
                                 vec3_widen(hull_normal(hull, edge.right)), lean);
    Vec3d x = vec3d_normalize(span);
    Vec3d z = vec3d_normalize(vec3d_cross(x, out));
    Vec3d point = vec3d_add_scaled(tail, span, fraction);
    if (on_face && random_chance(random, 0.7)) {
        int32_t corner = random_below(random, hull->face_start[edge.left + 1] - hull->face_start[edge.left]);
        Vec3d far = vec3_widen(hull_vertex(hull, hull->face_vertices[hull->face_start[edge.left] + corner]));
        point = vec3d_add_scaled(point, vec3d_sub(far, point), random_between(random, 0, 1));
    }
    return (Feature){point, {x, vec3d_cross(z, x), z}};
}

// The rotation that takes one frame to another.
static Basis rotation_between(const Basis* from, const Basis* to) {
    return (Basis){basis_apply(to, vec3d(from->x.x, from->y.x, from->z.x)),
                   basis_apply(to, vec3d(from->x.y, from->y.y, from->z.y)),
                   basis_apply(to, vec3d(from->x.z, from->y.z, from->z.z))};
}

// Brings a feature of B onto one of A, exactly aligned or nearly so. Returns the direction from A to B.
static Vec3d join_features(Random* random, Pair* pair, Arrangement arrangement) {
    Feature a = random_feature(random, pair->a, arrangement == FACE_ON);
    Feature b = random_feature(random, pair->b, arrangement == FACE_ON);
    Basis facing = basis_turn(a.frame, a.frame.x, PI);
    if (arrangement != PARALLEL_EDGES && random_chance(random, 0.7)) {
        facing = basis_turn(facing, a.frame.y, random_between(random, 0, 2 * PI));
    }
    if (random_chance(random, 0.7)) {
        Vec3d axis = random_direction(random);
        facing = basis_turn(facing, axis, random_scale(random, 1e-6, 0.1));
    }
    pair->rotation = rotation_between(&b.frame, &facing);
    pair->origin = vec3d_sub(a.point, basis_apply(&pair->rotation, b.point));
    return a.frame.y;
}

// Brings the farthest points of the cores together, in any orientation.
static Vec3d join_supports(Random* random, Pair* pair) {
    Vec3d direction = random_direction(random);
    pair->rotation = random_basis(random);
    pair->origin = vec3d(0, 0, 0);
    settle(pair);
    Vec3d on_a = solid_support(&pair->solid_a, direction);
    if (random_chance(random, 0.6)) on_a = vec3d_add_scaled(on_a, random_in_cube(random), outer_radius(pair->a) / 2);
    pair->origin = vec3d_sub(on_a, solid_support(&pair->solid_b, vec3d_scale(direction, -1)));
    return direction;
}

// Grazing, in shallow overlap, within the margin or just beyond it.
static double random_gap(Random* random, const Pair* pair) {
    switch (random_below(random, 5)) {
    case 0:
        return 0;
    case 1:
        return pair->slop * random_between(random, -1, 1);
    case 2:
        return -pair->slop * random_scale(random, 1, 20);
    default:
        return pair->margin * random_between(random, 0, 1.5);
    }
}

static void arrange(Random* random, Pair* pair, Arrangement arrangement) {
    Vec3d direction = arrangement == ANY_WAY ? join_supports(random, pair) : join_features(random, pair, arrangement);
    if (arrangement == CORES_MEETING) {
        if (random_chance(random, 0.4)) pair->origin = vec3d(0, 0, 0);
        return;
    }
    // Draws them clear of each other, then back along the oracle's normal to the gap wanted.
    settle(pair);
    double clearance = pair->slop - solids_gap_along(&pair->solid_a, &pair->solid_b, direction);
    pair->origin = vec3d_add_scaled(pair->origin, direction, clearance);
    settle(pair);
    Gap gap = solids_gap(&pair->solid_a, &pair->solid_b);
    pair->origin = vec3d_add_scaled(pair->origin, gap.normal, random_gap(random, pair) - gap.distance);
}

// A point a radius below a tilted capsule's axis is a little inside it, by no more than it is `above` the deepest.
static void check_on_surface(const Pair* pair, const Solid* solid, Vec3d point, double above) {
    double distance = solid_distance(solid, point);
    double tilt_allowance = solid->radius > 0 ? above + solid->radius * (1 - STAND_IN_COSINE) : 0;
    CHECK_AT_MOST(distance, 1.5 * pair->slop);
    CHECK_AT_MOST(-distance, 1.5 * pair->slop + tilt_allowance);
}

static void check_points(const Pair* pair, const Manifold* manifold) {
    Vec3d normal = vec3_widen(manifold->normal);
    float least = FLT_MAX;
    for (int32_t i = 0; i < manifold->count; i++) {
        ManifoldPoint point = manifold->points[i];
        Vec3d on_a = vec3d_add_scaled(vec3_widen(point.position), normal, -0.5 * point.separation);
        Vec3d on_b = vec3d_add_scaled(vec3_widen(point.position), normal, 0.5 * point.separation);
        check_on_surface(pair, &pair->solid_a, on_a, point.separation - manifold->separation);
        check_on_surface(pair, &pair->solid_b, on_b, point.separation - manifold->separation);
        CHECK_AT_MOST(point.separation, (float)pair->margin);
        for (int32_t j = 0; j < i; j++) CHECK(manifold->points[j].feature != point.feature);
        least = min_f(least, point.separation);
    }
    CHECK_EQUAL(manifold->separation, least);
}

static void check_manifold(const Pair* pair, Gap truth, const Manifold* manifold) {
    double rounding = 8 * FLT_EPSILON * pair->size;
    Vec3d normal = vec3_widen(manifold->normal);
    CHECK_NEAR(vec3d_length(normal), 1, 1e-5);
    double along_normal = solids_gap_along(&pair->solid_a, &pair->solid_b, vec3d_normalize(normal));
    REQUIRE(in_range(manifold->count, 0, MANIFOLD_MAX_POINTS));
    if (manifold->count == 0) {
        CHECK_AT_MOST(pair->margin - pair->slop, truth.distance);
        CHECK_AT_MOST(manifold->separation, along_normal + rounding);
        return;
    }
    // Polyhedra that are apart may report the gap on their best separating axis.
    double least = pair->a->hull != NULL && pair->b->hull != NULL ? truth.separation : truth.distance;
    CHECK_AT_MOST(manifold->separation, truth.distance + pair->slop + rounding);
    CHECK_AT_MOST(least - pair->slop - rounding, manifold->separation);
    if (along_normal < manifold->separation - pair->slop - rounding &&
        vec3d_dot(normal, truth.normal) < STAND_IN_COSINE) {
        double nearby = solids_separation_near(&pair->solid_a, &pair->solid_b, normal, STAND_IN_COSINE);
        CHECK_AT_MOST(manifold->separation - pair->slop - rounding, nearby);
    }
    CHECK(manifold->headroom >= 0);
    check_points(pair, manifold);
}

static Manifold collide(const Pair* pair, Transform pose, CollideCache* cache) {
    Manifold manifold;
    collide_shapes(&(CollideInput){pair->a, pair->b, pose, (float)pair->margin, (float)pair->slop}, cache, &manifold);
    return manifold;
}

// The cache as a step would leave it from a pose some slops away.
static CollideCache warm_cache(Random* random, const Pair* pair) {
    double distance = pair->slop * random_scale(random, 0.1, 8);
    Basis rotation = basis_turn(pair->rotation, random_direction(random), distance / outer_radius(pair->b));
    Vec3d origin = vec3d_add_scaled(pair->origin, random_direction(random), distance);
    CollideCache cache = {0};
    collide(pair, (Transform){basis_round(&rotation), vec3d_round(origin)}, &cache);
    return cache;
}

// Each pair has a seed of its own, so that one can be run alone. Says whether it had a contact.
static bool check_pair(Arrangement arrangement, int32_t index) {
    static const char* const names[] = {"sphere", "capsule", "box", "hull"};
    static Pair pair;
    Random random = {hash_word(arrangement, index)};
    make_shapes(&random, &pair, index % KINDS, index / KINDS % KINDS);
    arrange(&random, &pair, arrangement);
    Transform pose = settle(&pair);
    Gap truth = solids_gap(&pair.solid_a, &pair.solid_b);
    CollideCache caches[] = {{0}, warm_cache(&random, &pair)};
    bool touching = false;
    for (int32_t warm = 0; warm < 2; warm++) {
        describe_case("pair %d, %s: %s %.3g, %s %.3g, slop %.3g, gap %.3g slops", index, warm ? "warm" : "cold",
                      names[pair.a->kind], outer_radius(pair.a), names[pair.b->kind], outer_radius(pair.b), pair.slop,
                      truth.distance / pair.slop);
        Manifold manifold = collide(&pair, pose, &caches[warm]);
        check_manifold(&pair, truth, &manifold);
        touching = manifold.count > 0;
    }
    cn_shape_release(pair.a);
    cn_shape_release(pair.b);
    return touching;
}

static void check_pairs(Arrangement arrangement) {
    int32_t pairs = KINDS * KINDS * PAIRS_PER_PAIRING;
    int32_t contacts = 0;
    for (int32_t index = 0; index < pairs; index++) contacts += check_pair(arrangement, index);
    CHECK(contacts > 0.8 * pairs);
}

TEST(shapes_that_meet_in_any_way_agree_with_the_oracle) {
    check_pairs(ANY_WAY);
}

TEST(faces_that_meet_agree_with_the_oracle) {
    check_pairs(FACE_ON);
}

TEST(parallel_edges_and_axes_agree_with_the_oracle) {
    check_pairs(PARALLEL_EDGES);
}

TEST(crossing_edges_and_axes_agree_with_the_oracle) {
    check_pairs(CROSSING_EDGES);
}

TEST(meeting_cores_and_coincident_centres_agree_with_the_oracle) {
    check_pairs(CORES_MEETING);
}
