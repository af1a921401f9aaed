#define CN_OPTIMIZE_FOR_SPEED

#include "collide/turning.h"

#include "shapes/convex.h"

// In iterations of a sweep with rotation. There is only a bound on the closing speed, so it converges linearly. With
// too few, whirling bodies would pass through each other.
// Test: physics/spinning-hits "hits another, and they gain no energy".
#define MAX_TURNING_ITERATIONS 32

// In slops. A sweep with rotation stops at this gap, and leaves the rest to the solver. It converges only linearly, so
// a smaller gap takes more iterations. With a much larger one, a spinning body would be struck in the air, or sink in.
// Test: physics/spinning-hits "stays out, and does not hover".
#define TOI_SLOPS 4.0F

// In iterations of Newton's method, each of which leaves about a quarter of the way to a near miss. Shapes that use
// them up are taken to hit.
#define MAX_PASSING_ITERATIONS 12

// In radians: the most that shapes turn in one such iteration. With much more, a corner could go in and come out again
// unseen, and a hit would pass for a miss.
// Test: physics/spinning-hits "hits another, and they gain no energy".
#define PASSING_TURN 0.5F

// The rigid motion that a body makes up to `time`.
static Transform moved(const Turning* turning, Vec3 travel, float time) {
    Transform motion = {mat3_from_quat(quat_from_rotation_vector(vec3_scale(turning->turn, time))), {0, 0, 0}};
    motion.origin = vec3_sub(vec3_add_scaled(turning->pivot, travel, time), mat3_mul(&motion.rotation, turning->pivot));
    return motion;
}

// Bounds on how far rotation can bring a shape forward along a direction: `rate` in each step, and `most` over any
// time.
typedef struct Advance {
    float rate, most;
} Advance;

// The shape and the pivot are in one frame, and `direction` is in it too.
static Advance advance_of(const Turning* turning, const Shape* shape, const Transform* pose, Vec3 pivot,
                          Vec3 direction) {
    float rate = min_f(vec3_length(vec3_cross(turning->turn, direction)) * turning->radius, turning->pace);
    if (rate == 0 || !shape_is_convex(shape)) return (Advance){rate, rate};
    Vec3 farthest = transform_point(pose, convex_support(shape, mat3_transpose_mul(&pose->rotation, direction)));
    float to_ball = turning->radius - vec3_dot(vec3_sub(farthest, pivot), direction);
    return (Advance){rate, clamp_f(to_ball, 0, 2 * rate / vec3_length(turning->turn))};
}

// The shapes at one time of the step. The manifold is in the frame that A has at the start.
typedef struct Moment {
    float time;
    Transform pose_a, pose_b;
    Manifold manifold;
} Moment;

INLINE Vec3 travel_of(const Approach* approach) {
    return vec3_sub(approach->travel_b, approach->travel_a);
}

// `normal` is the last that was found. If `face` is given, A is the plane that has that pose.
static void collide_at(const Approach* approach, const Transform* face, float time, Vec3 normal, CollideCache* cache,
                       Moment* moment) {
    static const Shape PLANE = {.kind = SHAPE_PLANE};
    Vec3 travel = travel_of(approach);
    moment->time = time;
    moment->pose_a = moved(&approach->turning_a, vec3(0, 0, 0), time);
    if (face != NULL) moment->pose_a = transform_mul(&moment->pose_a, face);
    Transform motion_b = moved(&approach->turning_b, travel, time);
    Transform undo_a = transform_inverse(&moment->pose_a);
    moment->pose_b = transform_mul(&motion_b, &approach->input.b_in_a);
    CollideInput input = approach->input;
    if (face != NULL) input.a = &PLANE;
    input.b_in_a = transform_mul(&undo_a, &moment->pose_b);
    input.margin += max_f(-vec3_dot(normal, travel), 0) * max_f(1 - time, 0);
    Manifold* manifold = &moment->manifold;
    collide_shapes(&input, cache, manifold);
    manifold->normal = mat3_mul(&moment->pose_a.rotation, manifold->normal);
    for (int32_t i = 0; i < manifold->count; i++)
        manifold->points[i].position = transform_point(&moment->pose_a, manifold->points[i].position);
}

// How much of its separation the solver expects a point to close in a step.
INLINE float closing_of(const Approach* approach, const ToiManifold* toi, int32_t index) {
    const Turning* a = &approach->turning_a;
    const Turning* b = &approach->turning_b;
    Vec3 position = toi->manifold.points[index].position;
    Vec3 by_a = vec3_cross(a->turn, vec3_sub(position, a->pivot));
    Vec3 by_b = vec3_cross(b->turn, vec3_sub(position, vec3_add(b->pivot, toi->ahead)));
    return vec3_dot(toi->manifold.normal, vec3_sub(vec3_sub(by_a, by_b), travel_of(approach)));
}

// The solver follows separations to first order, so they are taken back to the present to first order too.
static void look_back(const Approach* approach, const Moment* moment, ToiManifold* toi) {
    toi->manifold = moment->manifold;
    toi->ahead = vec3_scale(travel_of(approach), moment->time);
    toi->swept = true;
    float least = FLT_MAX;
    for (int32_t i = 0; i < toi->manifold.count; i++) {
        toi->manifold.points[i].separation += moment->time * max_f(closing_of(approach, toi, i), 0);
        least = min_f(least, toi->manifold.points[i].separation);
    }
    toi->closed = least - moment->manifold.separation;
    toi->manifold.separation = least;
}

// The solver leaves alone a point with this separation. It acts on one that ends the step within a slop, and would
// close in the next.
INLINE float passing_separation(const Approach* approach, float closing) {
    return closing + min_f(closing, approach->slop);
}

// When the first point lands, of those that the solver would act on, or FLT_MAX.
static float landing_time(const Approach* approach, const ToiManifold* toi) {
    float first = FLT_MAX;
    for (int32_t i = 0; i < toi->manifold.count; i++) {
        float separation = toi->manifold.points[i].separation;
        float closing = closing_of(approach, toi, i);
        if (separation < passing_separation(approach, closing)) first = min_f(first, separation / closing);
    }
    return first;
}

// Whether shapes that are `gap` apart have yet to touch, and the solver would act on them.
INLINE bool would_be_struck(const Approach* approach, const ToiManifold* toi, float gap) {
    return gap > GRAZING_SLOPS * approach->slop && landing_time(approach, toi) < FLT_MAX;
}

// Newton's method on the true gap, from the time at which `toi` was found. False if the shapes hit. Otherwise `toi`
// becomes the first plane that lets them pass.
static bool find_passing(const Approach* approach, const Transform* face, CollideCache cache, float time,
                         ToiManifold* toi) {
    float longest = PASSING_TURN / (vec3_length(approach->turning_a.turn) + vec3_length(approach->turning_b.turn));
    ToiManifold later = *toi;
    for (int32_t i = 0; i < MAX_PASSING_ITERATIONS; i++) {
        float landing = landing_time(approach, &later);
        if (landing == FLT_MAX) {
            *toi = later;
            return true;
        }
        time = min_f(landing, time + longest);
        Moment moment;
        collide_at(approach, face, time, later.manifold.normal, &cache, &moment);
        if (moment.manifold.separation <= GRAZING_SLOPS * approach->slop) break;
        look_back(approach, &moment, &later);
    }
    return false;
}

void turning_clear_near_miss(const Approach* approach, const CollideCache* cache, ToiManifold* toi) {
    if (would_be_struck(approach, toi, toi->manifold.separation)) find_passing(approach, NULL, *cache, 0, toi);
}

void turning_clear_face(const Approach* approach, ToiManifold* toi) {
    Manifold* manifold = &toi->manifold;
    if (!would_be_struck(approach, toi, manifold->separation)) return;
    Transform face = {.rotation.y = manifold->normal};
    vec3_tangents(manifold->normal, &face.rotation.z, &face.rotation.x);
    ToiManifold passing = *toi;
    if (!find_passing(approach, &face, (CollideCache){0}, 0, &passing)) return;
    manifold->separation = FLT_MAX;
    for (int32_t i = 0; i < manifold->count; i++) {
        ManifoldPoint* point = &manifold->points[i];
        float least = passing_separation(approach, closing_of(approach, toi, i));
        point->separation = max_f(point->separation, least + GRAZING_SLOPS * approach->slop);
        manifold->separation = min_f(manifold->separation, point->separation);
    }
    toi->swept = true;
}

// False if the shapes do not come near within the step.
static bool advance(const Approach* approach, CollideCache* cache, Moment* moment) {
    const Turning* a = &approach->turning_a;
    const Turning* b = &approach->turning_b;
    Vec3 travel = travel_of(approach);
    for (int32_t i = 0; moment->manifold.separation > TOI_SLOPS * approach->slop; i++) {
        Vec3 n = moment->manifold.normal;
        float time = moment->time;
        float gap = moment->manifold.separation - approach->slop;
        float falling = -vec3_dot(n, travel);
        // Shapes that keep just missing each other get a contact only if they would meet without turning.
        if (i == MAX_TURNING_ITERATIONS) return falling * (1 - time) > gap;
        Advance by_a = advance_of(a, approach->input.a, &moment->pose_a, a->pivot, n);
        Advance by_b =
            advance_of(b, approach->input.b, &moment->pose_b, vec3_add_scaled(b->pivot, travel, time), vec3_neg(n));
        float closing = by_a.rate + by_b.rate + falling;
        float clear = gap - (by_a.most + by_b.most);
        if (closing * (1 - time) <= gap || max_f(falling, 0) * (1 - time) < clear) return false;
        collide_at(approach, NULL, time + max_f(gap / closing, clear > 0 ? clear / falling : 0), n, cache, moment);
    }
    return true;
}

void turning_sweep(const Approach* approach, CollideCache* cache, ToiManifold* toi) {
    Moment moment = {0, TRANSFORM_IDENTITY, approach->input.b_in_a, toi->manifold};
    if (!advance(approach, cache, &moment)) {
        toi->manifold.count = 0;
        return;
    }
    look_back(approach, &moment, toi);
    if (would_be_struck(approach, toi, moment.manifold.separation))
        find_passing(approach, NULL, *cache, moment.time, toi);
}
