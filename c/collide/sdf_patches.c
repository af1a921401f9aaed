// Two touches are *alike* if their places and their normals are both near, and then the deeper stands for both. The
// first patch starts at the deepest touch, and each later one at the touch that is least like those before, so the
// patches spread over all the ways in which the shapes hold each other.
#define CN_OPTIMIZE_FOR_SPEED

#include "collide/sdf_patches.h"

#include "collide/reduce.h"

// The cosine of about 1 degree. Touches whose normals are this near share a patch, however far apart they are. With
// more, the points of a thread would get normals that stop it turning.
// Test: physics/sdf "runs down its bolt".
#define PATCH_COSINE 0.99985F

// In radians, and as a share of the smaller shape's radius: the differences at which touches cease to be alike. With
// more, a body would rock between points that were left out. With less, a pile would have needless contacts.
// Test: physics/sdf "a pile comes to rest".
#define ALIKE_ANGLE 0.35F
#define ALIKE_SHARE 0.4F

// In slops. A touch that is this much farther than the deepest is half as likely to start a patch, so that those which
// bear the load are not crowded out.
// Test: physics/sdf "runs down its bolt".
#define HALVING_SLOPS 2.0F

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
    for (int32_t i = 0; i < count; i++) {
        Vec3 midway = vec3_add_scaled(touches[i].on_a, seed->normal, 0.5F * (touches[i].separation - toi->closed));
        points[i] = (ManifoldPoint){midway, touches[i].separation, touches[i].feature};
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
    }
    patch->material = seed->material;
    patch->footprint = ON_EDGE;
}

int32_t touches_make_patches(Touches* touches, SurfacePatch patches[MAX_PATCHES]) {
    const Approach* approach = touches->approach;
    const Shape* a = approach->input.a;
    const Shape* b = approach->input.b;
    float radius = min_f(a->sdf != NULL ? a->core_radius : FLT_MAX, b->sdf != NULL ? b->core_radius : FLT_MAX);
    float per_area = 1 / (ALIKE_SHARE * ALIKE_SHARE * radius * radius);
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
        Touch seed = left[next];
        for (int32_t i = 0; i < count; i++) {
            if (left[i].separation < seed.separation && difference(&left[i], &left[next], per_area) < 1) seed = left[i];
        }
        int32_t flat_count = 0;
        int32_t remaining = 0;
        float best = 0;
        for (int32_t i = 0; i < count; i++) {
            bool same_material = left[i].material == seed.material;
            if (same_material && vec3_dot(left[i].normal, seed.normal) > PATCH_COSINE) {
                flat[flat_count++] = left[i];
                continue;
            }
            float nearest = min_f(unlike[i], difference(&left[i], &seed, per_area));
            if (nearest < 1) continue;
            float height = 1 + (left[i].separation - least) / (HALVING_SLOPS * approach->slop);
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
