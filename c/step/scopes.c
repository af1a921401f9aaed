#define CN_OPTIMIZE_FOR_SIZE

#include "step/scopes.h"

#include "parts/stepping.h"
#include "step/shadow.h"

static PartScope scope_of(const World* world, int32_t index) {
    const GamePart* part = &world->parts.list.data[index];
    return part_kind(part->head.kind)->scope(world, part);
}

static bool add_part(World* world, int32_t index) {
    ScopeIndex* scopes = &world->shadow->scopes;
    Allocator* allocator = &world->shadow->world.allocator;
    PartScope scope = scope_of(world, index);
    if (scope.ids != NULL) {
        if (!array_reserve(allocator, scopes->listed, (int64_t)scopes->listed.count + scope.id_count)) return false;
        for (int32_t i = 0; i < scope.id_count; i++) array_push(scopes->listed, (SortEntry){scope.ids[i], index, 0});
    } else if (scope.fixed) {
        if (!tree_reserve(allocator, &scopes->fixed, world->parts.list.count)) return false;
        tree_insert(&scopes->fixed, index, &scope.box);
    } else {
        if (!array_reserve(allocator, scopes->others, scopes->others.count + 1)) return false;
        array_push(scopes->others, index);
    }
    return true;
}

bool scopes_update(World* world) {
    if (!parts_make_batches(world)) return false;
    if (world->part_batches.scopes_current) return true;
    ScopeIndex* scopes = &world->shadow->scopes;
    scopes->listed.count = scopes->others.count = 0;
    tree_clear(&scopes->fixed);
    for (uint32_t kind = 0; kind < CN_PART_KIND_COUNT; kind++) {
        PartBatch batch = part_kind(kind)->scope == NULL ? (PartBatch){0} : parts_of_kind(world, kind);
        for (int32_t i = 0; i < batch.count; i++) {
            if (!add_part(world, batch.indices[i])) return false;
        }
    }
    sort_entries(scopes->listed.data, scopes->listed.count);
    tree_rebuild(&scopes->fixed, true);
    world->part_batches.scopes_current = true;
    return true;
}

// The place of the first entry whose key is at least `key`.
static int32_t first_from(const SortArray* entries, uint64_t key) {
    int32_t low = 0;
    for (int32_t high = entries->count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (entries->data[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool scopes_visit(World* world, cn_BodyId body, const Box* box, ScopeVisit* visit) {
    const ScopeIndex* scopes = &world->shadow->scopes;
    const GamePart* parts = world->parts.list.data;
    bool visited = true;
    const SortArray* listed = &scopes->listed;
    for (int32_t i = first_from(listed, body); i < listed->count && listed->data[i].key == body; i++)
        visited &= visit(world, &parts[listed->data[i].value]);
    TreeWalk walk;
    tree_walk_begin(&walk, &scopes->fixed, box);
    for (int32_t index; (index = tree_walk_next(&walk)) != NONE;) visited &= visit(world, &parts[index]);
    for (int32_t i = 0; i < scopes->others.count; i++) {
        PartScope scope = scope_of(world, scopes->others.data[i]);
        if (boxes_overlap(&scope.box, box)) visited &= visit(world, &parts[scopes->others.data[i]]);
    }
    return visited;
}
