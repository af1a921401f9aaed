#include "solver/dipping.h"

#include "collide/surface_contacts.h"
#include "contacts/sweeps.h"
#include "world/tolerances.h"

// A corner may also dip in and come out again, so the path is tried once for each of these angles, up to a limit.
#define SAMPLED_ANGLE 0.5F
#define MAX_SAMPLES 24

// Enough to bring a turn of many revolutions down to a slop.
#define MAX_BISECTIONS 16

typedef struct Overlap {
    float depth; // Zero if there is none.
    Vec3 normal; // In the target's frame.
} Overlap;

static Overlap overlap_at(const World* world, const Collider* target, const Collider* part, float fraction) {
    float slop = pair_slop(world, target->shape, part->shape);
    Approach approach = {.input = {target->shape, part->shape, sweep_pose(world, target, part, 1 - fraction), 0, slop},
                         .slop = slop,
                         .overlapped = true};
    SurfacePatch patches[MAX_PATCHES];
    int32_t count = 1;
    if (shape_is_surface(target->shape)) {
        count = surface_find_patches(&approach, patches);
    } else {
        collide_shapes(&approach.input, &(CollideCache){0}, &patches->toi.manifold);
    }
    Overlap deepest = {0};
    for (int32_t i = 0; i < count; i++) {
        const Manifold* manifold = &patches[i].toi.manifold;
        if (-manifold->separation > deepest.depth) deepest = (Overlap){-manifold->separation, manifold->normal};
    }
    return deepest;
}

bool find_dip(const World* world, const Collider* target, const Collider* part, float* fraction, Vec3* normal) {
    float slop = pair_slop(world, target->shape, part->shape);
    float allowed = max_f(GUARDED_SHARE * part->shape->inner_radius, MARGIN_SLOPS * slop);
    float end = *fraction;
    Displacement displacement = body_displacement(world, part->slot);
    float angle = end * (vec3_length(displacement.turn) + vec3_length(displacement.sway));
    int32_t samples = angle < MAX_SAMPLES * SAMPLED_ANGLE ? 1 + (int32_t)(angle / SAMPLED_ANGLE) : MAX_SAMPLES;
    float before = -1;
    float early = 0;
    Overlap deep = {0};
    for (int32_t i = 1; deep.depth <= allowed; i++) {
        if (i > samples) return false;
        if (i > 1 && deep.depth <= max_f(before, 0) + slop) early = *fraction;
        *fraction = end * ((float)i / (float)samples);
        deep = overlap_at(world, target, part, *fraction);
        if (deep.depth <= allowed || before >= 0) continue;
        before = overlap_at(world, target, part, 0).depth;
        allowed = max_f(allowed, before + MARGIN_SLOPS * slop);
    }

    // It is left just touching, so that the next step's contact is the one that was missed.
    for (int32_t i = 0; i < MAX_BISECTIONS && deep.depth > before + 2 * slop; i++) {
        float middle = 0.5F * (early + *fraction);
        Overlap overlap = overlap_at(world, target, part, middle);
        if (overlap.depth > before + slop) {
            *fraction = middle;
            deep = overlap;
        } else {
            early = middle;
        }
    }
    *normal = pose_rotate_vec3(&target->pose, deep.normal);
    // A depth that comes all at once is that of a body which passes a one-sided surface from behind.
    return deep.depth <= allowed;
}
