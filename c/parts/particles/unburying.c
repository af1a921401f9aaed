// What it does to particles when a body takes another shape. Where the ground rises, all that is over it rises by as
// much, which squeezes nothing.
#define CN_OPTIMIZE_FOR_SIZE

#include "parts/particles/particle_kinds.h"
#include "query/rays.h"
#include "world/broad_phase/filters.h"
#include "world/broad_phase/proxies.h"
#include "world/islands/islands.h"

// In spacings: the step at which the way out of a solid is first sought, and how far above the old ground.
// Test: physics/particle-flows "raised".
#define FIRST_STEP 0.1F

// Caps on the steps of that search, which double, and on the halvings that follow.
#define MOST_DOUBLINGS 20
#define HALVINGS 6

// How far a point must go to be out of a solid.
static float way_out(const Shape* shape, LeafFilter filter, Vec3 point, Vec3 up, float step) {
    if (!shape_holds(shape, point, filter, true)) return 0;
    float inside = 0;
    for (int32_t i = 0; i < MOST_DOUBLINGS && shape_holds(shape, vec3_add_scaled(point, up, step), filter, true); i++) {
        inside = step;
        step *= 2;
    }
    for (int32_t i = 0; i < HALVINGS; i++) {
        float middle = 0.5F * (inside + step);
        *(shape_holds(shape, vec3_add_scaled(point, up, middle), filter, true) ? &inside : &step) = middle;
    }
    return step;
}

static void unbury(World* world, const Particles* particles, int32_t slot, const Shape* before, const Box* changed) {
    const BodyState* state = &world->bodies.states.data[slot];
    const Shape* shape = world->bodies.shapes.data[slot];
    Region old = region_make(before, state->position, state->rotation);
    Region now = region_make(shape, state->position, state->rotation);
    Vec3 up = vec3_neg(vec3_normalize_or(world->settings.gravity, vec3(0, -1, 0)));
    Vec3 own_up = quat_unrotate(state->rotation, up);
    uint32_t mask = world->layer_masks[world->bodies.records.data[particles->slot].options.layer];
    LeafFilter filter = {mask, mask >> world->bodies.records.data[slot].options.layer & 1};
    Position center = world->bodies.placements.data[particles->slot].center;
    float step = FIRST_STEP * particles->spacing;
    float depth = vec3_length(vec3_sub(particles->data->high, particles->data->low)) + particles->spacing;
    Box over = box_swept(box_placed(*changed, vec3d_scale(center, -1)), row_from_vec3(up) * depth);
    bool moved = false;
    for (int32_t i = 0; i < (int32_t)particles->data->count; i++) {
        Vec3* position = &particle_at(particles, i)->position;
        if (!boxes_overlap(&over, &(Box){row_from_vec3(*position), row_from_vec3(*position)})) continue;
        Position point = position_add(center, *position);
        Vec3 local = region_view(&now, point);
        RayHit hit;
        float rise = 0;
        if (ray_cast(before, filter,
                     &(Ray){vec3_widen(region_view(&old, point)), vec3_widen(vec3_scale(own_up, -depth))}, 1, &hit)) {
            rise = way_out(shape, filter, vec3_add_scaled(local, own_up, step - depth * (float)hit.fraction), own_up,
                           step);
            if (rise > 0) rise += step;
        }
        float rest = way_out(shape, filter, vec3_add_scaled(local, own_up, rise), own_up, step);
        if (rest > 0) rise += rest + 3 * step;
        *position = vec3d_round_within(vec3_widen(vec3_add_scaled(*position, up, rise)), CN_MAX_SIZE);
        moved |= rise > 0;
    }
    if (!moved) return;
    particles_fit_box(particles);
    body_wake(world, particles->slot);
    proxy_update(world, particles->slot);
}

void particles_unbury(World* world, int32_t slot, const Shape* before, const EditPlan* plan) {
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (options->motion == CN_DYNAMIC || options->sensor || !options->enabled) return;
    Box changed = plan->shape == NULL ? world->broad_phase.proxies.data[slot].box : EMPTY_BOX;
    for (int32_t i = 0; plan->shape != NULL && i < plan->changes.list.count; i++)
        changed = box_union(changed, plan->changes.list.data[i].box);
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        Particles particles;
        if (part->head.enabled && particles_of_part(world, part, &particles) &&
            bodies_may_collide(world, particles.slot, slot))
            unbury(world, &particles, slot, before, &changed);
    }
}
