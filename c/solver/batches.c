#define CN_OPTIMIZE_FOR_SPEED

#include "solver/batches.h"

#include "world/islands/links.h"
#include "world/particles/particles.h"

// In bodies. A batch is filled to this size, at which its contacts take about half a megabyte. A larger one would not
// stay in a core's cache.
// Benchmark: pyramids.
#define BATCH_BODIES 320
// In bodies, and in batches. With threads, batches shrink as far as the first to give each thread the second, so that
// no thread stands idle.
// Benchmark: pyramids.
#define LEAST_BATCH_BODIES 48
#define BATCHES_PER_THREAD 4

#define SHARED_BATCH 0
#define COUPLED_BATCH 1
#define UNDEALT INT32_MAX

INLINE Island* island_of(const World* world, int32_t slot) {
    return &world->islands.records.data[world->islands.of_body.data[slot]];
}

static void share_island(void* world, int32_t slot) {
    if (!island_of(world, slot)->coupled) island_of(world, slot)->batch = SHARED_BATCH;
}

static int32_t clamp_count(int32_t count, int32_t low, int32_t high) {
    return count < low ? low : count > high ? high : count;
}

// Gives each awake island its batch, and returns how many batches there are.
static int32_t deal_islands(World* world, bool any_coupled) {
    const IndexArray* awake = &world->awake.islands;
    int32_t threads = (int32_t)world->settings.threads;
    int32_t size = threads == 1 ? BATCH_BODIES
                                : clamp_count(world->awake.bodies.count / (BATCHES_PER_THREAD * threads),
                                              LEAST_BATCH_BODIES, BATCH_BODIES);
    if (world->awake.bodies.count < 2 * size && !any_coupled) return 1;
    int32_t small_bodies = 0;
    for (int32_t i = 0; i < awake->count; i++) {
        Island* island = &world->islands.records.data[awake->data[i]];
        island->batch = island->coupled                                      ? COUPLED_BATCH
                        : island->kinematic || island->body_count > 2 * size ? SHARED_BATCH
                                                                             : UNDEALT;
        if (island->batch == UNDEALT) small_bodies += island->body_count;
    }
    if (small_bodies < 2 * size && !any_coupled) return 1;
    // One body may stand for thousands of particles.
    for (int32_t i = 0; i < world->work.deformables.active.count; i++) {
        const ActiveDeformable* active = &world->work.deformables.active.data[i];
        if (part_is_particles(&world->parts.list.data[active->part])) share_island(world, active->slot);
    }
    for (int32_t i = 0; i < awake->count && world->broad_phase.trees[CN_KINEMATIC].item_count > 0; i++) {
        const Island* island = &world->islands.records.data[awake->data[i]];
        // A kinematic body moves through the sub-steps, so the islands that it touches must be in its batch.
        if (island->kinematic) body_visit_links(world, island->first_body, share_island, world);
    }

    int32_t count = any_coupled ? COUPLED_BATCH + 1 : 1;
    for (int32_t i = 0, filled = size; i < awake->count; i++) {
        Island* island = &world->islands.records.data[awake->data[i]];
        island->coupled = false;
        if (island->batch != UNDEALT) continue;
        if (filled >= size) {
            count++;
            filled = 0;
        }
        island->batch = count - 1;
        filled += island->body_count;
    }
    return count;
}

// A counting sort of a list whose items, `stride` bytes apart, each hold a body's slot. `field` is the offset of the
// list's Selection in a Batch.
INLINE void deal_list(const World* world, const void* slots, size_t stride, int32_t count, Batch* batches,
                      int32_t batch_count, size_t field, Arena* arena) {
    int32_t* places = arena_take(arena, count, sizeof *places);
    int32_t* keys = arena_take(arena, count, sizeof *keys);
    if (places == NULL || keys == NULL) return;
#define SELECTION(batch) ((Selection*)((char*)&batches[batch] + field))
    for (int32_t i = 0; i < count; i++) {
        keys[i] = island_of(world, *(const int32_t*)((const char*)slots + (size_t)i * stride))->batch;
        SELECTION(keys[i])->count++;
    }
    for (int32_t batch = 0; batch < batch_count; batch++) {
        int32_t size = SELECTION(batch)->count;
        *SELECTION(batch) = (Selection){places, 0};
        places += size;
    }
    for (int32_t i = 0; i < count; i++) SELECTION(keys[i])->places[SELECTION(keys[i])->count++] = i;
#undef SELECTION
}

static Batch* fill_batches(const World* world, int32_t count, Arena* arena) {
    Batch* batches = arena_take(arena, count, sizeof *batches);
    if (batches == NULL) return NULL;
    if (count == 1) {
        *batches = (Batch){{NULL, world->awake.bodies.count},
                           {NULL, world->graph.active_contacts.count},
                           {NULL, world->joints.active.count},
                           false};
        return batches;
    }
    memset(batches, 0, (size_t)count * sizeof *batches);
    deal_list(world, world->awake.bodies.data, sizeof(int32_t), world->awake.bodies.count, batches, count,
              offsetof(Batch, bodies), arena);
    if (world->graph.active_contacts.count > 0)
        deal_list(world, &world->graph.active_contacts.data->body, sizeof(ActiveContact),
                  world->graph.active_contacts.count, batches, count, offsetof(Batch, contacts), arena);
    if (world->joints.active.count > 0)
        deal_list(world, &world->joints.active.data->body, sizeof(ActiveJoint), world->joints.active.count, batches,
                  count, offsetof(Batch, joints), arena);
    return batches;
}

static int32_t list_batches(World* world, int32_t count, Batch** batches) {
    for (;;) {
        Arena arena = scratch_arena(&world->scratch, 0, 1);
        *batches = fill_batches(world, count, &arena);
        if (arena_sufficed(&arena)) {
            scratch_keep(&world->scratch, &arena);
            return count;
        }
        if (!scratch_grow(&world->allocator, &world->scratch, arena.used)) return 0;
    }
}

int32_t batches_deal_singly(World* world, Batch** batches) {
    int32_t count = 1;
    for (int32_t i = 0; i < world->awake.islands.count; i++) {
        Island* island = &world->islands.records.data[world->awake.islands.data[i]];
        island->batch = island->coupled ? count++ : SHARED_BATCH;
        island->coupled = false;
    }
    return list_batches(world, count, batches);
}

int32_t batches_deal(World* world, bool any_coupled, Batch** batches) {
    int32_t count = list_batches(world, deal_islands(world, any_coupled), batches);
    if (count > 0 && any_coupled) (*batches)[COUPLED_BATCH].solved = true;
    return count;
}
