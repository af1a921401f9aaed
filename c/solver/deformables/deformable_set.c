// Deformables as one of the sets of constraints. Clusters of different islands are solved at once. Those of one island
// may share bodies, and take turns. So do those whose work all threads share.
#include "solver/deformables/stages.h"
#include "solver/soft/constraint_set.h"
#include "world/particles/particles.h"

static int32_t list_members(const World* world, const Batch* batch, SortEntry* members) {
    int32_t count = 0;
    for (int32_t i = 0; i < batch->bodies.count; i++) {
        int32_t slot = world->awake.bodies.data[selected(batch->bodies, i)];
        const ActiveDeformable* active = body_is_deformable(world, slot) ? deformable_find_active(world, slot) : NULL;
        if (active == NULL) continue;
        if (members != NULL)
            members[count] =
                (SortEntry){sort_key((uint32_t)world->islands.of_body.data[slot], (uint32_t)active->cluster),
                            (int32_t)(active - world->work.deformables.active.data), 0};
        count++;
    }
    return count;
}

// For the island of the first of these members.
static bool island_has_particles(const World* world, const SortEntry* members, int32_t count) {
    for (int32_t i = 0; i < count && members[i].key >> 32 == members->key >> 32; i++) {
        if (part_is_particles(&world->parts.list.data[world->work.deformables.active.data[members[i].value].part]))
            return true;
    }
    return false;
}

static void lay_out(SoftStep* step, const Batch* batch, Arena* arena) {
    World* world = step->bodies.world;
    Clusters* all = &step->clusters;
    *all = (Clusters){0};
    int32_t count = world->work.deformables.active.count == 0 ? 0 : list_members(world, batch, NULL);
    if (count == 0) return;
    SortEntry* members = arena_take(arena, count, sizeof *members);
    all->list = arena_take(arena, count, sizeof *all->list);
    all->island_starts = arena_take(arena, count + 1, sizeof *all->island_starts);
    if (all->island_starts == NULL) return;
    list_members(world, batch, members);
    sort_entries(members, count);
    int32_t islands = 1;
    for (int32_t i = 1; i < count; i++) islands += members[i].key >> 32 != members[i - 1].key >> 32;
    int32_t made = 0;
    bool shared = false;
    for (int32_t i = 0, end = 0; i < count; i = end, made++) {
        while (end < count && members[end].key == members[i].key) end++;
        if (i == 0 || members[i].key >> 32 != members[i - 1].key >> 32) {
            all->island_starts[all->island_count++] = made;
            shared = step->bodies.shared && (islands == 1 || island_has_particles(world, &members[i], count - i));
        }
        all->list[made] = (Cluster){.bodies = &step->bodies,
                                    .world = world,
                                    .member_count = end - i,
                                    .island = (int32_t)(members[i].key >> 32),
                                    .shared = shared};
        cluster_lay_out(&all->list[made], &members[i], arena);
    }
    all->island_starts[all->island_count] = made;
}

typedef struct Round {
    const Clusters* all;
    void (*visit)(Cluster* cluster);
} Round;

static void visit_islands(void* context, int32_t begin, int32_t end) {
    const Round* round = context;
    const Clusters* all = round->all;
    for (int32_t i = all->island_starts[begin]; i < all->island_starts[end]; i++) {
        if (!all->list[i].shared) round->visit(&all->list[i]);
    }
}

static void visit_all(SoftStep* step, void (*visit)(Cluster* cluster)) {
    Round round = {&step->clusters, visit};
    const Clusters* all = &step->clusters;
    bool rest = false;
    for (int32_t i = 0; all->island_count > 0 && i < all->island_starts[all->island_count]; i++) {
        if (all->list[i].shared) visit(&all->list[i]);
        rest |= !all->list[i].shared;
    }
    if (rest) batch_run(&step->bodies, visit_islands, &round, all->island_count, 1);
}

static void prepare(SoftStep* step) {
    visit_all(step, cluster_prepare);
}

static void warm_start(SoftStep* step) {
    visit_all(step, partners_warm_start);
}

static void push(SoftStep* step) {
    visit_all(step, cluster_take_sub_step);
}

static void finish(SoftStep* step) {
    visit_all(step, cluster_store);
}

const ConstraintSet DEFORMABLE_SET = {
    .lay_out = lay_out,
    .stages[STAGE_PREPARE] = prepare,
    .stages[STAGE_WARM_START] = warm_start,
    .stages[STAGE_PUSH] = push,
    .stages[STAGE_FINISH] = finish,
};
