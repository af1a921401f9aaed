#include "solver/batches.h"

#include "world/links.h"

// A batch is filled to this many bodies, whose contacts take about half a megabyte...
#define BATCH_BODIES 320
// ...or fewer, down to this, if that gives each thread this many batches.
#define LEAST_BATCH_BODIES 48
#define BATCHES_PER_THREAD 4

#define SHARED_BATCH 0
#define COUPLED_BATCH 1
#define UNDEALT INT32_MAX

INLINE Island* island_of(const World* world, int32_t slot) {
    return &world->islands.data[world->body_islands.data[slot]];
}

static void share_island(void* world, int32_t slot) {
    if (!island_of(world, slot)->coupled) island_of(world, slot)->batch = SHARED_BATCH;
}

static int32_t clamp_count(int32_t count, int32_t low, int32_t high) {
    return count < low ? low : count > high ? high : count;
}

// Gives each awake island its batch, and returns how many batches there are.
static int32_t deal_islands(World* world, bool any_coupled) {
    const IndexArray* awake = &world->awake_islands;
    int32_t threads = (int32_t)world->settings.threads;
    int32_t size = threads == 1 ? BATCH_BODIES
                                : clamp_count(world->awake.count / (BATCHES_PER_THREAD * threads), LEAST_BATCH_BODIES,
                                              BATCH_BODIES);
    if (world->awake.count < 2 * size && !any_coupled) return 1;
    int32_t small_bodies = 0;
    for (int32_t i = 0; i < awake->count; i++) {
        Island* island = &world->islands.data[awake->data[i]];
        island->batch = island->coupled                                      ? COUPLED_BATCH
                        : island->kinematic || island->body_count > 2 * size ? SHARED_BATCH
                                                                             : UNDEALT;
        if (island->batch == UNDEALT) small_bodies += island->body_count;
    }
    if (small_bodies < 2 * size && !any_coupled) return 1;
    for (int32_t i = 0; i < awake->count && world->trees[CN_KINEMATIC].item_count > 0; i++) {
        const Island* island = &world->islands.data[awake->data[i]];
        // A kinematic body moves through the sub-steps, so what it acts on must be solved beside it.
        if (island->kinematic) body_visit_links(world, island->first_body, share_island, world);
    }

    int32_t count = any_coupled ? COUPLED_BATCH + 1 : 1;
    for (int32_t i = 0, filled = size; i < awake->count; i++) {
        Island* island = &world->islands.data[awake->data[i]];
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
                      int32_t batch_count, size_t field, Room* room) {
    int32_t* places = room_take(room, count, sizeof *places);
    int32_t* keys = room_take(room, count, sizeof *keys);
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

static Batch* fill_batches(const World* world, int32_t count, Room* room) {
    Batch* batches = room_take(room, count, sizeof *batches);
    if (batches == NULL) return NULL;
    if (count == 1) {
        *batches = (Batch){{NULL, world->awake.count},
                           {NULL, world->active_contacts.count},
                           {NULL, world->active_joints.count},
                           false};
        return batches;
    }
    memset(batches, 0, (size_t)count * sizeof *batches);
    deal_list(world, world->awake.data, sizeof(int32_t), world->awake.count, batches, count, offsetof(Batch, bodies),
              room);
    if (world->active_contacts.count > 0)
        deal_list(world, &world->active_contacts.data->body, sizeof(ActiveContact), world->active_contacts.count,
                  batches, count, offsetof(Batch, contacts), room);
    if (world->active_joints.count > 0)
        deal_list(world, &world->active_joints.data->body, sizeof(ActiveJoint), world->active_joints.count, batches,
                  count, offsetof(Batch, joints), room);
    return batches;
}

static int32_t list_batches(World* world, int32_t count, Batch** batches) {
    for (;;) {
        Room room = {world->batching.data, world->batching.capacity, 0};
        *batches = fill_batches(world, count, &room);
        if (room_sufficed(&room)) return count;
        if (!array_renew(&world->allocator, world->batching, room.used)) return 0;
    }
}

int32_t batches_deal_singly(World* world, Batch** batches) {
    int32_t count = 1;
    for (int32_t i = 0; i < world->awake_islands.count; i++) {
        Island* island = &world->islands.data[world->awake_islands.data[i]];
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
