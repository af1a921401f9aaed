#define CN_OPTIMIZE_FOR_SIZE

#include "parts/life.h"

#include "parts/stepping.h"
#include "world/bodies/bodies.h"
#include "world/joints/joints.h"
#include "world/parts/part_store.h"

void* part_allocate(World* world, GamePart* part, uint32_t size) {
    if (!array_reserve(&world->allocator, world->parts.words, (int64_t)part->start + size / 8)) return NULL;
    part->head.size = size;
    return memset(part_data(world, part), 0, size);
}

void* part_scratch(World* world, uint64_t bytes) {
    Arena arena = scratch_arena_for(&world->allocator, &world->scratch, (int64_t)bytes, 1);
    return arena_take(&arena, (int64_t)bytes, 1);
}

void* part_keep(World* world, PartBatch batch, uint64_t bytes) {
    Arena arena = scratch_arena_for(&world->allocator, &world->scratch, (int64_t)bytes, 1);
    *batch.kept = arena_take(&arena, (int64_t)bytes, 1);
    if (*batch.kept != NULL) scratch_keep(&world->scratch, &arena);
    return *batch.kept;
}

void* part_input_room(World* world, uint32_t size) {
    return array_renew(&world->allocator, world->work.part_input, size / 8 + 1) ? world->work.part_input.data : NULL;
}

static void* aligned_copy(World* world, const void* bytes, uint32_t size) {
    if (part_input_room(world, size) == NULL) return NULL;
    return size == 0 ? world->work.part_input.data : memmove(world->work.part_input.data, bytes, size);
}

// NOLINTNEXTLINE(misc-no-recursion): a part that made bodies has no other hosts, so recursion is at most two deep
static void destroy_members(World* world, const GamePart* part) {
    for (uint32_t i = 0; i < part->head.joints.count; i++) {
        int32_t index = part_joint(world, part, i);
        if (index != NONE) joint_destroy(world, index);
    }
    for (uint32_t i = 0; i < part->head.bodies.count; i++) body_destroy_with_parts(world, part->head.bodies.first + i);
}

static IdRange ids_since(uint32_t before, uint32_t now) {
    return (IdRange){now == before ? 0 : before + 1, now - before};
}

cn_Result part_create(World* world, uint32_t kind, const void* def, uint32_t size) {
    if (!arg_in_range("kind", kind, 0, CN_PART_KIND_COUNT - 1)) return CN_INVALID_ARGUMENT;
    return part_create_by(world, kind, part_kind(kind)->create, def, size);
}

cn_Result part_create_by(World* world, uint32_t kind, PartMaker* maker, const void* def, uint32_t size) {
    cn_BodyId last_body = world->bodies.last_id;
    cn_JointId last_joint = world->joints.last_id;
    if (world->last_part_id == UINT32_MAX || last_body > UINT32_MAX - PART_MOST_MEMBERS ||
        last_joint > UINT32_MAX - PART_MOST_MEMBERS)
        return CN_IDS_EXHAUSTED;
    PartStore* store = &world->parts;
    void* copy = aligned_copy(world, def, size);
    if (copy == NULL || !array_reserve(&world->allocator, store->list, store->list.count + 1)) return CN_OUT_OF_MEMORY;

    GamePart part = {.head = {.id = world->last_part_id + 1, .kind = kind, .enabled = true},
                     .start = store->words.count};
    cn_Result result = maker(world, &part, copy, size);
    part.head.bodies = ids_since(last_body, world->bodies.last_id);
    part.head.joints = ids_since(last_joint, world->joints.last_id);
    if (result != CN_OK) {
        destroy_members(world, &part);
        world->bodies.last_id = last_body;
        world->joints.last_id = last_joint;
        return result;
    }
    part.token = ++world->saving.last_token;
    part_store_add(world, &part);
    world->last_part_id++;
    world->part_batches.current = false;
    return CN_OK;
}

cn_Result part_command(World* world, GamePart* part, uint32_t command, const void* arguments, uint32_t size) {
    if (!arg_holds(part_kind(part->head.kind)->command != NULL, "id", "names a part that takes no command"))
        return CN_INVALID_ARGUMENT;
    if (part_kind(part->head.kind)->scope != NULL) world->part_batches.scopes_current = false;
    void* copy = aligned_copy(world, arguments, size);
    if (copy == NULL) return CN_OUT_OF_MEMORY;
    cn_Result result = part_kind(part->head.kind)->command(world, part, command, copy, size);
    part_note_reach(world, part);
    return result;
}

bool part_set_enabled(World* world, GamePart* part, bool enabled) {
    const PartKind* kind = part_kind(part->head.kind);
    part->head.enabled = enabled;
    world->part_batches.current = false;
    if (kind->switched == NULL || kind->switched(world, part)) return true;
    part->head.enabled = !enabled;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion)
void part_destroy(World* world, GamePart* part) {
    const PartKind* kind = part_kind(part->head.kind);
    if (kind->destroy != NULL) kind->destroy(world, part);
    GamePart gone = *part;
    part_store_remove(world, part);
    world->part_batches.current = false;
    destroy_members(world, &gone);
}

// NOLINTNEXTLINE(misc-no-recursion)
void body_destroy_with_parts(World* world, cn_BodyId id) {
    // Destroying the part that made the body also destroys the body, so the id is looked up again in each round.
    for (int32_t slot; (slot = id_map_find(&world->bodies.ids, id)) != NONE;) {
        GamePart* hosted = body_next_hosted_part(world, slot, NULL);
        if (hosted == NULL) {
            body_destroy(world, slot);
            return;
        }
        part_destroy(world, hosted);
    }
}
