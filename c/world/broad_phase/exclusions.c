// The table is open-addressed, and at most half full.
#define CN_OPTIMIZE_FOR_SIZE

#include "world/broad_phase/exclusions.h"

#include "base/hash.h"

// The first size of the table, which grows by doubling. It must be a power of two, and no result depends on which.
#define LEAST_PLACES 16

INLINE uint32_t home_of(const World* world, cn_BodyId body, cn_BodyId other) {
    return (uint32_t)hash_word(0, sort_key(body, other)) & (uint32_t)(world->exclusions.entries.count - 1);
}

// Where the entry is, or would go.
static Exclusion* place_of(const World* world, cn_BodyId body, cn_BodyId other) {
    Exclusion* all = world->exclusions.entries.data;
    uint32_t i = home_of(world, body, other);
    while (all[i].body != 0 && (all[i].body != body || all[i].other != other))
        i = (i + 1) & (uint32_t)(world->exclusions.entries.count - 1);
    return &all[i];
}

bool bodies_are_excluded(const World* world, int32_t slot_a, int32_t slot_b) {
    const Body* a = &world->bodies.records.data[slot_a];
    return a->first_excluded != 0 && place_of(world, a->id, world->bodies.records.data[slot_b].id)->body != 0;
}

// The table grows in place: the old entries are copied past its new end, and inserted again from there.
bool exclusions_reserve(World* world, int64_t pairs) {
    int32_t old = world->exclusions.entries.count;
    if (4 * pairs <= old) return true;
    int64_t places = LEAST_PLACES;
    while (places < 4 * pairs) places *= 2;
    if (!array_reserve(&world->allocator, world->exclusions.entries, places + old)) return false;
    Exclusion* moved = world->exclusions.entries.data + places;
    memcpy(moved, world->exclusions.entries.data, (size_t)old * sizeof *moved);
    memset(world->exclusions.entries.data, 0, (size_t)places * sizeof *moved);
    world->exclusions.entries.count = (int32_t)places;
    for (int32_t i = 0; i < old; i++) {
        if (moved[i].body != 0) *place_of(world, moved[i].body, moved[i].other) = moved[i];
    }
    return true;
}

static void add_entry(const World* world, Body* body, cn_BodyId other) {
    *place_of(world, body->id, other) = (Exclusion){body->id, other, .next = body->first_excluded};
    if (body->first_excluded != 0) place_of(world, body->id, body->first_excluded)->previous = other;
    body->first_excluded = other;
}

// Later entries move back into the gap, unless that would put them before their homes.
static void close_gap(const World* world, uint32_t gap) {
    Exclusion* all = world->exclusions.entries.data;
    uint32_t last = (uint32_t)world->exclusions.entries.count - 1;
    for (uint32_t i = (gap + 1) & last; all[i].body != 0; i = (i + 1) & last) {
        if (((i - home_of(world, all[i].body, all[i].other)) & last) < ((i - gap) & last)) continue;
        all[gap] = all[i];
        gap = i;
    }
    all[gap].body = 0;
}

static void remove_entry(const World* world, Body* body, cn_BodyId other) {
    Exclusion* entry = place_of(world, body->id, other);
    if (entry->next != 0) place_of(world, body->id, entry->next)->previous = entry->previous;
    *(entry->previous != 0 ? &place_of(world, body->id, entry->previous)->next : &body->first_excluded) = entry->next;
    close_gap(world, (uint32_t)(entry - world->exclusions.entries.data));
}

bool bodies_set_excluded(World* world, int32_t slot_a, int32_t slot_b, bool excluded) {
    if (excluded && !exclusions_reserve(world, (int64_t)world->exclusions.pair_count + 1)) return false;
    Body* a = &world->bodies.records.data[slot_a];
    Body* b = &world->bodies.records.data[slot_b];
    (excluded ? add_entry : remove_entry)(world, a, b->id);
    (excluded ? add_entry : remove_entry)(world, b, a->id);
    world->exclusions.pair_count += excluded ? 1 : -1;
    return true;
}

bool body_copy_exclusions(World* world, int32_t from, int32_t to) {
    const Body* body = &world->bodies.records.data[from];
    for (cn_BodyId other = body->first_excluded; other != 0; other = place_of(world, body->id, other)->next) {
        if (!bodies_set_excluded(world, to, id_map_find(&world->bodies.ids, other), true)) return false;
    }
    return true;
}

void body_drop_exclusions(World* world, int32_t slot) {
    const Body* body = &world->bodies.records.data[slot];
    while (body->first_excluded != 0)
        bodies_set_excluded(world, slot, id_map_find(&world->bodies.ids, body->first_excluded), false);
}

void exclusions_clear(World* world) {
    if (world->exclusions.pair_count > 0)
        memset(world->exclusions.entries.data, 0, (size_t)world->exclusions.entries.count * sizeof(Exclusion));
    world->exclusions.pair_count = 0;
}
