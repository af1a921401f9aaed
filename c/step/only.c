#define CN_OPTIMIZE_FOR_SIZE

#include "step/only.h"

#include "parts/kind.h"
#include "state/things/thing.h"
#include "step/shadow.h"
#include "step/step.h"
#include "world/parts/part_store.h"
#include "world/validate.h"

// Parts that act on other bodies are chosen by what they reach, and not by their hosts.
static bool choose_body(void* context, int32_t slot) {
    World* world = context;
    const cn_BodyOptions* options = &world->bodies.records.data[slot].options;
    if (!options->enabled || options->motion == CN_STATIC || thing_place_of(world, slot) != NONE) return true;
    for (const GamePart* part = NULL; (part = body_next_hosted_part(world, slot, part)) != NULL;) {
        if (part_kind(part->head.kind)->scope == NULL && !shadow_list_part(world, part, true)) return false;
    }
    return thing_list_body(world, slot);
}

static bool choose(World* world, const cn_Thing* things, uint32_t count) {
    world->shadow->parts.count = 0;
    bool chosen = thing_list_begin(world);
    for (uint32_t i = 0; chosen && i < count; i++) {
        const GamePart* part = part_store_find(&world->parts, things[i].part);
        chosen = thing_visit_bodies(world, &things[i], choose_body, world) &&
                 (part == NULL || part->head.hosts[0] != 0 || shadow_list_part(world, part, true));
    }
    world->saving.thing.own_bodies = world->saving.thing.bodies.count;
    return chosen;
}

static cn_Result try_step(World* world) {
    Shadow* shadow = world->shadow;
    return shadow_fill(world) ? step_begin(&shadow->world, shadow->dt, shadow->collision_steps) : CN_OUT_OF_MEMORY;
}

// A body that went farther than was allowed for may have passed through one that the shadow lacks.
static cn_Result finish(World* world, cn_Result result) {
    Shadow* shadow = world->shadow;
    for (float overshoot; result == CN_OK && (overshoot = shadow_overshoot(world)) > shadow->allowance;) {
        shadow->allowance = 2 * overshoot;
        result = try_step(world);
    }
    world->pause = result == CN_PRE_SOLVE ? PAUSE_SHADOW : PAUSE_NONE;
    if (result != CN_OK) return result;
    if (!shadow_return(world)) return CN_OUT_OF_MEMORY;
    validate_world(world);
    return CN_OK;
}

cn_Result step_only_begin(World* world, const cn_Thing* things, uint32_t count, float dt, uint32_t collision_steps) {
    if (!shadow_create(world) || !choose(world, things, count)) return CN_OUT_OF_MEMORY;
    world->shadow->dt = dt;
    world->shadow->collision_steps = collision_steps;
    world->shadow->allowance = 0;
    return finish(world, try_step(world));
}

cn_Result step_only_resume(World* world) {
    return finish(world, step_resume(&world->shadow->world));
}
