// Near a touch, the gap between two smooth surfaces is s + b · x + x · K x / 2 over the tangent plane, where b is the
// sum of their normals and K that of their curvatures. Along each principal direction it is least at x = -b / κ.
#include "collide/sdf_rounding.h"

#include "shapes/sdf/bends.h"

// In places. A shape that touches in more, as a ring does that lies flat, does not roll. Its vertices are left to hold
// it, since they stay where they are.
// Test: physics/sdf "a ring lies still".
#define MAX_BOWLS 2

// In tries for one pair, and only a bound on the cost.
#define MAX_TRIES 8

// In cells: how far a low point may be from the vertex that leads to it. The lowest vertex is within about one, and
// the curvature says little of what is much farther.
// Test: physics/sdf-curves "keeps rolling".
#define MAX_SHIFT 2.0F

// In cells, beyond what the chords between samples account for. A touch this near to the smooth surface lies on it.
// Test: physics/sdf-curves "keeps rolling".
#define FIT 0.03F

// In cells. A rim that is cut off reaches this far beyond the smooth part of a ridge, and is replaced with it.
// Test: physics/sdf-curves "keeps rolling".
#define RIM_WIDTH 3.0F

// In radians, beyond what curvature accounts for. A touch whose normal differs more is with something else, such as a
// ramp ahead.
// Test: physics/sdf-curves "rolls up a ramp".
#define NORMAL_SLACK 0.03F

// A ratio of lengths, which covers the error in a curvature. A ball must not pass for a shape that rocks, or the lead
// would brake it.
// Test: physics/sdf-curves "keeps rolling" and "a half ball rocks".
#define ROCKING_RATIO 1.2F

// In slops: how far the points of a slow body may drift before they are found again.
// Test: physics/sdf "a pile comes to rest".
#define LEAST_LEAD_SLOPS 0.1F

// The gap about its low point, in the frame of A. The first axis is the one along which it bends more.
typedef struct Bowl {
    Touch lowest;
    Vec3 axes[2];
    float curvatures[2];    // The second is zero for a ridge.
    float slope;            // Along a ridge.
    float target_curvature; // Of the shape that the probe was tried against.
    float cell;
} Bowl;

// In the frame of A and in lengths.
static bool bend_of(const CollideInput* input, bool of_b, Vec3 point, Vec3 axes[2], SdfBend* bend, Vec3 changes[2]) {
    const Sdf* sdf = (of_b ? input->b : input->a)->sdf;
    const Mat3* turn = of_b ? &input->b_in_a.rotation : &(Mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (of_b) point = transform_point_back(&input->b_in_a, point);
    if (!sdf_bend_at(sdf, vec3_scale(vec3_sub(point, sdf->offset), 1 / sdf->cell), bend)) return false;
    bend->distance *= sdf->cell;
    bend->normal = mat3_mul(turn, bend->normal);
    for (int32_t i = 0; i < 2; i++) {
        Vec3 change = mat3_mul(&bend->change, mat3_transpose_mul(turn, axes[i]));
        changes[i] = vec3_scale(mat3_mul(turn, change), 1 / sdf->cell);
    }
    return true;
}

static bool has_normal(const CollideInput* input, bool of_b, Vec3 point, Vec3 normal) {
    if (of_b) {
        point = transform_point_back(&input->b_in_a, point);
        normal = mat3_transpose_mul(&input->b_in_a.rotation, normal);
    }
    Vec3 gradient = sdf_sample((of_b ? input->b : input->a)->sdf, row_from_vec3(point)).gradient;
    return vec3_dot(gradient, normal) > SAME_NORMAL_COSINE * vec3_length(gradient);
}

static bool find_bowl(const CollideInput* input, const Touch* touch, Bowl* bowl) {
    bool target_is_b = touch_target_is_b(touch);
    float toward_b = target_is_b ? -1 : 1;
    Vec3 point = vec3_add_scaled(touch->on_a, touch->normal, target_is_b ? 0 : touch->separation);
    Vec3 t[2];
    vec3_tangents(touch->normal, &t[0], &t[1]);
    SdfBend own;
    SdfBend target = {.distance = touch->separation, .normal = vec3_scale(touch->normal, toward_b)};
    Vec3 own_changes[2];
    Vec3 target_changes[2] = {0};
    if (!bend_of(input, !target_is_b, point, t, &own, own_changes)) return false;
    // A thin wall has its middle too near to tell its curvature, but it may well be flat.
    bool must_be_flat = (target_is_b ? input->b : input->a)->sdf != NULL &&
                        !bend_of(input, target_is_b, point, t, &target, target_changes);
    Vec3 first = vec3_add(own_changes[0], target_changes[0]);
    Vec3 second = vec3_add(own_changes[1], target_changes[1]);
    // K = [m + d, c; c, m - d] has the eigenvalues m ± √(d² + c²).
    float mean = (vec3_dot(first, t[0]) + vec3_dot(second, t[1])) / 2;
    float d = vec3_dot(first, t[0]) - mean;
    float c = (vec3_dot(first, t[1]) + vec3_dot(second, t[0])) / 2;
    float root = sqrtf(d * d + c * c);
    Vec3 steepest = vec3_add_scaled(vec3_scale(t[0], d > 0 ? d + root : c), t[1], d > 0 ? c : root - d);
    bowl->axes[0] = vec3_normalize_or(steepest, t[0]);
    bowl->axes[1] = vec3_cross(touch->normal, bowl->axes[0]);
    bowl->cell = (target_is_b ? input->a : input->b)->sdf->cell;
    bowl->target_curvature = vec3_length(target_changes[0]) + vec3_length(target_changes[1]);
    bowl->slope = 0;
    float separation = own.distance + target.distance;
    Vec3 shift = {0, 0, 0};
    for (int32_t i = 0; i < 2; i++) {
        float curvature = i == 0 ? mean + root : mean - root;
        float slope = vec3_dot(vec3_add(own.normal, target.normal), bowl->axes[i]);
        bool curved = curvature * bowl->cell > LEAST_CURVATURE && fabsf(slope) < MAX_SHIFT * bowl->cell * curvature;
        if (!curved && i == 0) return false;
        bowl->curvatures[i] = curved ? curvature : 0;
        if (curved) {
            shift = vec3_add_scaled(shift, bowl->axes[i], -slope / curvature);
            separation -= 0.5F * slope * slope / curvature;
        } else {
            bowl->slope = slope;
        }
    }
    Vec3 normal = target.normal;
    for (int32_t i = 0; i < 2; i++) normal = vec3_add_scaled(normal, target_changes[i], vec3_dot(shift, t[i]));
    point = vec3_add_scaled(vec3_add(point, shift), own.normal, -own.distance);
    for (int32_t side = -1; must_be_flat && side <= 1; side += 2) {
        Vec3 beside = vec3_add_scaled(point, bowl->axes[0], (float)side * bowl->cell);
        if (!has_normal(input, target_is_b, beside, target.normal)) return false;
    }
    bowl->lowest = *touch;
    bowl->lowest.normal = vec3_normalize_or(vec3_scale(normal, toward_b), touch->normal);
    bowl->lowest.separation = separation;
    bowl->lowest.on_a = vec3_add_scaled(point, bowl->lowest.normal, target_is_b ? 0 : -separation);
    return true;
}

// How far a touch is above a bowl's surface, in multiples of what the two may differ by and still be the same. It is
// under -1 for one that has nothing to do with the bowl. `along` gets its place along a ridge.
static float height_over(const Approach* approach, const Bowl* bowl, const Touch* touch, float* along) {
    Vec3 offset = vec3_sub(touch->on_a, bowl->lowest.on_a);
    // A bowl of B has moved on by the time of a later touch.
    if (!touch_target_is_b(&bowl->lowest))
        offset = vec3_add_scaled(offset, vec3_sub(approach->travel_a, approach->travel_b), touch->time);
    float x = vec3_dot(offset, bowl->axes[0]);
    float y = vec3_dot(offset, bowl->axes[1]);
    const float* k = bowl->curvatures;
    *along = k[1] > 0 ? 0 : y;
    float turned = fabsf(k[0] * x) + fabsf(k[1] * y);
    float bent = touch_target_is_b(touch) == touch_target_is_b(&bowl->lowest)
                     ? bowl->target_curvature * (fabsf(x) + fabsf(y))
                     : turned + k[0] * bowl->cell;
    if (turned > 1 || vec3_length(vec3_sub(touch->normal, bowl->lowest.normal)) > bent + NORMAL_SLACK) return -FLT_MAX;
    float rise = 0.5F * (k[0] * x * x + k[1] * y * y);
    float height = touch->separation - (bowl->lowest.separation + bowl->slope * y + rise);
    // The curvature is known only so well, which counts for more farther out.
    return height / (bowl->cell * (FIT + 0.5F * k[0] * bowl->cell) + 0.25F * rise);
}

// A turn φ carries a lever r along by φ x r, and the low point runs back over the surface by (φ x m) / κ, where m is
// the outward normal. A shape rocks if it runs more, and with the levers of the step's start that would grow for ever
// (contacts/rocking.h). So this returns how far the lever has moved by the middle of the step.
static Vec3 rocking_lead(const Approach* approach, const Bowl* bowl) {
    bool of_a = touch_target_is_b(&bowl->lowest);
    Vec3 turn = vec3_scale(vec3_sub(approach->turning_b.turn, approach->turning_a.turn), of_a ? -0.5F : 0.5F);
    float least = LEAST_LEAD_SLOPS * approach->slop / (of_a ? approach->input.a : approach->input.b)->core_radius;
    if (vec3_length(turn) < least) turn = vec3_scale(vec3_normalize_or(turn, turn), least);
    Vec3 lever = vec3_sub(bowl->lowest.on_a, (of_a ? &approach->turning_a : &approach->turning_b)->pivot);
    Vec3 tipping = vec3_cross(turn, vec3_scale(bowl->lowest.normal, of_a ? 1 : -1));
    Vec3 lead = {0, 0, 0};
    for (int32_t i = 0; i < 2 && bowl->curvatures[i] > 0; i++) {
        float carried = vec3_dot(vec3_cross(turn, lever), bowl->axes[i]);
        float run = vec3_dot(tipping, bowl->axes[i]) / bowl->curvatures[i];
        float most = MAX_SHIFT * bowl->cell;
        if (fabsf(run) > ROCKING_RATIO * fabsf(carried))
            lead = vec3_add_scaled(lead, bowl->axes[i], clamp_f(carried - run, -most, most));
    }
    return lead;
}

// Removes the touches that a bowl stands for, of which `seed` is one, and adds its own.
static void replace_touches(Touches* touches, const Bowl* bowl, int32_t seed) {
    float heights[MAX_TOUCHES];
    float places[MAX_TOUCHES];
    Touch ends[2] = {bowl->lowest, bowl->lowest};
    float span[2] = {0, 0};
    for (int32_t i = 0; i < touches->count; i++) {
        heights[i] = height_over(touches->approach, bowl, &touches->items[i], &places[i]);
        int32_t end = places[i] > 0;
        if (i == seed || fabsf(heights[i]) > 1 || fabsf(places[i]) <= fabsf(span[end])) continue;
        span[end] = places[i];
        ends[end].feature = (touches->items[i].feature & ~1U) | (bowl->lowest.feature & 1);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < touches->count; i++) {
        bool within = in_range(places[i], span[0] - RIM_WIDTH * bowl->cell, span[1] + RIM_WIDTH * bowl->cell);
        if (i != seed && !(heights[i] >= -1 && within)) touches->items[kept++] = touches->items[i];
    }
    Vec3 lead = rocking_lead(touches->approach, bowl);
    // Each end that has moved has taken the place of a touch, so there is room.
    for (int32_t end = 0; end < (span[0] < span[1] ? 2 : 1); end++) {
        ends[end].on_a = vec3_add_scaled(vec3_add(ends[end].on_a, lead), bowl->axes[1], span[end]);
        ends[end].separation += bowl->slope * span[end];
        ends[end].flags = TOUCH_ROUNDED;
        touches->items[kept++] = ends[end];
    }
    touches->count = kept;
}

static int32_t deepest_on_curve(const Touches* touches) {
    int32_t seed = NONE;
    for (int32_t i = 0; i < touches->count; i++) {
        const Touch* touch = &touches->items[i];
        if ((touch->flags & TOUCH_ON_CURVE) && (seed == NONE || touch->separation < touches->items[seed].separation))
            seed = i;
    }
    return seed;
}

void touches_round(Touches* touches) {
    Touch plain[MAX_TOUCHES];
    int32_t plain_count = touches->count;
    for (int32_t tries = 0, bowls = 0; tries < MAX_TRIES; tries++) {
        int32_t seed = deepest_on_curve(touches);
        if (seed == NONE) return;
        Bowl bowl;
        touches->items[seed].flags &= ~TOUCH_ON_CURVE;
        if (!find_bowl(&touches->approach->input, &touches->items[seed], &bowl)) continue;
        if (bowls == 0) memcpy(plain, touches->items, (size_t)plain_count * sizeof *plain);
        if (++bowls > MAX_BOWLS) {
            memcpy(touches->items, plain, (size_t)plain_count * sizeof *plain);
            touches->count = plain_count;
            return;
        }
        replace_touches(touches, &bowl, seed);
    }
}
