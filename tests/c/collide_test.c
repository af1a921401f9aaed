// Random pairs of shapes near contact, against the brute-force oracle.
#include "collide/collide.h"
#include "shapes/convex.h"
#include "shapes/kinds.h"
#include "support/clouds.h"
#include "support/harness.h"
#include "support/oracle.h"

// The kinds up to SHAPE_STRETCHED, and then these.
enum {
    ROUNDED_BOX = SHAPE_STRETCHED + 1,
    ROUNDED_HULL,
    ROUNDED_CYLINDER,
    KINDS,
    FLAT_TRIANGLE = KINDS, // Only as A.
};

// Spheres, capsules, boxes and hulls have the most paths through the code, and the quickest oracle.
#define PLAIN_KINDS (SHAPE_HULL + 1)
#define PLAIN_PAIRS (PLAIN_KINDS * PLAIN_KINDS * 75)
#define PAIRS (PLAIN_PAIRS + (KINDS + 1) * KINDS * 12)

// A face within about 3 degrees of an axis that gives the depth may stand in for it, since it makes more points.
#define STAND_IN_COSINE 0.9985

// The way out of a curved shape is searched for, and from near its centre many are almost as short.
#define CURVED_DEPTH_SHARE 1e-3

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

static Shape* flat_triangle(Random* random, double size) {
    Vec3 corners[3];
    Vec3 center = {0, 0, 0};
    for (int32_t i = 0; i < 3; i++) {
        double angle = 2 * PI / 3 * (i + random_between(random, 0, 0.9));
        corners[i] = vec3d_round(vec3d(size * sin(angle), 0.6 * size * cos(angle), 0.8 * size * cos(angle)));
        center = vec3_add_scaled(center, corners[i], 1.0F / 3);
    }
    Shape draft = {.kind = SHAPE_HULL};
    for (int32_t i = 0; i < 3; i++) {
        corners[i] = vec3_sub(corners[i], center);
        draft.core_radius = max_f(draft.core_radius, vec3_length(corners[i]));
    }
    const Vec3 normals[] = {{0, 0.8F, -0.6F}, {0, -0.8F, 0.6F}};
    draft.hull =
        hull_create(&(HullFaces){3, 2, corners, normals, (uint16_t[]){0, 3, 6}, (uint16_t[]){0, 1, 2, 2, 1, 0}});
    Shape* shape = NULL;
    REQUIRE(draft.hull != NULL && shape_publish(&draft, &shape) == CN_OK);
    return shape;
}

static Shape* make_shape(Random* random, int32_t kind, double size) {
    if (kind == FLAT_TRIANGLE) return flat_triangle(random, size);
    if (kind < ROUNDED_BOX) return random_shape(random, (ShapeKind)kind, size);
    return random_rounded_shape(random, (ShapeKind)(kind - ROUNDED_BOX + SHAPE_BOX), size);
}

static void make_shapes(Random* random, Pair* pair, int32_t kind_a, int32_t kind_b) {
    double size_a = random_scale(random, 0.005, 50);
    double size_b = random_scale(random, 0.005, 50);
    if (random_chance(random, 0.6)) size_b = size_a * random_scale(random, 0.5, 2);
    pair->a = make_shape(random, kind_a, size_a);
    pair->b = make_shape(random, kind_b, size_b);
    pair->size = max_d(outer_radius(pair->a), outer_radius(pair->b));
    float inner_radius = min_f(kind_a == FLAT_TRIANGLE ? FLT_MAX : pair->a->inner_radius, pair->b->inner_radius);
    pair->slop = max_d(min_d(0.02 * inner_radius, 0.005), 2e-6 * pair->size);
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

// On the side, on a cap or on the rim between them.
static Feature cone_feature(Random* random, const Shape* cone, double fraction, bool on_face) {
    double angle = random_between(random, 0, 2 * PI);
    Vec3d out = {cos(angle), 0, sin(angle)};
    Vec3d bottom = vec3d_add_scaled(vec3d(0, cone->box_center.y - cone->half_extents.y, 0), out, cone->cap_radii[0]);
    Vec3d span = vec3d_add_scaled(vec3d(0, 2 * cone->half_extents.y, 0), out, cone->cap_radii[1] - cone->cap_radii[0]);
    Vec3d around = {-out.z, 0, out.x};
    if (cone->half_extents.y > 0 && random_chance(random, on_face ? 0.3 : 0.7)) {
        Vec3d x = vec3d_normalize(span);
        return (Feature){vec3d_add_scaled(bottom, span, fraction),
                         {x, vec3d_cross(x, around), vec3d_scale(around, -1)}};
    }
    Vec3d y = vec3d_normalize(vec3d_add_scaled(vec3d(0, -1, 0), out, on_face ? 0 : fraction));
    Vec3d point = vec3d_add_scaled(bottom, out, on_face ? (fraction - 1) * cone->cap_radii[0] : 0);
    return (Feature){point, {around, y, vec3d_cross(around, y)}};
}

static Feature plain_feature(Random* random, const Shape* shape, bool on_face) {
    double fraction = random_chance(random, 0.2) ? 0 : random_between(random, 0, 1);
    if (shape->kind == SHAPE_CONE) return cone_feature(random, shape, fraction, on_face);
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
    // A flat triangle's faces are opposite, so its edge may lean right round.
    if (hull->face_count == 2)
        out = vec3d_add_scaled(out, vec3d_cross(vec3d_normalize(span), vec3_widen(hull_normal(hull, edge.left))),
                               lean * (1 - lean));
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

static Feature random_feature(Random* random, const Shape* shape, bool on_face) {
    if (shape->kind != SHAPE_STRETCHED) return plain_feature(random, shape, on_face);
    Feature plain = plain_feature(random, shape->source, on_face);
    Vec3d point = mat3_mul_wide(&shape->map, vec3d_add_scaled(plain.point, plain.frame.y, shape->source->radius));
    Vec3d x = vec3d_normalize(mat3_mul_wide(&shape->map, plain.frame.x));
    Vec3d y = convex_mapped_normal(&shape->map, plain.frame.y);
    return (Feature){point, {x, y, vec3d_cross(x, y)}};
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
    Gap gap = solids_gap_from(&pair->solid_a, &pair->solid_b, direction);
    pair->origin = vec3d_add_scaled(pair->origin, gap.normal, random_gap(random, pair) - gap.distance);
}

// A point a radius below a tilted capsule's axis is a little inside it, by no more than it is `above` the deepest.
static void check_on_surface(const Pair* pair, const Solid* solid, Vec3d point, Vec3d outward, double above) {
    double distance = solid_distance_from(solid, point, outward, -pair->slop);
    double tilt_allowance =
        solid->radius + solid->ball > 0 ? above + (solid->radius + solid->ball) * (1 - STAND_IN_COSINE) : 0;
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
        check_on_surface(pair, &pair->solid_a, on_a, normal, point.separation - manifold->separation);
        check_on_surface(pair, &pair->solid_b, on_b, vec3d_scale(normal, -1), point.separation - manifold->separation);
        CHECK_AT_MOST(point.separation, (float)pair->margin);
        for (int32_t j = 0; j < i; j++) CHECK(manifold->points[j].feature != point.feature);
        least = min_f(least, point.separation);
    }
    CHECK_EQUAL(manifold->separation, least);
}

static void check_manifold(const Pair* pair, const Manifold* manifold) {
    double rounding = 8 * FLT_EPSILON * pair->size;
    Vec3d normal = vec3_widen(manifold->normal);
    CHECK_NEAR(vec3d_length(normal), 1, 1e-5);
    Gap truth = solids_gap_from(&pair->solid_a, &pair->solid_b, normal);
    double along_normal = solids_gap_along(&pair->solid_a, &pair->solid_b, vec3d_normalize(normal));
    REQUIRE(in_range(manifold->count, 0, MANIFOLD_MAX_POINTS));
    if (manifold->count == 0) {
        CHECK_AT_MOST(pair->margin - pair->slop, truth.distance);
        CHECK_AT_MOST(manifold->separation, along_normal + rounding);
        return;
    }
    // Polyhedra that are apart may report the gap on their best separating axis.
    double least = pair->a->hull != NULL && pair->b->hull != NULL && pair->a->radius + pair->b->radius == 0
                       ? truth.separation
                       : truth.distance;
    if (pair->solid_a.is_curved || pair->solid_b.is_curved) least += CURVED_DEPTH_SHARE * min_d(least, 0);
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
    static const char* const names[] = {"sphere", "capsule", "box", "hull", "cone", "stretched"};
    static Pair pair;
    Random random = {.state = hash_word(arrangement, index)};
    int32_t kinds_a = index < PLAIN_PAIRS ? PLAIN_KINDS : KINDS + 1;
    make_shapes(&random, &pair, index % kinds_a, index / kinds_a % (index < PLAIN_PAIRS ? PLAIN_KINDS : KINDS));
    arrange(&random, &pair, arrangement);
    Transform pose = settle(&pair);
    CollideCache caches[] = {{0}, warm_cache(&random, &pair)};
    bool touching = false;
    for (int32_t warm = 0; warm < 2; warm++) {
        Manifold manifold = collide(&pair, pose, &caches[warm]);
        describe_case("pair %d, %s: %s %.3g, %s %.3g, slop %.3g, %d points at %.3g slops", index,
                      warm ? "warm" : "cold", names[pair.a->kind], outer_radius(pair.a), names[pair.b->kind],
                      outer_radius(pair.b), pair.slop, manifold.count, manifold.separation / pair.slop);
        check_manifold(&pair, &manifold);
        touching = manifold.count > 0;
    }
    cn_shape_release(pair.a);
    cn_shape_release(pair.b);
    return touching;
}

static void check_pairs(Arrangement arrangement) {
    int32_t contacts = 0;
    for (int32_t index = 0; index < PAIRS; index++) contacts += check_pair(arrangement, index);
    CHECK(contacts > 0.8 * PAIRS);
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

static void check_on_plane(const Pair* pair, const Manifold* manifold) {
    double lowest = solid_support(&pair->solid_b, vec3d(0, -1, 0)).y - pair->b->radius;
    double rounding = 8 * FLT_EPSILON * pair->size;
    CHECK(manifold->normal.x == 0 && manifold->normal.y == 1 && manifold->normal.z == 0);
    CHECK_NEAR(manifold->separation, lowest, rounding + (manifold->count > 0 ? 0.05 * pair->slop : 0));
    CHECK(manifold->count > 0 || lowest > pair->margin - rounding - 0.05 * pair->slop);
    for (int32_t i = 0; i < manifold->count; i++) {
        ManifoldPoint point = manifold->points[i];
        CHECK_NEAR(point.position.y, point.separation / 2, rounding);
        Vec3d on_b = {point.position.x, point.separation, point.position.z};
        check_on_surface(pair, &pair->solid_b, on_b, vec3d(0, -1, 0), point.separation - manifold->separation);
        for (int32_t j = 0; j < i; j++) CHECK(manifold->points[j].feature != point.feature);
    }
}

TEST(shapes_on_a_plane_agree_with_the_oracle) {
    static Pair pair;
    Shape* plane = NULL;
    REQUIRE(cn_shape_plane(&plane) == CN_OK);
    for (int32_t index = 0; index < 100 * KINDS; index++) {
        describe_case("pair %d", index);
        Random random = {.state = hash_word(0, index)};
        make_shapes(&random, &pair, SHAPE_SPHERE, index % KINDS);
        cn_shape_release(pair.a);
        pair.a = plane;
        Feature feature = random_feature(&random, pair.b, random_chance(&random, 0.5));
        Vec3d axis = random_direction(&random);
        Basis down = basis_turn((Basis){{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, axis, random_scale(&random, 1e-8, 3));
        pair.rotation = rotation_between(&feature.frame, &down);
        pair.origin = vec3d(0, 0, 0);
        settle(&pair);
        pair.origin.y = random_gap(&random, &pair) + pair.b->radius - solid_support(&pair.solid_b, vec3d(0, -1, 0)).y;
        Manifold manifold = collide(&pair, settle(&pair), &(CollideCache){0});
        check_on_plane(&pair, &manifold);
        cn_shape_release(pair.b);
    }
    cn_shape_release(plane);
}
