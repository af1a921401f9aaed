#define CN_OPTIMIZE_FOR_SIZE

#include "world/parts/part_store.h"

// A part that has one body as both hosts is in its list once.
INLINE int32_t side_of(const GamePart* part, cn_BodyId host) {
    return part->head.hosts[0] != host;
}

INLINE bool is_listed(const GamePart* part, int32_t side) {
    return part->head.hosts[side] != 0 && side_of(part, part->head.hosts[side]) == side;
}

INLINE cn_PartId* first_hosted(const World* world, cn_BodyId host) {
    return &world->bodies.records.data[id_map_find(&world->bodies.ids, host)].first_hosted;
}

static HostLink* link_of(const World* world, cn_PartId id, cn_BodyId host) {
    GamePart* part = part_store_find(&world->parts, id);
    return &part->links[side_of(part, host)];
}

void part_store_add(World* world, const GamePart* added) {
    PartStore* store = &world->parts;
    array_push(store->list, *added);
    store->words.count += (int32_t)(added->head.size / 8);
    GamePart* part = &store->list.data[store->list.count - 1];
    for (int32_t side = 0; side < 2; side++) {
        if (!is_listed(part, side)) continue;
        cn_BodyId host = part->head.hosts[side];
        cn_PartId* first = first_hosted(world, host);
        part->links[side] = (HostLink){.next = *first};
        if (*first != 0) link_of(world, *first, host)->previous = part->head.id;
        *first = part->head.id;
    }
}

static void close_gaps(PartStore* store) {
    int32_t count = 0;
    store->words.count = 0;
    for (GamePart* part = NULL; (part = part_store_next(store, part)) != NULL;) {
        memmove(store->words.data + store->words.count, part_store_data(store, part), part->head.size);
        part->start = store->words.count;
        store->words.count += (int32_t)(part->head.size / 8);
        store->list.data[count++] = *part;
    }
    store->list.count = count;
    store->gaps = store->gap_words = 0;
}

void part_store_remove(World* world, GamePart* part) {
    for (int32_t side = 0; side < 2; side++) {
        if (!is_listed(part, side)) continue;
        cn_BodyId host = part->head.hosts[side];
        HostLink link = part->links[side];
        if (link.next != 0) link_of(world, link.next, host)->previous = link.previous;
        *(link.previous != 0 ? &link_of(world, link.previous, host)->next : first_hosted(world, host)) = link.next;
    }
    PartStore* store = &world->parts;
    part->gone = true;
    store->gaps++;
    store->gap_words += (int32_t)(part->head.size / 8);
    if (store->gap_words > store->words.count / 2) close_gaps(store);
}

bool part_store_resize(World* world, GamePart* part, uint32_t size) {
    PartStore* store = &world->parts;
    int32_t end = part->start + (int32_t)(part->head.size / 8);
    int32_t growth = (int32_t)(size / 8) - (int32_t)(part->head.size / 8);
    if (growth > 0 && !array_reserve(&world->allocator, store->words, (int64_t)store->words.count + growth))
        return false;
    memmove(store->words.data + end + growth, store->words.data + end, (size_t)(store->words.count - end) * 8);
    if (growth > 0) memset(store->words.data + end, 0, (size_t)growth * 8);
    store->words.count += growth;
    part->head.size = size;
    for (GamePart* later = part + 1; later < store->list.data + store->list.count; later++) later->start += growth;
    world->part_batches.scopes_current = false;
    return true;
}

GamePart* body_next_hosted_part(const World* world, int32_t slot, const GamePart* part) {
    const Body* body = &world->bodies.records.data[slot];
    cn_PartId next = part == NULL ? body->first_hosted : part->links[side_of(part, body->id)].next;
    return next == 0 ? NULL : part_store_find(&world->parts, next);
}
