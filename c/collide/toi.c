#define CN_OPTIMIZE_FOR_SPEED

#include "collide/toi.h"

#include "collide/turning.h"

// In iterations of a straight sweep, which converges as Newton's method does and seldom takes more than two. One that
// is cut short leaves a plane from afar, which deflects a body that was going to pass by.
// Test: physics/passing "by a millimetre flies straight".
#define MAX_SWEEP_ITERATIONS 12

// In iterations, and only a bound on the cost of the search for a miss's closest approach. The closing rate is nearly
// linear in time there, which is what each iteration assumes. Shapes that use them up get no contact, as they miss.
#define MAX_MISS_ITERATIONS 4

// In steps. The solver slows a point that ends the step within a slop, so a sweep looks this far ahead to see whether
// the shapes would really hit. Otherwise a ball would be deflected by an edge that it just misses.
// Test: physics/passing "by a millimetre flies straight".
#define SWEPT_STEPS 2.0F

void toi_look_back(ToiManifold* toi, Vec3 ahead) {
    Manifold* manifold = &toi->manifold;
    toi->ahead = ahead;
    toi->closed = -vec3_dot(manifold->normal, ahead);
    manifold->separation += toi->closed;
    for (int32_t i = 0; i < manifold->count; i++) manifold->points[i].separation += toi->closed;
}

INLINE bool is_curved(const CollideInput* input) {
    return input->b->hull == NULL || (input->a->hull == NULL && input->a->kind != SHAPE_PLANE);
}

// The gap that counts as a hit. Over a travel d, a surface of radius r falls away from its plane by d² / 2r.
INLINE float hit_gap_of(const Approach* approach, Vec3 travel, float closing) {
    float grazing = GRAZING_SLOPS * approach->slop;
    bool passes = vec3_length_squared(travel) - closing * closing > 2 * approach->size * grazing;
    return passes && is_curved(&approach->input) ? grazing : IMPACT_SLOPS * approach->slop;
}

// How fast the shapes close at one time of a sweep.
typedef struct Closing {
    float time, rate;
} Closing;

// Shapes that miss each other get the plane of their closest approach, which lies along their path. That plane lets
// them pass, and holds if anything turns them toward each other. Returns the time of closest approach, which lies
// between `early` and `late`.
static float find_closest_approach(const Approach* approach, Vec3 travel, Closing early, Closing late,
                                   CollideCache* cache, Manifold* manifold) {
    CollideInput input = approach->input;
    for (int32_t i = 0; i < MAX_MISS_ITERATIONS; i++) {
        float time = early.time + (late.time - early.time) * early.rate / (early.rate - late.rate);
        input.b_in_a.origin = vec3_add_scaled(approach->input.b_in_a.origin, travel, time);
        collide_shapes(&input, cache, manifold);
        Closing found = {time, -vec3_dot(manifold->normal, travel)};
        if (SWEPT_STEPS * fabsf(found.rate) <= manifold->separation) return time;
        *(found.rate > 0 ? &early : &late) = found;
    }
    manifold->count = 0;
    return 0;
}

static void sweep(const Approach* approach, Vec3 travel, float hit_gap, CollideCache* cache, ToiManifold* toi) {
    Manifold* manifold = &toi->manifold;
    CollideInput input = approach->input;
    Closing last = {0, 0};
    float time = 0;
    for (int32_t i = 0; i < MAX_SWEEP_ITERATIONS && manifold->separation > hit_gap && time < SWEPT_STEPS; i++) {
        float closing = -vec3_dot(manifold->normal, travel);
        // The solver acts on a point that comes within a slop.
        if (closing <= hit_gap || closing * (1 - time) <= manifold->separation - approach->slop) break;
        last = (Closing){time, closing};
        time = min_f(time + (manifold->separation - 0.5F * hit_gap) / closing, SWEPT_STEPS);
        input.b_in_a.origin = vec3_add_scaled(approach->input.b_in_a.origin, travel, time);
        input.margin = approach->input.margin + closing * max_f(1 - time, 0);
        collide_shapes(&input, cache, manifold);
    }
    // If the sweep has gone past the closest approach, the bodies start the step on the wrong side of its plane.
    Closing now = {time, -vec3_dot(manifold->normal, travel)};
    if (now.rate * time < -hit_gap) {
        if (manifold->count > 0 && is_curved(&input)) {
            time = find_closest_approach(approach, travel, last, now, cache, manifold);
        } else {
            manifold->count = 0;
        }
    }
    toi_look_back(toi, vec3_scale(travel, time));
}

// Bodies that travel together collide when the first is stopped. Without a contact ready, each layer of a falling stack
// would sink into the layer below. So this moves B across the gap, to see whether the shapes would touch or slip past
// each other.
static void close_gap(const Approach* approach, CollideCache* cache, ToiManifold* toi) {
    Vec3 ahead = vec3_scale(toi->gap_axis, -toi->gap);
    CollideInput input = approach->input;
    input.b_in_a.origin = vec3_add(input.b_in_a.origin, ahead);
    collide_shapes(&input, cache, &toi->manifold);
    toi_look_back(toi, ahead);
    toi->gap_axis = toi->manifold.normal;
    toi->gap = toi->manifold.separation;
}

bool toi_find(const Approach* approach, CollideCache* cache, ToiManifold* toi) {
    Manifold* manifold = &toi->manifold;
    collide_shapes(&approach->input, cache, manifold);
    toi->ahead = vec3(0, 0, 0);
    toi->closed = 0;
    toi->gap_axis = manifold->normal;
    toi->gap = manifold->separation;

    Vec3 travel = vec3_sub(approach->travel_b, approach->travel_a);
    float closing = -vec3_dot(manifold->normal, travel);
    toi->swept = approach->turning || (closing > max_f(toi->gap - approach->slop, GRAZING_SLOPS * approach->slop) &&
                                       closing > hit_gap_of(approach, travel, closing));
    if (approach->turning) {
        turning_sweep(approach, cache, toi);
        return manifold->count > 0;
    }
    if (toi->swept) {
        sweep(approach, travel, hit_gap_of(approach, travel, closing), cache, toi);
    } else if (manifold->count == 0) {
        // The smaller inner radius caps this distance, or every two bodies of a fast swarm would get a contact.
        float following =
            min_f(closing_travel(manifold->normal, approach->travel_a, approach->travel_b), approach->size);
        if (toi->gap < following + approach->resting_margin) close_gap(approach, cache, toi);
    }
    if (approach->swings) turning_clear_near_miss(approach, cache, toi);
    return manifold->count > 0;
}
