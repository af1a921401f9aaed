#include "solver/dipping.h"

#include "collide/sdf_contacts.h"
#include "contacts/sweeps.h"
#include "world/tolerances.h"

// In radians, and in samples. The path is sampled once for each such angle that the body turns, up to the limit. With
// fewer samples, a corner could dip in and come out again unseen.
// Test: physics/spinning-hits "gains no energy, stays out, and does not hover".
#define SAMPLED_ANGLE 0.5F
#define MAX_SAMPLES 24

// A count. It is enough to narrow a turn of many revolutions down to a slop, so that the body is not left deep.
// Test: physics/spinning-hits "gains no energy, stays out, and does not hover".
#define MAX_BISECTIONS 16

// In samples, and only a bound on the cost.
#define MAX_CROSSING_SAMPLES 256

int32_t field_crossing_samples(const World* world, const Collider* target, const Collider* collider) {
    const Shape* field = collider->shape;
    const Shape* other = target->shape;
    if (field->sdf == NULL || other->kind == SHAPE_PLANE || other->kind == SHAPE_HEIGHT_FIELD ||
        (shape_is_convex(other) && 2 * other->inner_radius > field->core_radius))
        return 0;
    Displacement own = body_displacement(world, collider->slot);
    float path = vec3_length(vec3_sub(own.shift, body_displacement(world, target->slot).shift)) +
                 collider_pace(collider, own.turn);
    return path > field->inner_radius ? 1 + (int32_t)min_f(path / field->inner_radius, MAX_CROSSING_SAMPLES) : 0;
}

typedef struct DeepestOverlap {
    float depth; // Zero if there is none.
    Vec3 normal; // In the target's frame.
} DeepestOverlap;

static DeepestOverlap overlap_at(const World* world, const Collider* target, const Collider* collider, float fraction) {
    float slop = pair_slop(world, target->shape, collider->shape);
    Approach approach = {
        .input = {target->shape, collider->shape, sweep_pose(world, target, collider, 1 - fraction), 0, slop},
        .slop = slop,
        .overlapped = true};
    // A field is shape A to a convex shape.
    bool swapped = collider->shape->sdf != NULL && shape_is_convex(target->shape);
    Transform pose = approach.input.b_in_a;
    if (swapped) approach.input = (CollideInput){collider->shape, target->shape, transform_inverse(&pose), 0, slop};
    SurfacePatch patches[MAX_PATCHES];
    int32_t count = 1;
    if (pair_has_patches(&approach.input)) {
        count = surface_find_patches(&approach, patches);
    } else {
        collide_shapes(&approach.input, &(CollideCache){0}, &patches->toi.manifold);
    }
    DeepestOverlap deepest = {0};
    for (int32_t i = 0; i < count; i++) {
        const Manifold* manifold = &patches[i].toi.manifold;
        if (-manifold->separation > deepest.depth) deepest = (DeepestOverlap){-manifold->separation, manifold->normal};
    }
    if (swapped) deepest.normal = vec3_neg(mat3_mul(&pose.rotation, deepest.normal));
    return deepest;
}

bool find_dip(const World* world, const Collider* target, const Collider* collider, float* fraction, Vec3* normal) {
    float slop = pair_slop(world, target->shape, collider->shape);
    float allowed = max_f(GUARDED_SHARE * collider->shape->inner_radius, MARGIN_SLOPS * slop);
    float end = *fraction;
    Displacement displacement = body_displacement(world, collider->slot);
    float angle = end * (vec3_length(displacement.turn) + vec3_length(displacement.sway));
    int32_t samples = angle < MAX_SAMPLES * SAMPLED_ANGLE ? 1 + (int32_t)(angle / SAMPLED_ANGLE) : MAX_SAMPLES;
    int32_t crossings = field_crossing_samples(world, target, collider);
    if (crossings > samples) samples = crossings;
    float before = -1;
    float early = 0;
    DeepestOverlap deep = {0};
    for (int32_t i = 1; deep.depth <= allowed; i++) {
        if (i > samples) return false;
        if (i > 1 && deep.depth <= max_f(before, 0) + slop) early = *fraction;
        *fraction = end * ((float)i / (float)samples);
        deep = overlap_at(world, target, collider, *fraction);
        if (deep.depth <= allowed || before >= 0) continue;
        before = overlap_at(world, target, collider, 0).depth;
        allowed = max_f(allowed, before + MARGIN_SLOPS * slop);
    }

    // Bisection leaves the collider just touching, so that the next step finds the contact that this step missed.
    for (int32_t i = 0; i < MAX_BISECTIONS && deep.depth > before + 2 * slop; i++) {
        float middle = 0.5F * (early + *fraction);
        DeepestOverlap overlap = overlap_at(world, target, collider, middle);
        if (overlap.depth > before + slop) {
            *fraction = middle;
            deep = overlap;
        } else {
            early = middle;
        }
    }
    *normal = pose_rotate_vec3(&target->pose, deep.normal);
    // If bisection could not reduce the depth, the body is passing a one-sided surface from behind, which is allowed.
    return deep.depth <= allowed;
}
