#include "world/graph/order.h"

#include "base/hash.h"

uint64_t body_rank(const World* world, int32_t slot) {
    cn_BodyId id = world->bodies.records.data[slot].id;
    if (body_is_dynamic(world, slot)) return sort_key(UINT32_MAX, id);
    const BodyState* state = &world->bodies.states.data[slot];
    // Adding zero turns -0 into 0.
    F4 rotation = f4_load(&state->rotation) + 0.0F;
    uint64_t hash = hash_words(world->bodies.shapes.data[slot]->content_hash, &rotation, LANES);
    hash = hash_number(hash_number(hash, state->position.x + 0.0), state->position.y + 0.0);
    return sort_key((uint32_t)hash_number(hash, state->position.z + 0.0) >> 1, id);
}

// Only a body that has several entries with grounds pays for their ranks.
static void sort_with_grounds(const World* world, SortEntry* entries, int32_t count, bool of_contacts) {
    sort_entries(entries, count);
    for (int32_t begin = 0, end = 0; begin < count && entries[begin].key <= UINT32_MAX; begin = end) {
        while (end < count && entries[end].key == entries[begin].key) end++;
        if (end - begin == 1) continue;
        for (SortEntry* entry = entries + begin; entry < entries + end; entry++)
            entry->key = body_rank(world, of_contacts ? world->graph.contacts.data[entry->payload].body_a
                                                      : world->graph.pairs.data[entry->value].bodies[0]);
        sort_entries(entries + begin, end - begin);
    }
}

void pairs_sort(const World* world, SortEntry* entries, int32_t count) {
    sort_with_grounds(world, entries, count, false);
}

void contacts_sort(const World* world, SortEntry* entries, int32_t count) {
    sort_with_grounds(world, entries, count, true);
}

bool contact_precedes(const World* world, int32_t first, int32_t second) {
    const Contact* a = &world->graph.contacts.data[first];
    const Contact* b = &world->graph.contacts.data[second];
    if (a->pair == b->pair) return a->order < b->order;
    uint64_t keys[] = {pair_order_key(world, a->body_a, a->body_b), pair_order_key(world, b->body_a, b->body_b)};
    return keys[0] != keys[1] ? keys[0] < keys[1] : body_rank(world, a->body_a) < body_rank(world, b->body_a);
}
