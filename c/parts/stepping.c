#define CN_OPTIMIZE_FOR_SIZE

#include "parts/stepping.h"

#include <stdlib.h>

#include "world/bodies/ballast.h"
#include "world/bodies/loads.h"

void part_note_reach(World* world, const GamePart* part) {
    const PartKind* kind = part_kind(part->head.kind);
    if (kind->reach != NULL)
        world->part_batches.most_reach = max_f(world->part_batches.most_reach, kind->reach(world, part));
}

static bool make_batches(World* world) {
    if (!array_renew(&world->allocator, world->part_batches.indices, world->parts.list.count + 1)) return false;
    for (uint32_t kind = 0; kind < CN_PART_KIND_COUNT; kind++) {
        for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
            if (part->head.kind == kind && part->head.enabled)
                array_push(world->part_batches.indices, (int32_t)(part - world->parts.list.data));
        }
        world->part_batches.ends[kind] = world->part_batches.indices.count;
    }
    world->part_batches.most_reach = 0;
    for (int32_t i = 0; i < world->part_batches.indices.count; i++)
        part_note_reach(world, &world->parts.list.data[world->part_batches.indices.data[i]]);
    world->part_batches.current = true;
    world->part_batches.scopes_current = false;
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

bool parts_make_batches(World* world) {
    return world->part_batches.current || make_batches(world);
}

PartBatch parts_of_kind(World* world, uint32_t kind) {
    PartBatches* batches = &world->part_batches;
    int32_t start = kind == 0 ? 0 : batches->ends[kind - 1];
    return (PartBatch){batches->indices.data + start, batches->ends[kind] - start, &batches->kept[kind]};
}

// The caller's loads last for the whole step, and those of parts for one collision step.
bool parts_begin(World* world) {
    return (world->collision_steps_left == 1 || loads_keep(world)) && parts_make_batches(world);
}

static bool may_ballast(uint32_t kind) {
    return kind == CN_PART_FORCE || kind == CN_PART_WING || kind == CN_PART_LIQUID || kind == CN_PART_GRAINS;
}

// Plain loads come first, since the other kinds allow for those that a body has.
static bool run_hooks(World* world, PartStage stage, bool plain_loads) {
    for (uint32_t kind = 0; kind < CN_PART_KIND_COUNT; kind++) {
        if ((kind == CN_PART_ROTOR || may_ballast(kind)) != plain_loads) continue;
        PartBatch batch = parts_of_kind(world, kind);
        PartHook* hook = batch.count == 0 ? NULL : part_kind(kind)->hooks[stage];
        if (hook != NULL && !hook(world, batch)) return false;
    }
    return true;
}

bool parts_run_stage(World* world, PartStage stage) {
    if (stage == PARTS_AFTER_SOLVE && world->collision_steps_left > 1) loads_put_back(world);
    bool damps = false;
    for (uint32_t kind = 0; stage == PARTS_BEFORE_SOLVE && kind < CN_PART_KIND_COUNT; kind++)
        damps |= may_ballast(kind) && parts_of_kind(world, kind).count > 0;
    if ((damps && !ballast_begin(world)) || !run_hooks(world, stage, true)) return false;
    if ((damps && !ballast_take_on(world)) || !run_hooks(world, stage, false)) return false;
    if (stage == PARTS_AFTER_SOLVE) validate_parts(world);
    return true;
}

void parts_draw(Pen* pen, const World* world, Position origin) {
    for (const GamePart* part = NULL; (part = part_store_next(&world->parts, part)) != NULL;) {
        const PartKind* kind = part_kind(part->head.kind);
        if (part->head.enabled && kind->draw != NULL) kind->draw(pen, world, part, origin);
    }
}
