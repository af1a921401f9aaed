#define CN_OPTIMIZE_FOR_SIZE

#include "parts/stepping.h"

#include <stdlib.h>

#include "world/bodies/loads.h"

static bool make_batches(World* world) {
    if (!array_renew(&world->allocator, world->part_batches.indices, world->parts.list.count)) return false;
    for (uint32_t kind = 0; kind < CN_PART_KIND_COUNT; kind++) {
        for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
            if (part->head.kind == kind && part->head.enabled)
                array_push(world->part_batches.indices, (int32_t)(part - world->parts.list.data));
        }
        world->part_batches.ends[kind] = world->part_batches.indices.count;
    }
    world->part_batches.current = true;
    return true;
}

// A part that fails its own check would make a state that cannot be restored.
static void validate_parts(const World* world) {
#ifdef CN_VALIDATE
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        if (!part_kind(part->head.kind)->check(&part->head, part_data(world, part))) abort();
    }
#endif
    (void)world;
}

bool parts_run_stage(World* world, PartStage stage) {
    // The caller's loads last for the whole step, and those of parts for one collision step.
    bool more_steps = world->collision_steps_left > 1;
    if (stage == PARTS_BEFORE_COLLISION && more_steps && !loads_keep(world)) return false;
    if (stage == PARTS_AFTER_SOLVE && more_steps) loads_put_back(world);

    if (!world->part_batches.current && !make_batches(world)) return false;
    for (int32_t kind = 0, start = 0; kind < CN_PART_KIND_COUNT; start = world->part_batches.ends[kind++]) {
        PartBatch batch = {world->part_batches.indices.data + start, world->part_batches.ends[kind] - start,
                           &world->part_batches.kept[kind]};
        PartHook* hook = batch.count == 0 ? NULL : part_kind((uint32_t)kind)->hooks[stage];
        if (hook != NULL && !hook(world, batch)) return false;
    }
    if (stage == PARTS_AFTER_SOLVE) validate_parts(world);
    return true;
}

void parts_draw(Pen* pen, const World* world, Position origin) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        const PartKind* kind = part_kind(part->head.kind);
        if (part->head.enabled && kind->draw != NULL) kind->draw(pen, world, part, origin);
    }
}
