#define CN_OPTIMIZE_FOR_SPEED

#include "state/stored_pairs.h"

#include "state/pair_records.h"
#include "world/graph/pairs.h"

INLINE uint8_t* write_pair(const World* world, const Pair* pair, const int32_t* places, uint8_t* out) {
    bool has_gap = pair->kind == PAIR_COMPLEX || (pair->kind == PAIR_CONVEX && pair->contact == NONE);
    CachedPair head = {{(uint32_t)places[pair->bodies[0]], (uint32_t)places[pair->bodies[1]]},
                       (pair->reported ? PAIR_REPORTED : 0) | (pair->overlapping ? PAIR_OVERLAPPING : 0) |
                           (pair->active_index != NONE ? PAIR_ACTIVE : 0) | (has_gap ? PAIR_HAS_GAP : 0)};
    uint8_t* next = out + sizeof head;
    if (has_gap) {
        ActivePair active_pair = pair->active_index != NONE
                                     ? world->graph.active_pairs[pair->kind].data[pair->active_index]
                                     : (ActivePair){0};
        memcpy(next, &(CachedGap){active_pair.clearance, active_pair.axis}, sizeof(CachedGap));
        next += sizeof(CachedGap);
    }
    if (has_gap && has_features(&pair->cache)) {
        CachedFeatures features = features_of(&pair->cache);
        memcpy(next, &features, sizeof features);
        next += sizeof features;
        head.flags |= PAIR_HAS_CACHE;
    }
    for (int32_t i = pair->contact; i != NONE; i = world->graph.contacts.data[i].next) {
        next = write_contact(&world->graph.contacts.data[i], world->dt, next);
        head.flags += 1U << PAIR_FLAG_BITS;
    }
    memcpy(out, &head, sizeof head);
    return next;
}

// In pairs of one body. Their contacts are fetched together before any is written, which hides the wait for memory.
// Benchmark: rollback.
#define GATHERED_PAIRS 32

typedef struct PairList {
    const Pair* pairs[GATHERED_PAIRS];
    int32_t count;
} PairList;

// Goes along a body's edges for the pairs in which it is side A. Those with contacts are kept apart from the rest,
// so that neither this nor a restore has to guess what comes next.
INLINE void gather_own_pairs(const World* world, int32_t* edge, PairList* touching, PairList* apart) {
    int32_t counts[2] = {0, 0};
    for (; *edge != NONE && counts[0] + counts[1] < GATHERED_PAIRS; *edge = edge_next(world, *edge)) {
        const Pair* pair = &world->graph.pairs.data[pair_of_edge(*edge)];
        touching->pairs[counts[0]] = apart->pairs[counts[1]] = pair;
        counts[0] += (side_of_edge(*edge) == 0) & (pair->contact != NONE);
        counts[1] += (side_of_edge(*edge) == 0) & (pair->contact == NONE);
    }
    touching->count = counts[0];
    apart->count = counts[1];
    for (int32_t i = 0; i < counts[0]; i++)
        memory_fetch(&world->graph.contacts.data[touching->pairs[i]->contact], sizeof(Contact));
}

void pairs_write(const World* world, const SortArray* order, const int32_t* places, Writer* writer) {
    uint64_t most = (uint64_t)slots_live(&world->graph.pair_slots) *
                        (sizeof(CachedPair) + sizeof(CachedGap) + sizeof(CachedFeatures)) +
                    (uint64_t)slots_live(&world->graph.contact_slots) * MOST_CONTACT_BYTES;
    uint8_t* const start = writer_take(writer, most);
    if (start == NULL) return;
    uint8_t* out = start;
    // The lists lead all over these arrays, which are far quicker to fetch in order.
    const ActivePairArray* active_pairs = &world->graph.active_pairs[PAIR_CONVEX];
    memory_fetch(active_pairs->data, (size_t)active_pairs->count * sizeof(ActivePair));
    memory_fetch(world->graph.pairs.data, (size_t)world->graph.pair_slots.used * sizeof(Pair));
    for (int32_t i = 0; i < order->count; i++) {
        for (int32_t edge = world->bodies.records.data[order->data[i].value].first_edge; edge != NONE;) {
            PairList lists[2];
            gather_own_pairs(world, &edge, &lists[0], &lists[1]);
            for (const PairList* list = lists; list < lists + 2; list++) {
                for (int32_t k = 0; k < list->count; k++) out = write_pair(world, list->pairs[k], places, out);
            }
        }
    }
    writer_give_back(writer, (uint32_t)(most - (uint64_t)(out - start)));
}

// The bytes after a contact, or null if it is cut short or impossible.
INLINE const uint8_t* skip_valid_contact(const uint8_t* in, const uint8_t* end, const PlannedBody* a,
                                         const PlannedBody* b) {
    CachedContact head;
    const uint8_t* next = skip_contact(in, end, &head);
    if (next == NULL) return NULL;
    bool plain = !(head.flags & CONTACT_HAS_EXTRAS) && !((a->traits | b->traits) & PLANNED_COMPLEX);
    return plain || contact_fits_shapes(&head, in, a->shape, b->shape) ? next : NULL;
}

// The bytes after a pair of the commonest sorts between convex bodies, or null if it needs a closer look.
INLINE const uint8_t* skip_usual_pair(const uint8_t* in, const uint8_t* end, uint32_t flags) {
    if (flags == USUAL_APART) return (size_t)(end - in) >= pair_size(USUAL_APART) ? in + pair_size(USUAL_APART) : NULL;
    if (flags != USUAL_TOUCHING) return NULL;
    CachedContact head;
    const uint8_t* next = skip_contact(in + pair_size(USUAL_TOUCHING), end, &head);
    return next != NULL && !(head.flags & CONTACT_HAS_EXTRAS) ? next : NULL;
}

// As body_is_side_a, since places are in the order of ids.
INLINE bool sides_are_valid(const World* world, const CachedPair* head) {
    uint32_t count = (uint32_t)world->saving.restore.bodies.count;
    if (head->bodies[0] >= count || head->bodies[1] >= count) return false;
    uint32_t a = world->saving.restore.bodies.data[head->bodies[0]].traits & PLANNED_DYNAMIC;
    uint32_t b = world->saving.restore.bodies.data[head->bodies[1]].traits & PLANNED_DYNAMIC;
    return a != b ? a < b : head->bodies[0] < head->bodies[1];
}

cn_Result pairs_plan(World* world, Section section) {
    PlannedBody* bodies = world->saving.restore.bodies.data;
    int32_t counts[PAIR_KIND_COUNT] = {0};
    int32_t pairs = 0;
    int32_t contacts = 0;
    int32_t reported = 0;
    uint32_t last = 0;
    const uint8_t* end = section.size == 0 ? section.bytes : section.bytes + section.size;
    for (const uint8_t* in = section.bytes; in != end; pairs++) {
        CachedPair head = {0};
        if ((size_t)(end - in) >= sizeof head) memcpy(&head, in, sizeof head);
        if (head.bodies[0] < last || !sides_are_valid(world, &head))
            return data_corrupt("a pair's bodies are out of range or out of order");
        const PlannedBody* a = &bodies[last = head.bodies[0]];
        PlannedBody* b = &bodies[head.bodies[1]];
        if (b->paired_with == (int32_t)last) return data_corrupt("two bodies have two pairs");
        b->paired_with = (int32_t)last;
        PairKind kind = planned_pair_kind(a->traits | b->traits);
        uint32_t count = head.flags >> PAIR_FLAG_BITS;
        const uint8_t* next = kind == PAIR_CONVEX ? skip_usual_pair(in, end, head.flags) : NULL;
        if (next != NULL) {
            in = next;
            contacts += (int32_t)count;
            continue;
        }
        if ((kind != PAIR_COMPLEX && count > (kind == PAIR_CONVEX)) || (size_t)(end - in) < pair_size(head.flags))
            return data_corrupt("a pair is cut short, or has more contacts than its shapes can");
        in += pair_size(head.flags);
        for (uint32_t i = 0; in != NULL && i < count; i++, contacts++) in = skip_valid_contact(in, end, a, b);
        if (in == NULL) return data_corrupt("a pair's contacts do not fit its shapes");
        counts[kind]++;
        reported += (int32_t)(head.flags & PAIR_REPORTED);
    }
    world->saving.restore.touches = reported;
    counts[PAIR_CONVEX] = pairs - counts[PAIR_COMPLEX] - counts[PAIR_SENSOR] - counts[PAIR_DEFORMABLE];
    bool reserved = pair_slots_reserve(world, pairs - slots_live(&world->graph.pair_slots)) &&
                    contacts_reserve(world, contacts - slots_live(&world->graph.contact_slots));
    for (int32_t kind = 0; kind < PAIR_KIND_COUNT; kind++)
        reserved = reserved && pairs_reserve(world, kind, counts[kind] - world->graph.pair_counts[kind]);
    return reserved ? CN_OK : CN_OUT_OF_MEMORY;
}
