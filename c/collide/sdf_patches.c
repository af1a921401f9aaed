// Two touches are *alike* if their places and their normals are both near, and then the deeper stands for both. The
// first patch starts at the deepest touch, and each later one at the touch that is least like those before, so the
// patches spread over all the ways in which the shapes hold each other.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/sdf_patches.h"

#include "collide/reduce.h"
#include "collide/sdf_rounding.h"
#include "shapes/sdf/sdf.h"

// The cosines of about 1 and 0.15 degrees. Touches whose normals are this near share a patch, however far apart they
// are. The second holds for a sure one: with more, the points of a thread would get normals that brake it.
// Test: physics/sdf-curves "runs down its bolt".
#define PATCH_COSINE 0.99985F
#define SURE_PATCH_COSINE 0.999997F

// In radians, and as a share of the smaller shape's radius: the differences at which touches cease to be alike. With
// more, a body would rock between points that were left out. With less, a pile would have needless contacts.
// Test: physics/sdf "a pile comes to rest".
#define ALIKE_ANGLE 0.35F
#define ALIKE_SHARE 0.4F

// The share for shapes that have sure touches, and so may fit each other. The normals around one turn of a thread meet
// in a point, so a nut would tilt unless its other turns had patches too.
// Test: physics/sdf-curves "runs down its bolt".
#define SURE_ALIKE_SHARE 0.16F

// A factor by which a touch that is not sure is less likely to start a patch. The edges of a thread face all ways, and
// would take the patches that its flanks need.
// Test: physics/sdf-curves "runs down its bolt".
#define UNSURE_PENALTY 3.0F

// In slops. A touch that is this much farther than the deepest is half as likely to start a patch, so that those which
// bear the load are not crowded out.
// Test: physics/sdf-curves "runs down its bolt".
#define HALVING_SLOPS 2.0F

// In radians: the error in a rough normal along a thread, which is more than the thread's own slope.
// Test: physics/sdf-curves "runs down its bolt".
#define ROUGH_ANGLE 0.08F

// In cells. A sure touch bears the load of a rough one that is no more than this deeper.
// Test: physics/sdf-curves "runs down its bolt".
#define RELIEF_DEPTH 0.25F

// In cells, and the cosine of about 6 degrees: how near sure touches are that share a mean. With less their errors
// remain, and with more the mean would lie off the surface.
// Test: physics/sdf-curves "runs down its bolt".
#define MEAN_RANGE 3.0F
#define MEAN_COSINE 0.995F

static float coarser_cell(const CollideInput* input) {
    return max_f(input->a->sdf != NULL ? input->a->sdf->cell : 0, input->b->sdf != NULL ? input->b->sdf->cell : 0);
}

// How far any point of one shape may slide over the other in the step.
static float longest_slide(const Approach* approach) {
    return max_f(approach->input.margin - approach->resting_margin, 0) +
           vec3_length(vec3_sub(approach->travel_b, approach->travel_a));
}

// A normal that is wrong by ε makes a slide of L seem to close the gap by ε L. The solver heeds whichever point rises
// most, so such errors do not cancel, and they brake. Where sure touches can bear the load, rough ones get that room.
// Returns whether any touch is sure.
static bool relieve_rough_touches(Touches* touches) {
    float least = FLT_MAX;
    for (int32_t i = 0; i < touches->count; i++) {
        if (touches->items[i].flags & TOUCH_SURE) least = min_f(least, touches->items[i].separation);
    }
    if (least == FLT_MAX) return false;
    float cell = coarser_cell(&touches->approach->input);
    float room = min_f(ROUGH_ANGLE * longest_slide(touches->approach), cell);
    for (Touch* touch = touches->items; touch < touches->items + touches->count; touch++) {
        if (!(touch->flags & TOUCH_ROUGH) || touch->separation < least - RELIEF_DEPTH * cell) continue;
        touch->separation += room;
        touch->flags &= ~TOUCH_ROUGH;
    }
    return true;
}

// The errors in sure normals cancel in a mean, and the mean of a curve's normals is its normal at the mean place.
static void average_with_neighbours(const Approach* approach, const Touch* touches, int32_t count, Touch* seed) {
    float range = MEAN_RANGE * coarser_cell(&approach->input);
    Vec3 offsets = {0, 0, 0};
    Vec3 normals = {0, 0, 0};
    float found = 0;
    for (const Touch* touch = touches; touch < touches + count; touch++) {
        Vec3 offset = vec3_sub(touch->on_a, seed->on_a);
        if (!(touch->flags & TOUCH_SURE) || touch->time != seed->time || vec3_length_squared(offset) > range * range ||
            vec3_dot(touch->normal, seed->normal) < MEAN_COSINE)
            continue;
        offsets = vec3_add(offsets, offset);
        normals = vec3_add(normals, touch->normal);
        found++;
    }
    seed->on_a = vec3_add_scaled(seed->on_a, offsets, 1 / found);
    seed->normal = vec3_normalize_or(normals, seed->normal);
}

// A square, which is under 1 for touches that are alike.
INLINE float difference(const Touch* a, const Touch* b, float per_area) {
    return vec3_length_squared(vec3_sub(a->normal, b->normal)) * (1 / (ALIKE_ANGLE * ALIKE_ANGLE)) +
           vec3_length_squared(vec3_sub(a->on_a, b->on_a)) * per_area;
}

// A field's surface is uneven by a little, and the points that span most may stand clear while their neighbours sink.
// So each chosen touch gives way to the deepest near it, unless that is chosen already.
static void prefer_deeper(const Touch* touches, int32_t count, float per_area, float slop, Manifold* manifold,
                          int32_t chosen[MANIFOLD_MAX_POINTS]) {
    for (int32_t i = 0; i < manifold->count && count > manifold->count; i++) {
        const Touch* first = &touches[chosen[i]];
        for (int32_t j = 0; j < count; j++) {
            bool better = touches[j].separation < touches[chosen[i]].separation - slop &&
                          difference(&touches[j], first, per_area) < 1;
            for (int32_t k = 0; k < manifold->count; k++) better &= chosen[k] != j;
            if (better) chosen[i] = j;
        }
    }
}

// Makes the patch of a seed from those of `count` touches that lie flat with it. Writes the touches that it keeps.
static void make_patch(const Approach* approach, const Touch* seed, const Touch* touches, int32_t count, float per_area,
                       SurfacePatch* patch, Touch* kept) {
    ManifoldPoint points[MAX_TOUCHES];
    ToiManifold* toi = &patch->toi;
    Manifold* manifold = &toi->manifold;
    toi->ahead = vec3_scale(vec3_sub(approach->travel_b, approach->travel_a), seed->time);
    toi->closed = -vec3_dot(seed->normal, toi->ahead);
    toi->swept = seed->time > 0;
    float slide = seed->flags & TOUCH_SURE ? longest_slide(approach) : 0;
    for (int32_t i = 0; i < count; i++) {
        Vec3 midway = vec3_add_scaled(touches[i].on_a, seed->normal, 0.5F * (touches[i].separation - toi->closed));
        // The seed's normal is wrong for the others, so they get room as rough touches do.
        float room = slide * vec3_length(vec3_sub(touches[i].normal, seed->normal));
        points[i] = (ManifoldPoint){midway, touches[i].separation + room, touches[i].feature};
    }
    int32_t chosen[MANIFOLD_MAX_POINTS];
    manifold->count = manifold_choose(points, count, seed->normal, approach->input.slop, chosen);
    prefer_deeper(touches, count, per_area, approach->input.slop, manifold, chosen);
    manifold->normal = seed->normal;
    manifold->separation = manifold->headroom = FLT_MAX;
    for (int32_t i = 0; i < manifold->count; i++) {
        manifold->points[i] = points[chosen[i]];
        manifold->separation = min_f(manifold->separation, manifold->points[i].separation);
        kept[i] = touches[chosen[i]];
        if (!(kept[i].flags & TOUCH_ROUNDED)) continue;
        // Touches that are yet to come may belong with it. A point that is recycled lags behind a rolling surface.
        kept[i].flags = TOUCH_ON_CURVE;
        if (manifold->count <= 2) manifold->headroom = 0;
    }
    patch->material = seed->material;
    patch->footprint = ON_EDGE;
}

int32_t touches_make_patches(Touches* touches, SurfacePatch patches[MAX_PATCHES]) {
    const Approach* approach = touches->approach;
    const Shape* a = approach->input.a;
    const Shape* b = approach->input.b;
    float radius = min_f(a->sdf != NULL ? a->core_radius : FLT_MAX, b->sdf != NULL ? b->core_radius : FLT_MAX);
    touches_round(touches);
    radius *= relieve_rough_touches(touches) ? SURE_ALIKE_SHARE : ALIKE_SHARE;
    float per_area = 1 / (radius * radius);
    Touch* left = touches->items;
    int32_t count = touches->count;
    float unlike[MAX_TOUCHES]; // The least difference of each from the seeds so far.
    Touch flat[MAX_TOUCHES];
    Touch kept[MAX_PATCHES * MANIFOLD_MAX_POINTS];
    int32_t kept_count = 0;
    int32_t next = 0;
    for (int32_t i = 0; i < count; i++) {
        unlike[i] = FLT_MAX;
        if (left[i].separation < left[next].separation) next = i;
    }
    float least = count > 0 ? left[next].separation : 0;
    int32_t patch_count = 0;
    for (; count > 0 && patch_count < MAX_PATCHES; patch_count++) {
        Touch* deepest = &left[next];
        for (Touch* touch = left; touch < left + count; touch++) {
            if (touch->separation < deepest->separation && difference(touch, &left[next], per_area) < 1)
                deepest = touch;
        }
        if (deepest->flags & TOUCH_SURE) average_with_neighbours(approach, left, count, deepest);
        Touch seed = *deepest;
        float least_cosine = seed.flags & TOUCH_SURE ? SURE_PATCH_COSINE : PATCH_COSINE;
        int32_t flat_count = 0;
        int32_t remaining = 0;
        float best = 0;
        for (int32_t i = 0; i < count; i++) {
            bool same_material = left[i].material == seed.material;
            if (same_material && vec3_dot(left[i].normal, seed.normal) > least_cosine) {
                flat[flat_count++] = left[i];
                continue;
            }
            float nearest = min_f(unlike[i], difference(&left[i], &seed, per_area));
            // A rounded touch is a low point of its own, such as that on a gentle ramp ahead.
            if (nearest < 1 && !(left[i].flags & TOUCH_ROUNDED)) continue;
            float height = 1 + (left[i].separation - least) / (HALVING_SLOPS * approach->slop);
            if (!(left[i].flags & TOUCH_SURE)) height *= UNSURE_PENALTY;
            if (remaining == 0 || nearest > best * height * height) {
                best = nearest / (height * height);
                next = remaining;
            }
            unlike[remaining] = nearest;
            left[remaining++] = left[i];
        }
        count = remaining;
        make_patch(approach, &seed, flat, flat_count, per_area, &patches[patch_count], kept + kept_count);
        kept_count += patches[patch_count].toi.manifold.count;
    }
    memcpy(touches->items, kept, (size_t)kept_count * sizeof *kept);
    touches->count = kept_count;
    return patch_count;
}

void touches_add(Touches* touches, const Touch* touch) {
    if (touches->count == MAX_TOUCHES) {
        SurfacePatch patches[MAX_PATCHES];
        touches_make_patches(touches, patches);
    }
    touches->items[touches->count++] = *touch;
}
