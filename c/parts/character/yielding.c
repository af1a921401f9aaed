#define CN_OPTIMIZE_FOR_SIZE

#include "parts/character/yielding.h"

#include "query/grain_tests.h"
#include "world/broad_phase/filters.h"
#include "world/deformables/point_loads.h"
#include "world/graph/order.h"
#include "world/particles/pushes.h"
#include "world/tolerances.h"

// A share of the character's weight on Earth. It ignores a weaker force, or a cape would cost it its stride.
// Test: physics/deformable-characters "a cape".
#define FELT_SHARE 0.1F

// The y of a unit vector. A force that points up by more is that of ground. A sheet wraps the capsule's foot, so this
// is far less than for a slope.
// Test: physics/deformable-characters "a trampoline".
#define UNDERFOOT_SINE 0.5F

static bool is_underfoot(Vec3 force) {
    return force.y > UNDERFOOT_SINE * vec3_length(force);
}

// The order of a body's pairs follows slots, so forces are summed on a grid, where the order cannot matter.
static Vec3d on_grid(Vec3 force, float least) {
    Vec3d bias = vec3d_scale(vec3d(1, 1, 1), 0x1p34 * least);
    return vec3d_sub(vec3d_add(vec3d_capped(vec3_widen(force), 0x1p26 * least), bias), bias);
}

// What the solve that has just ended did between the character and a deformable. Null if they did not touch.
static const DeformableTouch* touch_at(const Mover* mover, int32_t edge) {
    const Pair* pair = &mover->world->graph.pairs.data[pair_of_edge(edge)];
    const DeformableWork* work = &mover->world->work.deformables;
    if (!mover->after_solve || !in_range(pair->active_index, 0, work->touches.count - 1)) return NULL;
    return work->touches.data[pair->active_index].impulse > 0 ? &work->touches.data[pair->active_index] : NULL;
}

Yielding yielding_find(const Mover* mover) {
    const World* world = mover->world;
    Yielding found = {.footing = {.slot = NONE}};
    if (world->work.deformables.active.count == 0) return found;
    const Body* body = &world->bodies.records.data[mover->slot];
    float least = (float)min_d(FELT_SHARE * USUAL_GRAVITY * world->settings.length_unit * body->mass, CN_MAX_LOAD);
    Vec3d leaning = {0};
    Deformable deformable;
    for (int32_t edge = body->first_edge; edge != NONE; edge = edge_next(world, edge)) {
        int32_t other = edge_other(world, edge);
        if (!body_is_deformable(world, other)) continue;
        Particles particles;
        bool loose = particles_of_body(world, other, &particles);
        if (!loose && !deformable_of_body(world, other, &deformable)) continue;
        Vec3 force = axes_from_world(&mover->axes, loose ? particles_load_on(world, &particles, mover->slot)
                                                         : deformable_load_on(world, &deformable, mover->slot));
        // A capsule is far lighter than a person of its size, and would float in water to its knees.
        if (loose && !particles.grains) {
            if (!(vec3_length(flattened(force)) >= least)) continue;
            leaning = vec3d_add(leaning, on_grid(flattened(force), least));
            found.wades = true;
            continue;
        }
        const DeformableTouch* touch = loose ? NULL : touch_at(mover, edge);
        Vec3 normal = touch == NULL
                          ? vec3(0, 0, 0)
                          : axes_from_world(&mover->axes, vec3_scale(touch->normal, side_of_edge(edge) ? 1 : -1));
        // A blow may have ended before the last sub-step.
        if (touch != NULL && vec3_length(force) < least && !deformable_is_pinned_to(world, other, mover->slot))
            force = shortened(vec3_scale(normal, touch->impulse / world->dt), CN_MAX_LOAD);
        if (!(vec3_length(force) >= least)) continue;
        found.felt = true;
        if (!is_underfoot(force)) leaning = vec3d_add(leaning, on_grid(force, least));
        bool stands = is_underfoot(force) && (loose ? mover->after_solve : normal.y > WALL_SINE);
        found.pinned |= deformable_is_pinned_to(world, other, mover->slot);
        found.massive |= !is_underfoot(force) && world->bodies.records.data[other].mass > body->mass;
        if (stands && (found.footing.slot == NONE || body_rank(world, other) < body_rank(world, found.footing.slot)))
            found.footing = (MoverTouch){.slot = other, .leaf = NONE, .triangle = NONE, .material = NONE};
    }
    // A rope that it hangs from may be on a layer that it does not meet.
    for (const GamePart* pin = NULL; (pin = body_next_pin(world, mover->slot, pin)) != NULL;) {
        int32_t other = pin_other_body(world, pin, mover->slot);
        if (other == NONE || !deformable_of_body(world, other, &deformable) ||
            !(vec3_length(deformable_load_on(world, &deformable, mover->slot)) >= least))
            continue;
        found.felt = found.pinned = true;
    }
    found.leaning = vec3d_round_within(leaning, CN_MAX_LOAD);
    return found;
}

static bool cast_down(const Mover* mover, int32_t slot, const Probe* ray, cn_Hit* hit) {
    const World* world = mover->world;
    Particles particles;
    if (particles_of_body(world, slot, &particles))
        return particles.grains && heap_cast(world, &particles, &ray->path, 0, hit);
    return world->bodies.shapes.data[slot]->rest_mesh->kind != DEFORMABLE_ROPE &&
           !deformable_is_pinned_to(world, slot, mover->slot) && body_cast(world, slot, EVERY_LEAF, ray, 1, hit);
}

float yielding_floor_below(const Mover* mover, Vec3 from, float depth) {
    const World* world = mover->world;
    Vec3 down = axes_to_world(&mover->axes, vec3(0, -depth, 0));
    Probe ray = {.path = {mover_position(mover, from), vec3_widen(down)}};
    Box box = box_swept(box_at(ray.path.origin), row_from_vec3(down));
    double nearest = 2;
    TreeWalk walk;
    tree_walk_begin(&walk, &world->broad_phase.trees[CN_DYNAMIC], &box);
    for (int32_t slot; (slot = tree_walk_next(&walk)) != NONE;) {
        cn_Hit hit;
        if (body_is_deformable(world, slot) && bodies_may_collide(world, mover->slot, slot) &&
            cast_down(mover, slot, &ray, &hit) && hit.fraction > 0 &&
            mover_can_stand_on(mover, axes_from_world(&mover->axes, hit.normal)))
            nearest = min_d(nearest, hit.fraction);
    }
    return nearest <= 1 ? (float)nearest * depth : -1;
}
